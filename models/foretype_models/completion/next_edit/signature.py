"""The rule that carries a method's new name or parameters to its callers and overrides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from foretype_models.completion.next_edit.declarations import Owner, declared_at
from foretype_models.completion.next_edit.rule import CERTAIN, Neighbours, Rule, Site, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.next_edit.type_names import enclosing_types
from foretype_models.java.syntax.declarations import TypeRef

_LABEL = re.compile(r"\s*/\*[^*]*\*/ ?")  # of an argument, as in `/* force= */ true`


@dataclass(frozen=True)
class ParameterChange:
    """A parameter of the new signature, and its position in the old one."""

    name: str
    declaration: str
    old_index: int | None  # None if it is new


@dataclass(frozen=True)
class SignatureChange:
    follows_declaration: ClassVar[bool] = True
    owner: Owner
    old: str
    new: str
    old_count: int
    parameters: tuple[ParameterChange, ...]
    overloads: frozenset[int]  # how many parameters the other methods of the old name have

    @property
    def needed_words(self) -> tuple[str, ...]:
        return () if self.owner.is_private else (self.old, self.owner.name)

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        if self.old_count in self.overloads or (self.owner.is_private and source.key != self.owner.key):
            return
        for at, opener in self._constructions(source) if self.old == self.owner.name else self._uses(source):
            name = self.new if source.tokens[at] == self.old else source.tokens[at]
            if opener is None:
                if name != self.old and not self.overloads:
                    yield Site(source.starts[at], source.ends[at], name, CERTAIN)
            elif len(source.code.items(opener)) == self.old_count and source.code.closer[opener] < len(
                source
            ):
                inside = source.ends[opener], source.starts[source.code.closer[opener]]
                if (arguments := self._arguments(source, at, opener)) is not None:
                    text = name + source.text[source.ends[at] : inside[0]] + arguments
                    yield Site(source.starts[at], inside[1], text, CERTAIN)

    def _uses(self, source: Source) -> Iterator[tuple[int, int | None]]:
        """Calls, overrides, references and imports of the method, each with its opening bracket if any."""
        tokens = source.tokens
        for at in source.positions_of(self.old):
            if tokens[at + 1] == "(" and tokens[at - 1] != "new" and self.owner.is_receiver(source, at):
                yield at, at + 1
            elif (tokens[at - 1] == "::" or source.is_import(at)) and self.owner.is_receiver(source, at):
                yield at, None

    def _constructions(self, source: Source) -> Iterator[tuple[int, int | None]]:
        """`new Owner(`, `this(` in the type itself and `super(` in its subclasses."""
        code, tokens = source.code, source.tokens
        for at in source.positions_of(self.old):
            opener = code.closer[at + 1] + 1 if tokens[at + 1] == "<" and at + 1 in code.closer else at + 1
            created = code.created_before(opener) if tokens[opener] == "(" else None
            if created and self.owner.type.is_meant(source, created[0].name):
                yield at, opener
        for keyword in ("this", "super"):
            for at in source.positions_of(keyword):
                if tokens[at + 1] == "(" and self.owner.holds(source, at):
                    is_inside = tokens[enclosing_types(source, at)[0]] == self.owner.name
                    if is_inside == (keyword == "this"):
                        yield at, at + 1

    def _arguments(self, source: Source, at: int, opener: int) -> str | None:
        """The text between a call's brackets, or None if a comment would be lost.

        A new argument is the name of its parameter.
        """
        items, closer = source.code.items(opener), source.code.closer[opener]
        if [it.old_index for it in self.parameters] == list(range(self.old_count)):
            return source.text[source.ends[opener] : source.starts[closer]]
        is_override = declared_at(source, at) == "method"
        gaps = [source.gap_before(start) for start, _ in items]
        tails = [gap if (gap := source.gap_before(end)).strip() else "" for _, end in items]  # comments
        for removed in set(range(len(items))) - {it.old_index for it in self.parameters}:
            if tails[removed] or (gaps[removed].strip() and not _LABEL.fullmatch(gaps[removed])):
                return None
        opening = gaps[0][: len(gaps[0]) - len(gaps[0].lstrip())] if items else ""
        written: list[str] = []
        for parameter in self.parameters:
            index = parameter.old_index
            if index is None:
                gap, text = " ", parameter.declaration if is_override else parameter.name
            else:
                gap, text = gaps[index] or " ", source.slice(*items[index]) + tails[index]
            written.append((gap if written or gap.strip() else opening) + text)
        closing = source.gap_before(closer)
        if not items:
            return ",".join(written) + (f" {closing.lstrip()}" if closing.strip() else "")
        return ",".join(written) + ("" if tails[-1] else closing)


def signature_rules(change: TokenChange) -> Iterator[Rule]:
    """A rule if the change is to a method's header, and gives it another name or number of parameters."""
    before, after = change.before, change.after
    old_at, new_at = (
        _method_at(before, change.start, change.old_end),
        _method_at(after, change.start, change.new_end),
    )
    if old_at is None or new_at is None:
        return
    olds, news = _parameters(before, old_at), _parameters(after, new_at)
    old, new, owner = before.tokens[old_at], after.tokens[new_at], Owner.of(after, new_at)
    if olds is None or news is None or (len(olds) == len(news) and (old == new or new == owner.name)):
        return
    if old != new and _result_of(before, old_at) != _result_of(after, new_at):
        return  # another method has taken its place
    # With as many parameters as before, nothing tells a call that was reordered from one that was not.
    indexes = {name: index for index, name in enumerate(news if len(olds) == len(news) else olds)}
    parameters = tuple(ParameterChange(name, text, indexes.get(name)) for name, text in news.items())
    others = [at for at in after.positions_of(old) if at != new_at and declared_at(after, at) == "method"]
    overloads = (len(after.code.items(at + 1)) for at in others if Owner.of(after, at).name == owner.name)
    yield SignatureChange(owner, old, new, len(olds), parameters, frozenset(overloads))


def _method_at(source: Source, start: int, end: int) -> int | None:
    """The name of the method, constructor or record whose header holds a range of positions."""
    code = source.code
    at = code.parent[start] if source.tokens[code.parent[start]] == "(" else start
    if source.blocks.role(code.parent[at]) != "type":
        return None
    header_end = code.next_of(("{", ";", "="), at)
    names = (it - 1 for it in code.level(code.statement_start(at), header_end) if source.tokens[it] == "(")
    return next(
        (it for it in names if end <= header_end and declared_at(source, it) in ("method", "type")), None
    )


def _result_of(source: Source, at: int) -> TypeRef | None:
    written = source.code.type_before(at)
    return written[0] if written else None


def _parameters(source: Source, at: int) -> dict[str, str] | None:
    """Each parameter's declaration by its name. None if one is half written, or takes varargs."""
    items = source.code.items(at + 1)
    if all(declared_at(source, end - 1) and source.tokens[end - 2] != "..." for _, end in items):
        return {source.tokens[end - 1]: source.slice(start, end) for start, end in items}
    return None
