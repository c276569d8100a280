"""Reads Java's types and modifiers off tokens whose brackets are paired."""

from dataclasses import replace

from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.limits import MAX_TYPE_DEPTH
from foretype_models.text.brackets import Brackets, depths
from foretype_models.text.tokens import START, is_name
from foretype_models.text.written_types import LONGEST_TYPE, NOT_IN_TYPES, PRIMITIVES, is_type_name

MODIFIERS = frozenset(
    ("public", "protected", "private", "static", "final", "abstract", "default", "synchronized", "native")
) | {"transient", "volatile", "strictfp"}
GENERIC_TYPE_KEYWORDS = ("class", "interface", "record")
UNKNOWN = TypeRef("?")


class Code(Brackets):
    """Paired brackets, with those of type arguments, from which Java's types and modifiers are read."""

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

    def colon_of(self, question: int) -> int:
        """The colon of a conditional expression, or else the end of its bracket."""
        at = self.next_of(("?", ":", ";"), question + 1)
        while self.tokens[at] == "?":
            at = self.next_of(("?", ":", ";"), min(self.colon_of(at) + 1, self.end))
        return at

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

    def _creation_before(self, end: int) -> int | None:
        return created[1] if (created := self.created_before(end)) else None


def looks_like_type(written: TypeRef) -> bool:
    return is_type_name(simple_name(written.name))


def simple_name(qualified: str) -> str:
    return qualified.rpartition(".")[2]
