"""The model's predictions after one prompt, for any path of further tokens."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.kv_cache import KVCache, Tokens
from foretype_models.pretrained.prompt_layout import TokenPrompt
from foretype_models.pretrained.speculation import Speculator
from foretype_models.pretrained.transformer import Floats

CHOICES = 9  # a piece and its alternatives


class Choice(NamedTuple):
    """A next token."""

    path: Tokens  # from the prompt's tokens to this one
    text: bytes  # what it adds: nothing if it ends the text
    probability: float


Step = list[Choice]  # the token that is written, then its rivals


class Continuations:
    """Each call, and making one, may raise `Cancelled`."""

    def __init__(
        self,
        cache: KVCache,
        tokenizer: ByteTokenizer,
        prompt: TokenPrompt,
        guess: str,
        is_cancelled: Callable[[], bool],
    ) -> None:
        self.tokenizer, self.unfinished = tokenizer, prompt.unfinished
        self._cache, self._prompt, self._is_cancelled = cache, prompt.tokens, is_cancelled
        self._speculator = Speculator(tokenizer, prompt, guess)
        cache.prefill(prompt.tokens, is_cancelled)

    def after(self, path: Tokens, later: Sequence[Tokens] = ()) -> Floats:
        """The next token's probabilities. If they cost a pass, it reads `later` paths and drafts too."""
        if self._cache.has_read(self._prompt + path):
            return self.after_each([path])[0]
        ahead = [*later, *(draft for it in {path, *later} for draft in self._speculator.drafts(it))]
        starts = {it[:end] for it in ahead for end in range(min(len(path), len(it)), len(it) + 1)}
        return self.after_each([path, *sorted(starts)])[0]

    def after_each(self, paths: Sequence[Tokens]) -> list[Floats]:
        self._cache.read(self._prompt, paths, self._is_cancelled)
        return self._cache.distributions(self._prompt, paths)

    def step(self, path: Tokens) -> Step:
        row = self.after(path)
        tokens = likeliest(row, CHOICES).tolist()
        return [Choice((*path, it), self.tokenizer.spellings[it], float(row[it])) for it in tokens]


def likeliest(probabilities: Floats, count: int) -> NDArray[np.intp]:
    """Indices, best first. Only those near the best are sorted."""
    near = np.flatnonzero(probabilities > probabilities.max() * 1e-5)
    if len(near) > count:
        near = near[np.argpartition(probabilities[near], -count)[-count:]]
    return near[np.argsort(-probabilities[near], kind="stable")]
