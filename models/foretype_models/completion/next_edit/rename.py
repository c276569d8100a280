"""Rules that carry a new name from a declaration to its uses, and from a field to its accessors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from foretype_models.completion.next_edit.declarations import (
    Declared,
    Owner,
    declared_at,
    nearest_declaration,
    variables_named,
)
from foretype_models.completion.next_edit.rule import CERTAIN, Neighbours, Rule, Site, TokenChange
from foretype_models.completion.next_edit.source import Source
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

    @property
    def needed_words(self) -> tuple[str, ...]:
        return (self.old, self.owner.name) if self.owner and not self.owner.is_private else ()

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        olds = variables_named(source, self.old)
        news = variables_named(source, self.new) if source.key == self.key else {}
        for at in source.positions_of(self.old):
            if at not in olds and self._is_orphan(source, at, olds, news):
                yield Site(source.starts[at], source.ends[at], self.new, CERTAIN)
        if self.owner and source.key == self.key:
            yield from self._accessors(source, self.owner)

    def _is_orphan(self, source: Source, at: int, olds: dict[int, range], news: dict[int, range]) -> bool:
        """Whether the old name at a position meant the declaration that now has the new name."""
        tokens, owner = source.tokens, self.owner
        if tokens[at + 1] == "(" or tokens[at - 1] in ("::", "@"):
            return False
        if tokens[at - 1] == ".":
            return owner is not None and owner.is_receiver(source, at)
        nearest = nearest_declaration(at, olds | news)
        if nearest is not None:
            return nearest in news
        return owner is not None and (tokens[at - 1] == "case" or owner.is_receiver(source, at))

    def _accessors(self, source: Source, owner: Owner) -> Iterator[Site]:
        for prefix in _ACCESSOR_PREFIXES:
            for at in source.positions_of(prefix + capitalised(self.old)):
                if declared_at(source, at) == "method" and Owner.of(source, at).name == owner.name:
                    name = prefix + capitalised(self.new)
                    yield Site(source.starts[at], source.ends[at], name, _RELATED_NAME)


@dataclass(frozen=True)
class TypeRename:
    follows_declaration: ClassVar[bool] = True
    old: str
    new: str
    package: tuple[str, ...]

    @property
    def needed_words(self) -> tuple[str, ...]:
        return (self.old, *self.package[-1:])

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        uses = list(source.positions_of(self.old))
        if not any(self._is_another_type(source, at) for at in uses):
            yield from (Site(source.starts[at], source.ends[at], self.new, CERTAIN) for at in uses)

    def _is_another_type(self, source: Source, at: int) -> bool:
        if not source.is_import(at):
            return declared_at(source, at) == "type"
        imported = [it for it in source.tokens[source.code.statement_start(at) : at] if is_name(it)]
        return tuple(imported[: len(self.package)]) != self.package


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
        end = after.code.next_of((";",), 0) if after.tokens[0] == "package" else 0
        yield TypeRename(old, new, tuple(after.tokens[1:end:2]))
    elif declared != "method":
        yield VariableRename(old, new, after.key, Owner.of(after, at) if declared == "field" else None)
    for renaming in renamings(old, new)[:1]:
        if renamed(new, [renaming]) == new:  # or it would be offered again for its own result
            yield PieceRename(renaming, declared)
