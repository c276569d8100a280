"""The tokens of a declaration up to the cursor, without the insides of blocks that have closed."""

import re
from functools import lru_cache
from typing import NamedTuple

from foretype_models.java.chunks import TO_BRACE, next_mark
from foretype_models.java.limits import MAX_DECLARATION_TOKENS, MAX_GHOST_TOKENS, TooDeepError
from foretype_models.lexer import lex

_LOCAL_TYPE = re.compile(r"(?<![\w$.])(?:class|interface|enum|record)\s+[\w$][^;]{0,500}+\Z")
_TAIL_LENGTH = 30


class Skeleton(NamedTuple):
    tokens: list[str]
    tail: list[str]  # the last tokens before the cursor, with none left out

    def continued(self, recent: list[str]) -> list[str]:
        """With those of the `recent` tokens that lie past the cursor."""
        for extra in range(min(len(recent), MAX_GHOST_TOKENS) + 1):
            end = len(recent) - extra
            if recent[max(end - len(self.tail), 0) : end] == self.tail and (self.tail or not end):
                return self.tokens + recent[end:]
        return self.tokens


def skeleton(text: str, lead: int, start: int, offset: int) -> Skeleton:
    """Both `start` and the earlier `lead` are where declarations start."""
    pieces: list[str] = []  # each ends with a brace, but for the last
    kept: list[str] = []
    blocks: list[int] = []
    while start < offset:
        mark, end = next_mark(TO_BRACE, text, start, offset)
        pieces.append(text[start:end])
        if mark == "}" and blocks and not _LOCAL_TYPE.search(kept[(opened := blocks.pop()) - 1]):
            kept[opened:] = "}"
        else:
            kept.append(pieces[-1])
            blocks += [len(kept)] if mark == "{" else []
        start = end
    tokens = [token for piece in kept for token in _lex(piece)]
    if len(tokens) > MAX_DECLARATION_TOKENS:
        raise TooDeepError
    tail: list[str] = []
    for piece in reversed([text[lead : offset - sum(map(len, pieces))], *pieces]):
        tail[:0] = _lex(piece)[-_TAIL_LENGTH:]
        if len(tail) >= _TAIL_LENGTH:
            break
    return Skeleton(tokens, tail[-_TAIL_LENGTH:])


_lex = lru_cache(maxsize=128)(lex)
