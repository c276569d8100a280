"""Patterns of tokens with holes: how one is made from an edit, and how it is matched."""

from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from foretype_models.completion.next_edit.rule import TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING, is_name

Generality = Literal["exact", "arguments", "operands"]
"""What becomes a hole: nothing, the arguments that the edit kept, or those and its names and literals."""

BEFORE_EXPRESSION = ("=", "return", "throw", "->")


class Hole(NamedTuple):
    number: int
    is_expression: bool  # it stands for a whole expression, else for one name or literal


Pattern = tuple[str | Hole, ...]
Span = tuple[int, int]


class Match(NamedTuple):
    spans: list[Span]  # the positions that each element matched
    holes: dict[Hole, Span]


class Abstraction(NamedTuple):
    """An edit's two sides as patterns."""

    old: Pattern
    new: Pattern
    old_spans: list[Span]  # the positions that each element stands for
    new_spans: list[Span]


def abstract(change: TokenChange, generality: Generality) -> Abstraction:
    before, after, start, old_end, new_end = change
    holes: dict[tuple[str, ...], Hole] = {}
    if generality != "exact":
        news = after.spellings(start, new_end)
        for opener in range(start, old_end):
            if before.tokens[opener] == "(" and is_name(before.tokens[opener - 1]):
                for argument in (before.spellings(*it) for it in before.code.items(opener)):
                    if argument and _contains(news, argument):
                        holes.setdefault(argument, Hole(len(holes), True))
        if before.tokens[start] in BEFORE_EXPRESSION and wraps(change._replace(start=start + 1)):
            holes = {before.spellings(start + 1, old_end): Hole(0, True)}
        elif generality == "operands":
            for at in range(start, old_end):
                word = before.spelling(at)
                if _is_operand(before, at) and (word in news or not news):
                    holes.setdefault((word,), Hole(len(holes), False))
    old, old_spans = _with_holes(before, start, old_end, holes)
    used = {tokens: hole for tokens, hole in holes.items() if hole in old}
    new, new_spans = _with_holes(after, start, new_end, used)
    return Abstraction(old, new, old_spans, new_spans)


def wraps(change: TokenChange) -> bool:
    """Whether a change puts something around a whole expression."""
    before, after, start, old_end, new_end = change
    is_whole = start < old_end == before.code.next_of((",", ";"), start)
    return is_whole and _contains(after.spellings(start, new_end), before.spellings(start, old_end))


def match(pattern: Pattern, source: Source, at: int) -> Match | None:
    found = Match([], {})
    for element in pattern:
        if not 0 <= at < len(source):
            return None
        if isinstance(element, Hole):
            end = (
                source.code.next_of((",", ";"), at) if element.is_expression else at + _is_operand(source, at)
            )
            expected = source.spellings(*found.holes.setdefault(element, (at, end)))
        else:
            end, expected = at + 1, (element,)
        if end <= at or source.spellings(at, end) != expected:
            return None
        found.spans.append((at, end))
        at = end
    return found


def kept_elements(old: Pattern, new: Pattern) -> dict[int, int]:
    """For each element of `new` that the edit left alone, its index in `old`."""
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {block.b + step: block.a + step for block in blocks for step in range(block.size)}


def _with_holes(
    source: Source, at: int, end: int, holes: dict[tuple[str, ...], Hole]
) -> tuple[Pattern, list[Span]]:
    longest_first = sorted(holes, key=len, reverse=True)
    pattern: list[str | Hole] = []
    spans = []
    while at < end:
        fitting = (
            it for it in longest_first if at + len(it) <= end and source.spellings(at, at + len(it)) == it
        )
        tokens = next(fitting, ())
        pattern.append(holes[tokens] if tokens else source.spelling(at))
        spans.append((at, at := at + max(len(tokens), 1)))
    return tuple(pattern), spans


def _is_operand(source: Source, at: int) -> bool:
    token = source.tokens[at]
    return token in (STRING, CHARACTER, NUMBER, "0", "1") or (is_name(token) and source.tokens[at + 1] != "(")


def _contains(tokens: tuple[str, ...], run: tuple[str, ...]) -> bool:
    return any(tokens[at : at + len(run)] == run for at in range(len(tokens)))
