"""Reduces the declaration at the cursor to the tokens that decide what is in scope there.

Closed blocks, and finished statements that declare nothing, are left out.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.syntax.chunks import next_mark, up_to
from foretype_models.languages.java.syntax.limits import (
    MAX_DECLARATION_LENGTH,
    MAX_DECLARATION_TOKENS,
    MAX_GHOST_TOKENS,
    MAX_STATEMENTS,
)
from foretype_models.languages.java.syntax.statements import JUMPS
from foretype_models.text.brackets import depths
from foretype_models.text.tokens import is_name, is_word
from foretype_models.text.written_types import ends_a_type

_LOCAL_TYPE = re.compile(r"(?<![\w$.])(?:class|interface|enum|record)\s+[\w$][^;]{0,500}+\Z")
_TO_MARK = up_to("{};")
_JUMP, _CLOSER = ("continue;", ""), ("}", "}")
_TAIL_LENGTH = 30
_MOST_VALUES, _LONGEST_VALUE = 6, 2000  # blocks, and the characters of each
_MOST_TRIED_STATEMENTS = 150
_LONGEST_REMEMBERED = 1000


class _Fragment(NamedTuple):
    tokens: list[str]
    matters: bool  # False for a whole statement that declares nothing


class Skeleton(NamedTuple):
    tokens: list[str]
    tail: list[str]  # the last tokens before the cursor, with none left out

    def continued(self, recent: list[str]) -> list[str]:
        """The tokens, extended by those of `recent` that lie past the cursor."""
        for extra in range(min(len(recent), MAX_GHOST_TOKENS) + 1):
            end = len(recent) - extra
            if recent[max(end - len(self.tail), 0) : end] == self.tail and (self.tail or not end):
                return self.tokens + recent[end:]
        return self.tokens


def skeleton(text: str, lead: int, start: int, offset: int) -> Skeleton:
    """Reads the declaration that begins at `start`. `lead` is where an earlier one begins."""
    if offset - start > MAX_DECLARATION_LENGTH:
        raise TooDeepError
    pieces = _pieces(text, start, offset)
    tried = _try_statement_start(pieces)
    kept = _without_closed_blocks(_with_values_whole(pieces[:tried]))
    if len(kept) > MAX_STATEMENTS:
        raise TooDeepError
    tokens: list[str] = []
    is_kept = True
    opens_enum = False  # then the next piece holds its constants
    for piece, mark in kept:
        read = _read(piece)
        is_kept = (
            mark != ";"
            or read.matters
            or opens_enum
            or not tokens
            or (is_kept and read.tokens[:1] == ["else"])
        )
        tokens += read.tokens if is_kept else ()
        opens_enum = mark == "{" and "enum" in read.tokens
    for piece, _ in pieces[tried:]:
        tokens += _read(piece).tokens
    if len(tokens) > MAX_DECLARATION_TOKENS:
        raise TooDeepError
    tail = _tail(pieces)
    if len(tail) < _TAIL_LENGTH:
        tail = _tail(_pieces(text, lead, start) + pieces)
    return Skeleton(tokens, tail)


def _pieces(text: str, start: int, limit: int) -> list[tuple[str, str]]:
    """Cut after each brace and semicolon, each with the mark that ends it."""
    pieces = []
    while start < limit:
        mark, end = next_mark(_TO_MARK, text, start, limit)
        pieces.append((text[start:end], mark))
        start = end
    return pieces


def _try_statement_start(pieces: list[tuple[str, str]]) -> int:
    """The first piece to keep whole. In a `catch` that is the `try`, whose calls say what is thrown."""
    last = _read(pieces[-1][0]).tokens if pieces and "catch" in pieces[-1][0] else []
    if last[:1] == ["catch"] and ")" not in last:
        marks = (mark for _, mark in reversed(pieces[-_MOST_TRIED_STATEMENTS:]))
        for back, (_, depth) in enumerate(depths(marks, "}{"), 1):
            if not depth and "try" in _read(pieces[-back][0]).tokens:
                return len(pieces) - back
    return len(pieces)


def _with_values_whole(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Makes one piece of each lambda's or switch expression's block whose type may be asked for.

    Those are in a statement that is not finished, or in one that declares a `var`.
    """
    blocks: list[tuple[int, list[range], list[range]]] = [(0, [], [])]  # opener, finished, unfinished
    for at, (_, mark) in enumerate(pieces):
        opener, finished, unfinished = blocks[-1]
        if mark == "{":
            blocks.append((at, [], []))
        elif mark == "}" and len(blocks) > 1:
            blocks.pop()
            blocks[-1][2].extend([range(opener, at + 1)] * _opens_value(pieces[opener][0]))
        elif mark == ";" and unfinished:
            finished += unfinished if "var" in _read(pieces[unfinished[0].start][0]).tokens else ()
            unfinished.clear()
    pieces = list(pieces)
    spans = [span for _, finished, unfinished in blocks for span in (*finished, *unfinished)]
    for span in reversed(spans[-_MOST_VALUES:]):
        if len(whole := "".join(pieces[at][0] for at in span)) < _LONGEST_VALUE:
            pieces[span.start : span.stop] = [(whole, "")]
    return pieces


def _opens_value(head: str) -> bool:
    tokens = _read(head).tokens if "->" in head or "switch" in head else []
    if tokens[-2:] == ["->", "{"]:
        return tokens[0] not in ("case", "default") or tokens.count("->") > 1
    return "switch" in tokens[1:] and tokens[tokens.index("switch", 1) - 1] not in (":", ")", "else")


def _without_closed_blocks(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Empties every closed block but the body of a local type, whose members stay in scope."""
    kept: list[tuple[str, str]] = []
    keeps_jumps = any("instanceof" in piece for piece, _ in pieces)  # they decide a pattern's scope
    blocks: list[int] = []  # how many pieces were kept when each opened
    for piece, mark in pieces:
        if mark == "}" and blocks and not _LOCAL_TYPE.search(kept[(opened := blocks.pop()) - 1][0]):
            kept[opened:] = [_JUMP, _CLOSER] if keeps_jumps and _may_jump(kept[opened:]) else [_CLOSER]
        else:
            kept.append((piece, mark))
            if mark == "{":
                blocks.append(len(kept))
    return kept


def _may_jump(block: list[tuple[str, str]]) -> bool:
    """Whether a block may end abruptly. In doubt, a pattern's variable stays in scope after it."""
    return any(token in JUMPS for piece, _ in block for token in _read(piece).tokens)


def _tail(pieces: list[tuple[str, str]]) -> list[str]:
    tail: list[str] = []
    for piece, _ in reversed(pieces):
        tail[:0] = _read(piece).tokens[-_TAIL_LENGTH:]
        if len(tail) >= _TAIL_LENGTH:
            break
    return tail[-_TAIL_LENGTH:]


def _read(piece: str) -> _Fragment:
    return _remembered(piece) if len(piece) < _LONGEST_REMEMBERED else _lexed(piece)


def _lexed(piece: str) -> _Fragment:
    tokens = lex(piece)
    is_whole = bool(tokens) and is_word(tokens[0]) and tokens.count("(") == tokens.count(")")
    declares = any(ends_a_type(first) and is_name(second) for first, second in pairwise(tokens))
    return _Fragment(tokens, declares or not is_whole or "case" in tokens or "default" in tokens)


_remembered = lru_cache(maxsize=2048)(_lexed)
