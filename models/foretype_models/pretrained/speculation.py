"""Guesses the tokens that the model will write next, so that one pass can check several."""

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.kv_cache import Tokens
from foretype_models.pretrained.prompt_layout import TokenPrompt

_GUESSED_TOKENS = 6
_LONGEST_MATCH = 6


class Speculator:
    def __init__(self, tokenizer: ByteTokenizer, prompt: TokenPrompt, guess: str) -> None:
        self._tokenizer = tokenizer
        self._guess = (prompt.unfinished + guess).encode() if guess else b""
        self._prompt = _searchable(prompt.tokens)

    def drafts(self, path: Tokens = ()) -> list[Tokens]:
        """Longer paths that begin with this one."""
        return [path + it for it in (self._guessed(path), self._looked_up(path)) if it]

    def _guessed(self, path: Tokens) -> Tokens:
        written = self._tokenizer.spell(path)
        if not self._guess.startswith(written):
            return ()
        return self._tokenizer.encode(self._guess[len(written) :].decode(errors="ignore"))[:_GUESSED_TOKENS]

    def _looked_up(self, path: Tokens) -> Tokens:
        """What followed the last tokens when they were last seen. A longer match is trusted further."""
        text = self._prompt + _searchable(path)
        for length in range(_LONGEST_MATCH, 0, -1) if path else ():
            if (at := text.rfind(text[-length:], 0, -1)) >= 0:
                return tuple(map(ord, text[at + length : at + 2 * length]))
        return ()


def _searchable(tokens: Tokens) -> str:
    return "".join(map(chr, tokens))
