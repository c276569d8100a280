"""Gathers and describes the literals that could come next: the open file's, and renamings of those."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foretype_models.completion.literals.cursor import TEXT_BLOCK
from foretype_models.project.file_counts import REACH
from foretype_models.tensors.arrays import Floats
from foretype_models.text.language import Language
from foretype_models.text.pieces import PIECE
from foretype_models.text.renaming import renamed, renamings
from foretype_models.text.token_buffer import Cursor, TokenBuffer
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING, is_name, is_word

FEATURE_NAMES = (
    "in file",
    "uses",
    "uses after the same word",
    "equal tokens before",
    "matching shape before",
    "distance",
    "same in an analogy",
    "renamed by analogy",
    "renamed strength",
    "renamed to a word just above",
    "renamed and begun",
    "letters left",
    "share typed",
    "words left",
    "in its last word",
    "begun in its only word",
    # The rest describe the outcome that the literal is none of the candidates.
    "new",
    "new number",
    "new character",
    "new with a letter typed",
    "new letters typed",
    "new: used once after the same word",
    "new: used again after the same word",
    "new: literals in file",
)
MATCH_LENGTH = 24  # tokens
_LONGEST = 120  # characters
_MOST_USES, _MOST_ANALOGIES, _LEAST_ANALOGY = 200, 4, 3
_WORD = re.compile(r"(?<!\\)\w+")
_KINDS = (STRING, CHARACTER, NUMBER)


class Token(NamedTuple):
    kind: str  # as the lexer gives it: the text itself, but for a literal's placeholder
    text: str


class LiteralPlace(NamedTuple):
    buffer: TokenBuffer  # without the literal
    cursor: Cursor
    generated: Sequence[Token]  # the ghost text so far


class _Use(NamedTuple):
    """A literal of the open file, and how the tokens before it compare with those before the cursor."""

    text: str
    distance: int
    same_word: bool
    equal: int
    shape: int  # tokens that match if any name may stand for another, and any literal
    differences: list[tuple[str, str]]

    @property
    def strength(self) -> float:
        return (
            math.log1p(self.shape) + (self.shape - len(self.differences)) / 12 - math.log(self.distance) / 4
        )


def literal_candidates(place: LiteralPlace, kind: str, typed: str) -> tuple[list[str], Floats]:
    """Literals of a kind that start with `typed`, and their features. The last row is for a new literal."""
    buffer, above = place.buffer, place.cursor.above
    recent = [*(_token(buffer, at) for at in range(max(above - MATCH_LENGTH, 0), above)), *place.generated]
    recent = recent[::-1][:MATCH_LENGTH]
    word = next((it.text for it in recent if is_word(it.kind)), "")
    uses = _uses(place, kind, recent, word)
    counts = Counter(use.text for use in uses)
    after_word = Counter(use.text for use in uses if use.same_word)

    rows: dict[str, dict[str, float]] = {}
    for use in uses:  # the nearest first
        if use.text.startswith(typed):
            row = rows.setdefault(use.text, {"in file": 1, "distance": math.log(use.distance)})
            row["uses"] = math.log(counts[use.text])
            row["uses after the same word"] = math.log1p(after_word[use.text])
            for name, length in (("equal tokens before", use.equal), ("matching shape before", use.shape)):
                row[name] = max(row.get(name, 0), math.log1p(length))
    analogies = sorted((it for it in uses if it.shape >= _LEAST_ANALOGY), key=lambda it: -it.strength)
    for rank, use in enumerate(analogies[:_MOST_ANALOGIES], 1):
        if (text := _carried_over(use, buffer.language)).startswith(typed):
            row = rows.setdefault(text, {})
            name = "same in an analogy" if text == use.text else "renamed by analogy"
            row[name] = row.get(name, 0) + 1 / rank
            if text != use.text:
                row.setdefault("renamed strength", use.strength)
                row["renamed to a word just above"] = any(
                    text[1:-1] in _WORD.findall(it.text) for it in recent
                )
                row["renamed and begun"] = len(typed) > 1
    for text, row in rows.items():
        row["letters left"] = math.log1p(len(text) - len(typed))
        row["share typed"] = len(typed) / len(text)
        starts = [it.start() for it in PIECE.finditer(text)]
        left = sum(it >= len(typed) for it in starts)  # literals that start alike seldom part inside a word
        row["words left"], row["in its last word"] = math.log1p(left), kind == STRING and not left
        row["begun in its only word"] = (
            math.log(len(typed)) if row["in its last word"] and starts == [1] else 0
        )

    letters, once = max(len(typed) - (kind != NUMBER), 0), sum(counts[it] == 1 for it in after_word)
    new = {
        "new": 1,
        "new number": kind == NUMBER,
        "new character": kind == CHARACTER,
        "new with a letter typed": letters > 0,
        "new letters typed": math.log(max(letters, 1)),
        "new: used once after the same word": math.log1p(once),
        "new: used again after the same word": math.log1p(after_word.total() - once),
        "new: literals in file": math.log1p(len(counts)),
    }
    return list(rows), np.array(
        [[row.get(name, 0) for name in FEATURE_NAMES] for row in (*rows.values(), new)]
    )


def _is_whole(literal: str, language: Language) -> bool:
    """Whether a literal can be offered: it is short, closed, on one line, and was decoded rightly."""
    if len(literal) > _LONGEST or "\ufffd" in literal:
        return False
    return not (literal.startswith(TEXT_BLOCK) or language.is_open(literal, 0, len(literal)))


def _token(buffer: TokenBuffer, at: int) -> Token:
    kind = buffer.tokens[at]
    return Token(kind, buffer.text[buffer.starts[at] : buffer.ends[at]] if kind in _KINDS else kind)


def _uses(place: LiteralPlace, kind: str, recent: list[Token], word: str) -> list[_Use]:
    buffer, above, tokens = place.buffer, place.cursor.above, place.buffer.tokens
    first = max(above - REACH, 0)
    places = [at for at, token in enumerate(tokens[first : above + REACH], first) if token == kind]
    uses = []
    for at in sorted(places, key=lambda at: abs(at - above))[:_MOST_USES]:
        if not _is_whole(text := _token(buffer, at).text, buffer.language):
            continue
        before = tokens[max(at - MATCH_LENGTH, 0) : at][::-1]
        equal, shape, differences = 0, 0, list[tuple[str, str]]()
        for there, here in zip(before, recent, strict=False):
            if there != here.kind and not (is_name(there) and is_name(here.kind)):
                break
            shape += 1
            if (spelt := _token(buffer, at - shape).text) != here.text:
                differences.append((spelt, here.text))
            equal += not differences
        same_word = next(filter(is_word, before), "") == word
        uses.append(_Use(text, abs(at - above) + 1, same_word, equal, shape, differences))
    return uses


def _carried_over(use: _Use, language: Language) -> str:
    """The literal, with its words renamed as the names and strings before it differ from those here."""
    if not use.text.startswith('"'):
        return use.text
    pairs: list[tuple[str, str]] = []
    for there, here in use.differences:
        if there == use.text:
            return here if _is_whole(here, language) else there
        if len(olds := _WORD.findall(there)) == len(news := _WORD.findall(here)):
            pairs += ((old, new) for old, new in zip(olds, news, strict=True) if old != new)
    replacements, changes = dict(pairs[::-1]), [change for pair in pairs for change in renamings(*pair)]
    return _WORD.sub(lambda word: replacements.get(word[0]) or renamed(word[0], changes), use.text)
