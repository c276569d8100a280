"""A byte-level BPE tokenizer that also knows which tokens begin with given bytes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from foretype_models.pretrained.kv_cache import Tokens
from foretype_models.pretrained.model_folder import TOKENIZER, Manifest

# Byte-level vocabularies write a printable byte as itself, and number the others from U+0100 on.
_UNPRINTABLE = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_TO_BYTES = dict(enumerate(_UNPRINTABLE, 0x100))
_LAST_WORD_TOKENS = 4  # more text changes only the end of a long word


class ByteTokenizer:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.spellings = [b""] * manifest.vocabulary  # empty for the tokens that end a text
        for token in set(range(manifest.vocabulary)) - set(manifest.special_tokens):
            written = self._tokenizer.id_to_token(token) or ""
            self.spellings[token] = written.translate(_TO_BYTES).encode("latin-1", "ignore")
        self._order = np.array(sorted(range(manifest.vocabulary), key=self.spellings.__getitem__))
        self._sorted = [self.spellings[it] for it in self._order]

    def encode(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text).ids)

    def encode_unfinished(self, text: str) -> tuple[Tokens, str]:
        """The tokens that no further text can change, and the rest: the last word, symbols or blank space."""
        encoding = self._tokenizer.encode(text)
        tokens, words = tuple(encoding.ids), encoding.word_ids
        if not tokens:
            return (), ""
        end = max(words.index(words[-1]), len(tokens) - _LAST_WORD_TOKENS)
        while end and self.spell(tokens[end:])[:1] >= b"\x80" and self.spellings[tokens[end]][0] < 0xC0:
            end -= 1  # inside a character
        return tokens[:end], self.spell(tokens[end:]).decode(errors="ignore")

    def spell(self, tokens: Iterable[int]) -> bytes:
        return b"".join(self.spellings[it] for it in tokens)

    def extending(self, start: bytes) -> NDArray[np.intp]:
        """The tokens that begin with `start` and are longer."""
        return self._order[bisect_right(self._sorted, start) : bisect_left(self._sorted, start + b"\xff\xff")]
