"""Rules that carry a new name from a declaration to its uses, and from a field to its accessors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from foretype_models.completion.next_edit.declarations import (
    Declared,
    Owner,
    declared_at,
    is_static_field,
    nearest_declaration,
    variables_named,
)
from foretype_models.completion.next_edit.rule import CERTAIN, Neighbours, Rule, Site, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.next_edit.type_names import TypeName, written_at
from foretype_models.text.lexer import is_name
from foretype_models.text.pieces import capitalised
from foretype_models.text.renaming import Renaming, renamed, renamings

_ACCESSOR_PREFIXES = ("get", "set", "is", "has", "with")
_RELATED_NAME = 14.0  # evidence


@dataclass(frozen=True)
class VariableRename:
    follows_declaration: ClassVar[bool] = True
    old: str
    new: str
    key: str
    owner: Owner | None  # a field's
    is_static: bool
    method: str  # that declares it, if one does

    @property
    def needed_words(self) -> tuple[str, ...]:
        return (self.old, self.owner.name) if self.owner and not self.owner.is_private else ()

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        olds = variables_named(source, self.old)
        news = variables_named(source, self.new)
        own = {at: scope for at, scope in news.items() if self._may_be_declaration(source, at)}
        for at in source.positions_of(self.old):
            is_orphan = at not in olds and self._is_orphan(source, at, olds, own)
            if is_orphan and (text := self._new_use(source, at, news)):
                yield Site(source.starts[at], source.ends[at], text, CERTAIN)
        if self.owner and source.key == self.key:
            yield from self._accessors(source, self.owner)

    def _may_be_declaration(self, source: Source, at: int) -> bool:
        """Whether a declaration of the new name may be the renamed one."""
        owner = Owner.of(source, at).type if declared_at(source, at) == "field" else None
        return source.key == self.key and owner == (self.owner.type if self.owner else None)

    def _is_orphan(self, source: Source, at: int, olds: dict[int, range], own: dict[int, range]) -> bool:
        """Whether the old name at a position meant the declaration that now has the new name."""
        tokens, owner = source.tokens, self.owner
        if not _may_be_variable(source, at):
            return False
        if tokens[at - 1] == ".":
            return owner is not None and owner.is_receiver(source, at)
        nearest = nearest_declaration(at, olds | own)
        if nearest is None:
            return owner is not None and (tokens[at - 1] == "case" or owner.is_receiver(source, at))
        # In another method, a use that still has a declaration is right as it is.
        is_declared = nearest_declaration(at, olds) is not None
        return nearest in own and not (is_declared and _method_around(source, nearest) != self.method)

    def _new_use(self, source: Source, at: int, news: dict[int, range]) -> str | None:
        """The new name, qualified where another declaration of it hides the field. None if that cannot be."""
        owner, nearest = self.owner, nearest_declaration(at, news)
        is_bare = source.tokens[at - 1] not in (".", "case")
        if not owner or not is_bare or nearest is None or self._may_be_declaration(source, nearest):
            return self.new
        if self.is_static:
            return f"{owner.name}.{self.new}" if owner.holds(source, at) else None
        return (
            f"this.{self.new}"
            if declared_at(source, nearest) == "variable" and owner.is_this(source, at)
            else None
        )

    def _accessors(self, source: Source, owner: Owner) -> Iterator[Site]:
        for prefix in _ACCESSOR_PREFIXES:
            for at in source.positions_of(prefix + capitalised(self.old)):
                if declared_at(source, at) == "method" and Owner.of(source, at).name == owner.name:
                    name = prefix + capitalised(self.new)
                    yield Site(source.starts[at], source.ends[at], name, _RELATED_NAME)


@dataclass(frozen=True)
class TypeRename:
    follows_declaration: ClassVar[bool] = True
    old: TypeName
    new: str

    @property
    def needed_words(self) -> tuple[str, ...]:
        return (self.old.name, *self.old.package[-1:])

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        old, uses = self.old, list(source.positions_of(self.old.name))
        # The import is mended first, so it may have the new name already.
        is_imported = replace(old, name=self.new).path in source.imports and not old.is_hidden(source)
        is_declared = any(declared_at(source, at) == "type" for at in uses)
        is_bare_meant = not is_declared and (is_imported or old.is_meant(source, old.name))
        for at in uses:
            written = written_at(source, at)
            if is_bare_meant if written == old.name else old.is_meant(source, written):
                yield Site(source.starts[at], source.ends[at], self.new, CERTAIN)


@dataclass(frozen=True)
class PieceRename:
    """Changes a word inside the names of other declarations: `testRecieveAll` after `testRecieveOne`."""

    follows_declaration: ClassVar[bool] = False
    renaming: Renaming
    declared: Declared
    needed_words: tuple[str, ...] = ()

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        if len(examples) < 2:
            return
        names = {name: renamed(name, [self.renaming]) for name in filter(is_name, set(source.tokens))}
        for at, name in enumerate(source.tokens):
            if names.get(name, name) != name and declared_at(source, at) == self.declared:
                yield Site(source.starts[at], source.ends[at], names[name], _RELATED_NAME)


def rename_rules(change: TokenChange) -> Iterator[Rule]:
    """The rules of a change that does nothing but give a declaration another name."""
    before, after, start, old_end, new_end = change
    differing = [at for at in range(start, old_end) if before.spelling(at) != after.spelling(at)]
    if old_end != new_end or len({(before.tokens[at], after.tokens[at]) for at in differing}) != 1:
        return
    at = next((it for it in differing if declared_at(after, it)), start)
    old, new, declared = before.tokens[at], after.tokens[at], declared_at(after, at)
    if declared is None or declared != declared_at(before, at):
        return
    if declared == "type":
        yield TypeRename(TypeName.of(before, at), new)
    elif declared != "method":
        owner = Owner.of(after, at) if declared == "field" else None
        is_static = declared == "field" and is_static_field(after, at)
        yield VariableRename(old, new, after.key, owner, is_static, _method_around(after, at))
    for renaming in renamings(old, new)[:1]:
        if renamed(new, [renaming]) == new:  # or it would be offered again for its own result
            yield PieceRename(renaming, declared)


def _may_be_variable(source: Source, at: int) -> bool:
    """False for the name of a method, an annotation, an annotation's element or a label."""
    before, after = source.tokens[at - 1], source.tokens[at + 1]
    is_element = after == "=" and source.blocks.role(source.code.parent[at]) == "annotation"
    is_label = before in ("break", "continue") or (before in (";", "{", "}") and after == ":")
    return not (after == "(" or before in ("::", "@") or is_element or is_label)


def _method_around(source: Source, at: int) -> str:
    header = source.blocks.header(next(source.blocks.member_positions(at), at))
    return header.name if header else ""
