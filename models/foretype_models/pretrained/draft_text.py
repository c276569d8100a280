"""Reads a draft as characters, since a model's pieces do not end where a language's tokens do."""

import re
from collections.abc import Callable
from typing import NamedTuple

from foretype_models.pretrained.drafter import Piece

_WORD_PART = re.compile(r"\w")


class Chance(NamedTuple):
    """The probability of a text. The model was followed along its draft only, so it has two bounds."""

    least: float = 0.0
    most: float = 0.0  # also counts the alternatives that spell only a start of the text


class DraftText:
    """`text` begins with `given`, which is certain, and grows as pieces are needed."""

    def __init__(self, given: str, piece: Callable[[int], Piece | None]) -> None:
        self.given, self.text, self._piece = given, given, piece
        self._pieces = [Piece(given, 1.0)]

    def extend(self) -> bool:
        """Waits for one more piece, and says whether there was one."""
        if piece := self._piece(len(self._pieces) - 1):
            self._pieces.append(piece)
            self.text += piece.text
        return piece is not None

    def starts_with(self, text: str) -> bool:
        while len(self.text) < len(text) and text.startswith(self.text) and self.extend():
            pass
        return self.text.startswith(text)

    def chance(self, start: int, wanted: str) -> Chance:
        """That `wanted` comes after `text[:start]`, with or without blanks before it. A word must end."""
        is_word, skips_blanks = bool(_WORD_PART.match(wanted[-1])), not wanted[0].isspace()
        least, most, reach, end = 0.0, 0.0, 1.0, 0
        for piece in self._pieces:
            seen, end = piece.text[: max(start - end, 0)], end + len(piece.text)
            if end <= start:
                continue
            options = [(piece.text, piece.probability), *piece.alternatives]
            if seen:
                options = [(text[len(seen) :], it) for text, it in options if text.startswith(seen)]
                reach /= max(sum(it for _, it in options), 1e-9)
            if not wanted:
                reach *= 1 - sum(it for text, it in options if _WORD_PART.match(text))
                break
            if skips_blanks:
                options = [(text.lstrip(" \t"), it) for text, it in options]
            drafted = options[0][0]
            goes_on = wanted.startswith(drafted) and (is_word or drafted != wanted)
            for text, probability in options:
                if goes_on and text == drafted:
                    continue
                if text.startswith(wanted) and not (is_word and _WORD_PART.match(text, len(wanted))):
                    least += reach * probability
                elif text and wanted.startswith(text):
                    most += reach * probability
            reach *= goes_on * sum(it for text, it in options if text == drafted)
            wanted, skips_blanks = wanted[len(drafted) :], skips_blanks and not drafted
            if not reach:
                break
        return Chance(least + reach * (not wanted), least + most + reach)
