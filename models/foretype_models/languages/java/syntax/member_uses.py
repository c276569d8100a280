"""Finds the members that a file uses on each type, as far as its own declarations say what the type is.

They stay on offer even where the type's declaration on the disk lacks them, as an older JDK's does.
"""

import sys
from collections.abc import Iterator

from foretype_models.languages.java.syntax.naming import is_lambda_parameter
from foretype_models.text.brackets import positions_of
from foretype_models.text.tokens import START, is_name
from foretype_models.text.typed_tokens import DeclaredType, TypedTokens
from foretype_models.text.written_types import ARRAY, type_ending_at

_LONGEST_PARAMETERS = 12  # tokens of a lambda's


def static_receiver(type_name: str) -> str:
    return f"{type_name}.class"


def call_receiver(method: str) -> str:
    return f"{method}()"


def member_uses(text: TypedTokens) -> dict[str, tuple[str, ...]]:
    """Member names by receiver: a type's simple name, a `static_receiver` or a `call_receiver`."""
    tokens, uses = [*text.tokens, START, START, START, START], dict[str, set[str]]()
    body = next(positions_of("{", tokens), None)
    # A field may be declared below its use.
    fields = {
        tokens[it.at]: it
        for it in filter(None, text.declarations)
        if it.scope == body and tokens[it.at + 1] != "("
    }
    for dot in positions_of(".", tokens):
        receiver = _receiver(tokens, dot) if is_name(tokens[dot + 1]) else ""
        if receiver[:1].islower() and not receiver.endswith(")"):
            variable = text.variable_at(dot - 1) or fields.get(receiver)
            receiver = _class_of(variable.type, tokens[variable.at + 1]) if variable else ""
        uses.setdefault(receiver, set()).add(tokens[dot + 1])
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
    if written := type_ending_at(tokens, at):
        return _class_of(written[:2], tokens[at + 1])
    return "" if is_lambda_parameter(tokens[at], tokens[at + 1 : at + _LONGEST_PARAMETERS]) else None


def _class_of(declared: DeclaredType, after_name: str) -> str:
    """Empty for an array, a primitive, or a type that is not written."""
    is_class = declared[0][0].isupper() and ARRAY not in (declared[1], after_name)
    return declared[0] if is_class else ""
