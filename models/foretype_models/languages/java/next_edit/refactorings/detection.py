"""Recognises an edit that renames a declaration or changes a method's parameters."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from foretype_models.completion.next_edit.rule import Site
from foretype_models.languages.java.next_edit.refactorings.new_argument import Copied, NewParameter
from foretype_models.languages.java.next_edit.refactorings.refactoring import (
    Refactoring,
    callable_at,
    declared_at,
)
from foretype_models.languages.java.next_edit.refactorings.rename import Rename
from foretype_models.languages.java.next_edit.refactorings.signature import Parameters, SignatureChange
from foretype_models.languages.java.next_edit.source import JavaChange, JavaSource
from foretype_models.languages.java.syntax.declarations import Parameter, TypeRef
from foretype_models.languages.java.types.binding import Binding


def refactorings_of(
    change: JavaChange, typed_lines: Collection[str], is_alone: bool
) -> Iterator[Refactoring]:
    """`typed_lines` are those that the user's other edits left.

    A change that is not `is_alone` came with others, as from an editor's own refactoring.
    """
    if signature := _signature_change(change, typed_lines):
        if is_alone or not signature.only_reorders:
            yield signature
        return
    before, after, start, old_end, new_end = change
    olds, news = before.spellings(start, old_end), after.spellings(start, new_end)
    for kind, first, last, new_first, new_last in SequenceMatcher(
        None, olds, news, autojunk=False
    ).get_opcodes():
        # A declared name comes last in what was replaced, unless the two sides match token for token.
        count = (last - first if last - first == new_last - new_first else 1) * (kind == "replace")
        for at, new_at in ((start + last - it, start + new_last - it) for it in range(1, count + 1)):
            old, new = declared_at(before, at), declared_at(after, new_at)
            if (
                old
                and new
                and old.kind == new.kind
                and old.name != new.name
                and _is_same(change, old, new)
                and _written_type(before, at) == _written_type(after, new_at)
            ):
                yield Rename(before, at, old, new.name, typed_lines)


def _written_type(source: JavaSource, at: int) -> TypeRef | None:
    """With another type, a new name is a new thing, and its uses need more than that name."""
    written = source.code.type_before(at)
    return written[0] if written else None


def _is_same(change: JavaChange, old: Binding, new: Binding) -> bool:
    """Whether one declaration became the other, and was not moved, deleted or replaced."""
    before, after, start, old_end, new_end = change
    if old.kind == "constructor" or old.parameters != new.parameters:
        return False
    sides = ((after, new_end, old), (before, old_end, new))
    return not any(
        source.tokens[at] == other.name and (found := declared_at(source, at)) and found.kind == other.kind
        for source, end, other in sides
        for at in range(start, end)
    )


def _signature_change(change: JavaChange, typed_lines: Collection[str]) -> SignatureChange | None:
    before, after = change.before, change.after
    old_at, new_at = (
        _header_at(before, change.start, change.old_end),
        _header_at(after, change.start, change.new_end),
    )
    old = None if old_at is None else callable_at(before, old_at)
    new = None if new_at is None else callable_at(after, new_at)
    if old_at is None or new_at is None or not (old and old.symbol and new and new.symbol):
        return None
    if old.name != new.name and (old.kind == "constructor" or old.symbol.type != new.symbol.type):
        return None  # another method has taken its place
    if any(callable_at(after, at) == old for at in after.positions_of(old.name) if at != new_at):
        return None  # another has been written in front of it
    parameters = _parameters(after, new_at + 1, old.symbol.parameters, new.symbol.parameters)
    if parameters is None or list(parameters) == list(range(len(old.parameters))):
        return None
    if (old.symbol.varargs or new.symbol.varargs) and list(parameters[-1:]) != [len(old.parameters) - 1]:
        return None
    end, new_end = before.code.closer[old_at + 1], after.code.closer[new_at + 1]
    edit = Site(before.starts[old_at], before.ends[end], after.slice(new_at, new_end + 1))
    return SignatureChange(before, old, edit, new.name, parameters, typed_lines)


def _header_at(source: JavaSource, start: int, end: int) -> int | None:
    """The name of the method, constructor or record to whose header's lines a change keeps."""
    code = source.code
    at = next((it for it in source.blocks.around(start) if source.blocks.role(it) == "parameters"), start)
    if source.blocks.role(code.parent[at]) != "type":
        return None
    header_end = code.next_of(("{", ";", "="), at)
    if header_end >= len(source) or (
        end > header_end and source.ends[end - 1] > source.line_around(source.starts[header_end])[1]
    ):
        return None
    openers = (it for it in code.level(code.statement_start(at), header_end) if source.tokens[it] == "(")
    return next(
        (
            it - 1
            for it in openers
            if source.blocks.role(it) == "parameters" and code.closer[it] in code.opener
        ),
        None,
    )


def _parameters(
    after: JavaSource, opener: int, olds: tuple[Parameter, ...], news: tuple[Parameter, ...]
) -> Parameters | None:
    """Pairs the parameters by name, then by type. None if one is half written or replaces another."""
    items = after.code.items(opener)
    if [after.tokens[end - 1] for _, end in items] != [it.name for it in news]:
        return None
    names = [it.name for it in olds]
    spare = [index for index, name in enumerate(names) if all(name != it.name for it in news)]
    found: list[int | NewParameter] = []
    for new, (start, end) in zip(news, items, strict=True):
        renamed = next((it for it in spare if olds[it].type == new.type), None)
        if new.name in names:
            found.append(names.index(new.name))
        elif renamed is not None:
            spare.remove(renamed)
            found.append(renamed)
        else:
            written = Copied.of(after, after.code.past_modifiers(start), end - 1)
            found.append(NewParameter(new, Copied.of(after, start, end), written))
    return None if spare and any(isinstance(it, NewParameter) for it in found) else found
