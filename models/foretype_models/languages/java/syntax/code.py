"""Pairs the brackets of a list of tokens, and reads types, items and statements off it."""

from dataclasses import replace

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.limits import MAX_NESTING, MAX_STEPS, MAX_TYPE_DEPTH
from foretype_models.text.brackets import ROOT, depths
from foretype_models.text.tokens import START, is_name
from foretype_models.text.written_types import LONGEST_TYPE, NOT_IN_TYPES, PRIMITIVES, is_type_name

MODIFIERS = frozenset(
    ("public", "protected", "private", "static", "final", "abstract", "default", "synchronized", "native")
) | {"transient", "volatile", "strictfp"}
GENERIC_TYPE_KEYWORDS = ("class", "interface", "record")
UNKNOWN = TypeRef("?")

_OPENER_OF = {")": "(", "]": "[", "}": "{", ">": "<"}
_MARKS = frozenset("()[]{}<>;")


class Code:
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
        before = self.tokens[at - 1]
        if before in MODIFIERS or before in (".", "::", START, ";", "{", "}"):
            return True
        if self.tokens[at - 2] in GENERIC_TYPE_KEYWORDS and is_name(before):
            return True
        if at - 1 in self.opener and self.tokens[self.opener[at - 1] - 2] == "@":  # `@Marked(1) <T>`
            return True
        if not before[0].isupper():
            return False
        for token, depth in depths(self.tokens[at : min(at + LONGEST_TYPE, self.end)], "<>"):
            self._step()
            if not depth or token in NOT_IN_TYPES:
                return not depth
        return not before.isupper()  # `LIMIT < ` compares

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

    def colon_of(self, question: int) -> int:
        """The colon of a conditional expression, or else the end of its bracket."""
        at = self.next_of(("?", ":", ";"), question + 1)
        while self.tokens[at] == "?":
            at = self.next_of(("?", ":", ";"), min(self.colon_of(at) + 1, self.end))
        return at

    def statement_start(self, at: int) -> int:
        return self.after_last((";", "}"), at)

    def statement_end(self, at: int) -> int:
        end = self.next_of((";", "{"), at)
        return self.closer[end] if self.tokens[end] == "{" else end

    def past_modifiers(self, at: int) -> int:
        """Skips annotations too."""
        tokens = self.tokens
        while at < self.end:
            self._step()
            if tokens[at] == "@" and is_name(tokens[at + 1]):
                at += 2
                while tokens[at] == "." and is_name(tokens[at + 1]):
                    at += 2
                at = self.closer[at] + 1 if tokens[at] == "(" else at
            elif tokens[at] in MODIFIERS:
                at += 1
            else:
                break
        return at

    def type_before(self, end: int, depth: int = 0) -> tuple[TypeRef, int] | None:
        """The tokens before a position read as a type, and where that starts."""
        tokens = self.tokens
        dimensions = int(tokens[end - 1] == "...")
        end -= dimensions
        while tokens[end - 1] == "]" and tokens[end - 2] == "[":
            dimensions, end = dimensions + 1, end - 2
        arguments: tuple[TypeRef, ...] = ()
        if tokens[end - 1] == ">" and end - 1 in self.opener:
            end = self.opener[end - 1]
            arguments = self.type_arguments(end, depth + 1)
        start = end - 1
        if tokens[start] not in PRIMITIVES and not is_name(tokens[start]):
            return None
        while tokens[start - 1] == "." and is_name(tokens[start - 2]):
            self._step()
            start -= 2
        return TypeRef("".join(tokens[start:end]), arguments, dimensions), start

    def type_arguments(self, opener: int, depth: int = 0) -> tuple[TypeRef, ...]:
        if depth > MAX_TYPE_DEPTH:
            return ()
        return tuple(self._type_argument(end, depth) for _, end in self.items(opener))

    def _type_argument(self, end: int, depth: int) -> TypeRef:
        if not (found := self.type_before(end, depth)):
            return UNKNOWN
        keyword = self.tokens[found[1] - 1]
        return replace(found[0], wildcard=keyword) if keyword in ("extends", "super") else found[0]

    def created_before(self, end: int) -> tuple[TypeRef, int] | None:
        """The type in a `new Type` that ends here, and the position of `new`."""
        found = self.type_before(end)
        return (found[0], found[1] - 1) if found and self.tokens[found[1] - 1] == "new" else None

    def chain_start(self, end: int) -> int:
        """Where the names, calls and indexings that are joined by dots up to a position start."""
        tokens = self.tokens
        while end > 0:
            self._step()
            if tokens[end - 1] in (")", "]") and end - 1 in self.opener:
                end = self.opener[end - 1]
                if created := self.created_before(end):
                    return created[1]
                if tokens[end] == "(" and not is_name(tokens[end - 1]):
                    return end
            elif tokens[end - 2] == ".":
                end -= 2
            else:
                return end - 1
        return 0


def looks_like_type(written: TypeRef) -> bool:
    return is_type_name(simple_name(written.name))


def simple_name(qualified: str) -> str:
    return qualified.rpartition(".")[2]
