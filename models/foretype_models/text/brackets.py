"""Pairs the brackets of a list of tokens, and reads items and statements off it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from foretype_models.errors import TooDeepError
from foretype_models.text.tokens import START, is_name

ROOT = -1
"""Stands for the bracket around everything."""

MAX_NESTING = 100
"""Brackets, type arguments or types inside one another. A few thousand cost tree-sitter gigabytes."""

MAX_STEPS = 100_000
"""Tokens passed over in all searches for one situation, which odd text can make quadratic."""

_OPENER_OF = {")": "(", "]": "[", "}": "{", ">": "<"}
_MARKS = frozenset("()[]{}<>;")


class Brackets:
    """Tokens with paired brackets. A position is a token's index, and `end` is the cursor's.

    A few positions past either end read as START, so that callers need no bounds checks.
    """

    def __init__(self, tokens: list[str]) -> None:
        self.end = len(tokens)
        self.tokens = [*tokens, *[START] * 8]
        self.closer: dict[int, int] = {ROOT: self.end}  # `end` for a bracket that is still open
        self.opener: dict[int, int] = {}
        self.parent: list[int] = []  # the innermost bracket that is open before each position
        self.steps = 0  # spent on the present question
        stack = [ROOT]
        for at, token in enumerate(tokens):
            self.parent.append(stack[-1])
            if token in _MARKS:
                self._pair(at, token, stack)
        self.parent += [stack[-1]] * 8

    def _step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooDeepError

    def _pair(self, at: int, token: str, stack: list[int]) -> None:
        tokens = self.tokens
        if token in "([{" or (token == "<" and self._opens_type_arguments(at)):
            stack.append(at)
            self.closer[at] = self.end
            if len(stack) > MAX_NESTING:
                raise TooDeepError
            return
        if token in "};":  # these end whatever an unfinished statement left open
            while stack[-1] != ROOT and tokens[stack[-1]] != "{":
                if token == ";" and tokens[stack[-1] - 1] in ("for", "try"):
                    break
                self.closer[stack.pop()] = at - 1
            self.parent[at] = stack[-1]
        if tokens[stack[-1]] == _OPENER_OF.get(token):
            self.closer[stack[-1]], self.opener[at] = at, stack[-1]
            stack.pop()

    def _opens_type_arguments(self, at: int) -> bool:
        """Whether a `<` is a bracket, which only a language's own grammar can say."""
        return False

    def level(self, start: int, end: int) -> list[int]:
        """The positions in a range that no bracket in it encloses, closers left out."""
        found = []
        while start < end:
            self._step()
            found.append(start)
            start = self.closer.get(start, start) + 1
        return found

    def items(self, opener: int) -> list[tuple[int, int]]:
        """The ranges between a bracket's commas. The last may be empty while the bracket is open."""
        end = self.closer[opener]
        commas = [at for at in self.level(opener + 1, end) if self.tokens[at] == ","]
        if end <= opener + 1 and end < self.end:
            return []
        return [(before + 1, after) for before, after in zip([opener, *commas], [*commas, end], strict=True)]

    def next_of(self, marks: tuple[str, ...], at: int) -> int:
        """The first of these marks from a position on, within its bracket, or else the bracket's end."""
        limit = self.closer[self.parent[at]]
        while at < limit and self.tokens[at] not in marks:
            self._step()
            at = self.closer.get(at, at) + 1
        return min(at, limit)

    def after_last(self, marks: tuple[str, ...], at: int) -> int:
        """Just past the last of these marks before a position, within its bracket."""
        limit = self.parent[at] + 1
        while at > limit and (self.tokens[at - 1] not in marks or self._continues_value(at)):
            self._step()
            at = self.opener.get(at - 1, at - 1)
        return at

    def _continues_value(self, at: int) -> bool:
        """Whether the brace before a position ends an anonymous class or an array within a statement."""
        return self.tokens[at - 1] == "}" and self.tokens[at] in (".", ",")

    def statement_start(self, at: int) -> int:
        return self.after_last((";", "}"), at)

    def statement_end(self, at: int) -> int:
        end = self.next_of((";", "{"), at)
        return self.closer[end] if self.tokens[end] == "{" else end

    def chain_start(self, end: int) -> int:
        """Where the names, calls and indexings that are joined by dots up to a position start."""
        tokens = self.tokens
        while end > 0:
            self._step()
            if tokens[end - 1] in (")", "]") and end - 1 in self.opener:
                end = self.opener[end - 1]
                if (creation := self._creation_before(end)) is not None:
                    return creation
                if tokens[end] == "(" and not is_name(tokens[end - 1]):
                    return end
            elif tokens[end - 2] == ".":
                end -= 2
            else:
                return end - 1
        return 0

    def _creation_before(self, end: int) -> int | None:
        """Where a `new Type` starts that ends here."""
        return None


def depths(tokens: Iterable[str], pairs: str = "()[]{}") -> Iterator[tuple[str, int]]:
    """Each token, and how many brackets are open after it. For a short look, this costs less than pairing.

    To go backwards, swap each of the `pairs`.
    """
    steps, depth = _steps(pairs), 0
    for token in tokens:
        depth += steps.get(token, 0)
        yield token, depth


@cache
def _steps(pairs: str) -> dict[str, int]:
    return dict.fromkeys(pairs[::2], 1) | dict.fromkeys(pairs[1::2], -1)


def positions_of(token: str, tokens: list[str]) -> Iterator[int]:
    at = -1
    with suppress(ValueError):
        while True:
            yield (at := tokens.index(token, at + 1))
