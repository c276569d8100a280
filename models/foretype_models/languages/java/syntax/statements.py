"""Finds where a statement ends, and whether execution can go on after it."""

from foretype_models.languages.java.syntax.code import Code

JUMPS = ("return", "throw", "break", "continue", "yield")
_WITH_A_HEAD = ("if", "while", "for", "switch", "synchronized", "try", "catch")
_HANDLERS = ("catch", "finally")


def body_start(code: Code, keyword: int) -> int:
    """Just past a statement's keyword, and past the parentheses after it if there are any."""
    has_head = code.tokens[keyword] in _WITH_A_HEAD and code.tokens[keyword + 1] == "("
    return min(code.closer[keyword + 1] + 1 if has_head else keyword + 1, code.end)


def last_token(code: Code, start: int) -> int:
    """The last position of the statement at `start`, with its `else`, `catch` and `finally` clauses."""
    tokens = code.tokens
    while True:
        first = tokens[start]
        if first == "{":
            return code.closer[start]
        if first not in (*_WITH_A_HEAD, "do", "else", "finally"):
            return last_token(code, start + 2) if _is_label(code, start) else code.next_of((";",), start)
        end = last_token(code, body_start(code, start))
        clauses = {"if": ("else",), "do": ("while",), "try": _HANDLERS, "catch": _HANDLERS}.get(first, ())
        if tokens[end + 1] not in clauses:
            return end
        start = end + 1 + (first == "if")


def completes_normally(code: Code, start: int) -> bool:
    """Whether the code after the statement at `start` can be reached through it (JLS 14.22)."""
    tokens, first = code.tokens, code.tokens[start]
    if first == "{":
        last = at = start + 1
        while at < code.closer[start]:
            last, at = at, last_token(code, at) + 1
        return last >= code.closer[start] or completes_normally(code, last)
    if first not in ("if", "else", "try", "catch", "finally", "synchronized"):
        is_endless = tokens[start : start + 4] in (["while", "(", "true", ")"], ["for", "(", ";", ";"])
        return has_break(code, start) if is_endless else first not in JUMPS
    body = body_start(code, start)
    completes, clause = completes_normally(code, body), last_token(code, body) + 1
    if first == "if":
        return completes or tokens[clause] != "else" or completes_normally(code, clause)
    if first in ("try", "catch") and tokens[clause] in _HANDLERS:
        handled = completes_normally(code, clause)
        return completes and handled if tokens[clause] == "finally" else completes or handled
    return completes


def has_break(code: Code, loop: int) -> bool:
    return "break" in code.tokens[loop : last_token(code, loop)]


def _is_label(code: Code, at: int) -> bool:
    return code.tokens[at + 1] == ":" and code.tokens[at] != "default"
