"""The declared type of each name in a list of tokens, guessed without parsing.

The attentive network reads it beside each token. It only looks backwards, so that it tells nothing of the
token to be predicted, and it is cheap enough for a whole corpus.
"""

from collections.abc import Iterable

from foretype_models.java.syntax.code import PRIMITIVES
from foretype_models.text.lexer import START, is_name

DeclaredType = tuple[str, str]  # the simple name; then the last type argument, `[` for an array, or START
UNTYPED: DeclaredType = (START, START)
_IN_TYPE_ARGUMENTS = PRIMITIVES | {",", ".", "?", "extends", "super", "[", "]", "&", "<", ">"}
_LONGEST_TYPE = 32  # tokens


class TypedTokens:
    """Tokens that grow and shrink at their end, each with the type of its latest declaration."""

    def __init__(self, tokens: Iterable[str] = ()) -> None:
        self.tokens: list[str] = []
        self.types: list[DeclaredType] = []
        self._declarations: dict[str, list[int]] = {}  # for each name, the indexes where it was declared
        self.extend(tokens)

    def extend(self, more: Iterable[str]) -> None:
        tokens, types, declarations = self.tokens, self.types, self._declarations
        tokens += more
        for at in range(len(types), len(tokens)):
            token = tokens[at]
            if at < 2 or not is_name(token) or (tokens[at - 1] in (".", "::") and tokens[at - 2] != "this"):
                types.append(UNTYPED)
            elif declared := _type_before(tokens, at):
                declarations.setdefault(token, []).append(at)
                types.append(declared)
            else:
                earlier = declarations.get(token)
                types.append(types[earlier[-1]] if earlier else UNTYPED)

    def truncate(self, length: int) -> None:
        for token in self.tokens[length:]:
            if token in self._declarations:
                if kept := [at for at in self._declarations[token] if at < length]:
                    self._declarations[token] = kept
                else:
                    del self._declarations[token]
        del self.tokens[length:], self.types[length:]


def _type_before(tokens: list[str], at: int) -> DeclaredType | None:
    """The type that stands just before the name at `at`, which is then being declared."""
    back, argument = at - 1, START
    while back > 1 and (tokens[back] == "..." or (tokens[back] == "]" and tokens[back - 1] == "[")):
        back, argument = back - (1 if tokens[back] == "..." else 2), "["
    if tokens[back] == ">":
        depth, argument, first = 0, START, max(back - _LONGEST_TYPE, 1)
        while True:
            token = tokens[back]
            if back <= first or not (is_name(token) or token in _IN_TYPE_ARGUMENTS):
                return None
            if argument == START and is_name(token):
                argument = token
            depth += (token == ">") - (token == "<")
            back -= 1
            if not depth:
                break
    head = tokens[back]
    is_type = head in PRIMITIVES or (head[0].isupper() and tokens[back - 1] != "@")
    return (head, argument) if is_type and back > 1 else None
