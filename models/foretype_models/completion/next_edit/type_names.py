"""Tells a declared type from others of the same name, by one file's package, imports and qualifiers."""

from dataclasses import dataclass

from foretype_models.completion.next_edit.source import Source

TYPE_KEYWORDS = ("class", "interface", "enum", "record")


def enclosing_types(source: Source, at: int) -> list[int]:
    """The positions of the names of the types around a position, the innermost first."""
    keywords = (source.blocks.type_keyword(opener) for opener in source.blocks.around(at))
    return [keyword + 1 for keyword in keywords if keyword is not None]


def written_at(source: Source, at: int) -> str:
    """The name at a position, with the names and dots before it."""
    written = source.code.type_before(at + 1)
    return written[0].name if written else source.tokens[at]


@dataclass(frozen=True)
class TypeName:
    package: tuple[str, ...]
    outer: tuple[str, ...]  # the types around it, the outermost first
    name: str

    @staticmethod
    def of(source: Source, at: int) -> "TypeName":
        """The type that the name at a position declares."""
        outer = tuple(source.tokens[it] for it in reversed(enclosing_types(source, at)))
        return TypeName(source.package, outer, source.tokens[at])

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.package, *self.outer, self.name)

    def is_meant(self, source: Source, written: str) -> bool:
        """Whether a simple or qualified name means this type in a file."""
        names = tuple(written.split("."))
        if names != (self.name,):
            return names in (self.path, (*self.outer, self.name)[-len(names) :])
        if self.is_hidden(source):
            return False
        is_imported = self.path in source.imports or (*self.path[:-1], "*") in source.imports
        may_be_inherited = any(it in source.tokens for it in self.outer)
        return source.package == self.package or is_imported or may_be_inherited

    def is_hidden(self, source: Source) -> bool:
        """Whether a file declares or imports another type of this name, and not this one."""
        paths = _paths_named(source, self.name)
        return bool(paths) and self.path not in paths


def _paths_named(source: Source, name: str) -> list[tuple[str, ...]]:
    """The types of a name that a file declares or imports singly."""
    if name not in source.type_paths:
        declared = (at for at in source.positions_of(name) if source.tokens[at - 1] in TYPE_KEYWORDS)
        imported = [it for it in source.imports if it[-1:] == (name,)]
        source.type_paths[name] = [TypeName.of(source, at).path for at in declared] + imported
    return source.type_paths[name]
