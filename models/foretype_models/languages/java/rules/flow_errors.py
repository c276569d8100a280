"""Finds the jumps that lead nowhere: a `break` outside a loop, an unhandled exception, a missing `return`."""

from collections.abc import Iterator

from foretype_models.languages.java.rules.thrown import thrown_at
from foretype_models.languages.java.rules.type_kinds import THROWABLE
from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.statements import completes_normally
from foretype_models.languages.java.types.assignability import any_of, is_assignable
from foretype_models.languages.java.types.expectations import TypeInference

_UNCHECKED = (TypeRef("java.lang.RuntimeException"), TypeRef("java.lang.Error"))
_TARGETS = {"continue": ("for", "while", "do"), "break": ("for", "while", "do", "switch")}


def flow_errors(inference: TypeInference, first: int, end: int, is_begun: bool) -> Iterator[int]:
    """Those in a range of new tokens. What the user has begun may throw: they may yet handle it."""
    code, blocks = inference.code, inference.blocks
    for at in range(first, end):
        token, start = code.tokens[at], at - (code.tokens[at] == "(")
        if token in _TARGETS and code.tokens[at + 1] == ";":
            yield from [at] if _heads_around(blocks, at).isdisjoint(_TARGETS[token]) else ()
        elif token == "{" and code.closer[at] < end and _lacks_return(blocks, at):
            yield code.closer[at]
        elif start >= first + is_begun and _is_unhandled(inference, at):
            yield start


def _heads_around(blocks: Blocks, at: int) -> set[str]:
    """The tokens that lead to a position in the statements around it, within its method or lambda."""
    code, function = blocks.code, blocks.function_around(at) or 0
    holders = (it for it in (at, *blocks.around(at)) if it > function)
    return {
        code.tokens[each]
        for it in holders
        for each in code.level(max(code.statement_start(it), function), it)
    }


def _lacks_return(blocks: Blocks, brace: int) -> bool:
    code, header = blocks.code, blocks.header(brace) if blocks.role(brace) == "method" else None
    if not header or not header.result or header.result.name == "void":
        return False
    is_plain = {"switch", "do", ":"}.isdisjoint(code.tokens[brace : code.closer[brace]])
    return is_plain and completes_normally(code, brace)


def _is_unhandled(inference: TypeInference, at: int) -> bool:
    """Any `try` handles it, since its clauses may be out of sight."""
    thrown = thrown_at(inference, at)
    is_sure = thrown and (inference.code.tokens[at] == "throw" or inference.method_called(at))
    allowed = _declared(inference, at) if is_sure else None
    if allowed is None or "try" in _heads_around(inference.blocks, at) or _is_rethrown(inference, at):
        return False
    return any(
        any_of(is_assignable(inference.resolver, each, it) for it in (*_UNCHECKED, *allowed)) is False
        for each in thrown
        if is_assignable(inference.resolver, each, TypeRef(THROWABLE))
    )


def _is_rethrown(inference: TypeInference, at: int) -> bool:
    """A caught exception is only what the `try` block can throw (JLS 11.2.2)."""
    code = inference.code
    variable = inference.environment.variable(code.tokens[at + 1], at) if code.tokens[at] == "throw" else None
    return variable is not None and code.tokens[code.parent[variable.at] - 1] == "catch"


def _declared(inference: TypeInference, at: int) -> list[TypeRef] | None:
    """What the method or lambda around a position may throw. None if that is unknown."""
    code, members, function = inference.code, inference.members, inference.blocks.function_around(at)
    if function is not None and code.tokens[function] == "->":
        target = inference.expected_at(code.opener.get(function - 1, function - 1))
        named = (each for it in target.types for each in members.table(it.name).values())
        methods = [it.symbol for each in named for it in each if it.symbol.abstract]
        return [] if target.exact and methods and not any(it.throws for it in methods) else None
    if function is None or not (header := inference.blocks.header(function)):
        return None
    ends = [it for it in code.level(code.closer[header.parameters] + 1, function) if code.tokens[it] == ","]
    written = filter(None, map(code.type_before, (*ends, function)))
    return [inference.environment.qualify(it[0], function) for it in written]
