"""Tells whether an expression holds together between the operators on either side of it."""

from typing import NamedTuple

from foretype_models.completion.next_edit.source import Source
from foretype_models.text.brackets import Brackets
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING, is_name

_LOOSEST_FIRST = (
    "= += -= *= /= %= &= |= ^= <<= ->",
    "?",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< > <= >= instanceof",
    "<<",
    "+ -",
    "* / %",
)
_BINARY = {token: level for level, tokens in enumerate(_LOOSEST_FIRST) for token in tokens.split()}
_UNARY, _PRIMARY = len(_LOOSEST_FIRST), len(_LOOSEST_FIRST) + 1
_VALUES = (STRING, CHARACTER, NUMBER, "0", "1", "this", "true", "false", "null")
_SEPARATORS = (",", ";", "{", ":", "return", "throw", *_LOOSEST_FIRST[0].split())


class Grip(NamedTuple):
    """The loosest level that an expression's operators may have, as its neighbour on each side has it."""

    left: int = 0
    right: int = 0

    @staticmethod
    def around(source: Source, start: int, end: int) -> "Grip":
        if source.tokens[start - 1] == ".":
            start = source.code.chain_start(start - 1)
        return Grip(_left_grip(source, start - 1), _right_grip(source, end))

    def needs_brackets(self, source: Source, expression: str) -> bool:
        if not any(self):
            return False
        code = source.code_of(expression)
        return _loosest(code, code.level(0, code.end)) < max(self)

    def tears(self, source: Source, text: str) -> bool:
        """Whether a neighbour takes an operand from the expression that a text starts or ends with."""
        if not any(self):
            return False
        code = source.code_of(text)
        parts: list[list[int]] = [[]]
        for at in code.level(0, code.end):
            if code.tokens[at] in _SEPARATORS:
                parts.append([])
            else:
                parts[-1].append(at)
        return _loosest(code, parts[0]) < self.left or _loosest(code, parts[-1]) < self.right


def _left_grip(source: Source, at: int) -> int:
    code, token = source.code, source.tokens[at]
    if at in code.opener:  # a closing bracket, which binds only if it is a cast's
        return _UNARY if token == ")" and source.is_cast(code.opener[at]) else 0
    level = _level(code, at)
    if level == _PRIMARY or level <= _BINARY["?"]:
        return 0
    return level if level == _UNARY or token in ("&&", "||") else level + 1  # `a - (b - c)` needs them


def _right_grip(source: Source, at: int) -> int:
    token = source.tokens[at]
    if token in (".", "[", "::", "++", "--"):
        return _PRIMARY
    return (
        0 if at in source.code.closer or at in source.code.opener else _BINARY.get(token, 0) + (token == "?")
    )


def _loosest(code: Brackets, positions: list[int]) -> int:
    return min((_level(code, at) for at in positions), default=_PRIMARY)


def _level(code: Brackets, at: int) -> int:
    """That of the operator or cast at a position. Any other token counts as primary."""
    token, before = code.tokens[at], code.tokens[at - 1]
    if at in code.closer:
        after = code.tokens[min(code.closer[at], code.end) + 1]
        is_cast = token == "(" and not is_name(before) and (_is_value(after) or after in ("(", "new"))
        return _UNARY if is_cast else _PRIMARY
    is_sign = token in ("+", "-") and not (_is_value(before) or before in (")", "]", "++", "--"))
    return _UNARY if is_sign or token in ("!", "~", "++", "--") else _BINARY.get(token, _PRIMARY)


def _is_value(token: str) -> bool:
    return is_name(token) or token in _VALUES
