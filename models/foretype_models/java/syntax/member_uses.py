"""Finds the members that a file uses on each type, as far as its own declarations say what the type is.

They stay on offer even where the type's declaration on the disk lacks them, as an older JDK's does.
"""

import sys
from collections.abc import Iterator

from foretype_models.java.syntax.code import PRIMITIVES, positions_of
from foretype_models.text.lexer import START, is_name

_LONGEST_ARGUMENTS = 60  # tokens between `<` and `>`


def static_receiver(type_name: str) -> str:
    return f"{type_name}.class"


def call_receiver(method: str) -> str:
    return f"{method}()"


def member_uses(tokens: list[str]) -> dict[str, tuple[str, ...]]:
    """Member names by receiver: a type's simple name, a `static_receiver` or a `call_receiver`."""
    tokens = padded(tokens, [])
    uses: dict[str, set[str]] = {}
    scopes: list[dict[str, str]] = [{}]  # each variable's type, or "" if that is not written
    coming: dict[str, str] = {}  # parameters, in scope until the next block or statement ends
    fields: dict[str, str] = {}
    unresolved: list[tuple[str, str]] = []  # a field may be declared below its use
    parentheses = 0
    for at, token in enumerate(tokens):
        if is_name(token):
            before = tokens[at - 1]
            if before != ".":
                if tokens[at + 1] != "(" and (written := declared_type(tokens, at)) is not None:
                    (coming if parentheses else scopes[-1])[token] = written
                    if len(scopes) == 2 and not parentheses:
                        fields[token] = written
            elif receiver := _receiver(tokens, at - 1):
                if receiver[0].islower() and not receiver.endswith(")"):
                    known = () if tokens[at - 3] == "." else (coming, *reversed(scopes[-100:]))
                    if (written := next((it[receiver] for it in known if receiver in it), None)) is None:
                        unresolved.append((receiver, token))
                    receiver = written or ""
                uses.setdefault(receiver, set()).add(token)
        elif token in "()":
            parentheses = max(0, parentheses + (1 if token == "(" else -1))
        elif token == "{":
            scopes.append(coming)
            coming, parentheses = {}, 0
        elif token == "}" and len(scopes) > 1:
            scopes.pop()
        elif token == ";" and not parentheses:
            coming = {}
    for name, member in unresolved:
        uses.setdefault(fields.get(name, ""), set()).add(member)
    return {sys.intern(name): tuple(sorted(used)) for name, used in sorted(uses.items()) if name}


def called_on_variable(tokens: list[str], variable: str, type_name: str) -> Iterator[str]:
    """The methods called on a variable where its latest declaration has this type. `tokens` are `padded`."""
    latest = None
    for at in positions_of(variable, tokens):
        if (written := declared_type(tokens, at)) is not None:
            latest = written
        elif latest == type_name and tokens[at + 1 : at + 4 : 2] == [".", "("] and is_name(tokens[at + 2]):
            yield from [tokens[at + 2]] if tokens[at - 1] != "." else ()


def padded(above: list[str], below: list[str]) -> list[str]:
    """A file's tokens, with START around them and in place of the word between them."""
    return [START, START, START, *above, START, *below, START, START, START]


def _receiver(tokens: list[str], dot: int) -> str:
    """What is left of a dot: a variable's name, a type's `static_receiver`, or a `call_receiver`."""
    last = tokens[dot - 1]
    if last == ")":
        is_call = tokens[dot - 2] == "(" and is_name(tokens[dot - 3])
        return call_receiver(tokens[dot - 3]) if is_call else ""
    if not is_name(last) or (tokens[dot - 2] == "." and tokens[dot - 3] != "this"):
        return ""
    return static_receiver(last) if last[0].isupper() else last


def declared_type(tokens: list[str], at: int) -> str | None:
    """The simple name of the type with which a name is declared, "" for none, or None if it is a use."""
    before, after = tokens[at - 1], tokens[at + 1]
    if after == "->" or (after in ",)" and before in "(," and "->" in tokens[at + 2 : at + 5]):
        return before if before[0].isupper() else ""
    if before in ("]", "...", "var") or before in PRIMITIVES:
        return ""
    if before == ">":
        depth = 0
        for start in range(at - 1, max(at - _LONGEST_ARGUMENTS, 0), -1):
            depth += (tokens[start] == ">") - (tokens[start] == "<")
            if not depth or tokens[start] in ";{}()":
                before = "" if depth else tokens[start - 1]
                break
    if not before[:1].isupper() or tokens[at - 2] == "@":
        return None
    return "" if after == "[" else before
