"""Guesses the tokens that the model will write next, so that one pass can check several.

A further token in a pass costs about an eighth of a pass, so a draft ends where it becomes less likely.
"""

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.kv_cache import Tokens
from foretype_models.pretrained.prompt_layout import TokenPrompt

_GUESSED_TOKENS = 5  # and one more for each that was right
_MAX_TOKENS = 16
_LONGEST_MATCH = 6


class Speculator:
    def __init__(self, tokenizer: ByteTokenizer, prompt: TokenPrompt, guess: str) -> None:
        self._tokenizer, self._unfinished = tokenizer, prompt.unfinished.encode()
        self._guess = tokenizer.encode(prompt.unfinished + guess) if guess else ()
        self._seen = _searchable(self._guess + prompt.tokens)

    def drafts(self, path: Tokens) -> list[Tokens]:
        """Longer paths that begin with this one: along the guess, and along earlier text."""
        drafts = [path + self._looked_up(path)]
        if self._guess[: len(path)] == path:
            drafts.append(self._guess[: len(path) + min(_GUESSED_TOKENS + len(path), _MAX_TOKENS)])
        return [self._to_line_end(it, len(path)) for it in drafts if self._fits(it)]

    def _looked_up(self, path: Tokens) -> Tokens:
        """What followed the last tokens when they were last seen. A longer match is trusted further."""
        text = self._seen + _searchable(path)
        for length in range(min(_LONGEST_MATCH, len(text)), 0, -1):
            if (at := text.rfind(text[-length:], 0, -1)) >= 0:
                return tuple(map(ord, text[at + length :][: length + 1]))
        return ()

    def _fits(self, path: Tokens) -> bool:
        return self._tokenizer.spell(path).startswith(self._unfinished)

    def _to_line_end(self, path: Tokens, start: int) -> Tokens:
        for end in range(start, len(path)):
            is_new = len(self._tokenizer.spell(path[:end])) >= len(self._unfinished)
            if is_new and b"\n" in self._tokenizer.spellings[path[end]]:
                return path[:end]
        return path


def _searchable(tokens: Tokens) -> str:
    return "".join(map(chr, tokens))
