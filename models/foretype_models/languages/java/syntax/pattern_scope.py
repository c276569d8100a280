"""Finds where a pattern's variable is in scope: wherever the match is sure to have succeeded (JLS 6.3)."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.statements import (
    body_start,
    completes_normally,
    has_break,
    last_token,
)

_BOUNDS = ("?", ":", ",", ";", "->", "=")  # of a boolean expression


def pattern_scope(blocks: Blocks, at: int) -> Iterator[range]:
    """The positions at which the variable declared at `at` can be used."""
    code, tokens = blocks.code, blocks.code.tokens
    while blocks.role(code.parent[at]) == "call" and not _follows_instanceof(code, at):  # a record pattern
        at = code.parent[at]
    if blocks.is_case_label(at) and not _follows_instanceof(code, at):
        yield _rest_of_case(code, at)
        return
    matched_if = True  # the value of the expression around `at` that implies the match
    while True:
        for operator, continues_if, looser in (("&&", True, ("||",)), ("||", False, ())):
            start, end = code.after_last(_BOUNDS + looser, at), code.next_of(_BOUNDS + looser, at)
            if any(tokens[each] == operator for each in code.level(start, end)):
                if matched_if != continues_if:
                    return
                yield range(code.next_of((operator,), at), end + 1)
        opener = code.parent[at]
        if end != code.closer[opener] or blocks.role(opener) != "group":
            yield from _decided_by(blocks, end, matched_if)
            return
        at = opener
        while tokens[opener := opener - 1] == "!":
            matched_if = not matched_if


def _follows_instanceof(code: Code, at: int) -> bool:
    return code.tokens[code.after_last(("instanceof", *_BOUNDS), at) - 1] == "instanceof"


def _rest_of_case(code: Code, at: int) -> range:
    return range(at + 1, code.next_of(("case", "default"), at) + 1)


def _decided_by(blocks: Blocks, end: int, matched_if: bool) -> Iterator[range]:
    """The code that runs only if the condition that ends at `end` has the value `matched_if`."""
    code, tokens, opener = blocks.code, blocks.code.tokens, blocks.code.parent[end]
    if tokens[end] == "?":
        colon = code.colon_of(end)
        yield range(end, colon + 1) if matched_if else range(colon, code.next_of((",", ";"), colon) + 1)
    elif blocks.is_case_label(end):
        yield _rest_of_case(code, end - 1) if matched_if else range(0)
    elif tokens[keyword := opener - 1] in ("if", "while", "for"):
        yield from _in_statement(code, keyword, end, matched_if)


def _in_statement(code: Code, keyword: int, condition_end: int, matched_if: bool) -> Iterator[range]:
    body = body_start(code, keyword)
    after, is_if = last_token(code, body) + 1, code.tokens[keyword] == "if"
    has_else = is_if and code.tokens[after] == "else"
    if matched_if:
        yield range(condition_end, after)
    elif has_else:
        yield range(after, last_token(code, after) + 1)
    if code.tokens[keyword - 1] in ("else", ")"):  # nothing follows it in its own block
        return
    if matched_if:
        is_matched_after = has_else and not completes_normally(code, after)
    else:
        is_matched_after = not (completes_normally(code, body) if is_if else has_break(code, keyword))
    if is_matched_after:
        yield range(last_token(code, keyword) + 1, code.closer[code.parent[keyword]] + 1)
