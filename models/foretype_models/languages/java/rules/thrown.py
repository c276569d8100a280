"""Finds the exceptions that a `try` block throws and that no `catch` has taken yet."""

from collections.abc import Iterator
from dataclasses import replace

from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.expectations import TypeInference


def uncaught(inference: TypeInference, catch: int) -> list[str]:
    """Their qualified names, in the order of the code. `catch` is the position of that keyword."""
    start = _try_of(inference.code, catch)
    return [] if start is None else list(dict.fromkeys(_escaping(inference, start, catch)))


def already_caught(inference: TypeInference, catch: int) -> set[str]:
    """The types of the earlier clauses, and of this one's earlier alternatives."""
    start = _try_of(inference.code, catch) if inference.code.tokens[catch] == "catch" else None
    return set() if start is None else _caught(inference, _after_block(inference.code, start, catch), catch)


def thrown_at(inference: TypeInference, at: int) -> list[TypeRef]:
    """What the `throw`, or the call whose parenthesis is at a position, throws."""
    code = inference.code
    if code.tokens[at] == "throw" and (value := inference.between(at + 1, code.next_of((";",), at))):
        return [replace(value.type, guessed=not value.exact)]
    return inference.thrown_by(at) if code.tokens[at] == "(" and inference.blocks.role(at) == "call" else []


def _try_of(code: Code, catch: int) -> int | None:
    start = catch
    while code.tokens[start] == "catch" and start - 1 in code.opener:
        start = code.opener[start - 1]
        start = code.opener.get(start - 1, start) - 1
    return start if code.tokens[start] == "try" else None


def _after_block(code: Code, start: int, end: int) -> int:
    body = code.closer[start + 1] + 1 if code.tokens[start + 1] == "(" else start + 1
    return code.closer.get(body, end) + 1


def _escaping(inference: TypeInference, start: int, end: int) -> Iterator[str]:
    """What the `try` statement at `start` lets through, counting its clauses before `end`."""
    code, resolver = inference.code, inference.resolver
    has_resources = code.tokens[start + 1] == "("
    at = _after_block(code, start, end)
    thrown = list(_thrown(inference, start + 1, min(at, end)))
    for variable in inference.environment.variables if has_resources else ():
        if code.parent[variable.at] == start + 1 and (value := inference.of_variable(variable)):
            for close in inference.members.table(value.type.name).get("close", ())[:1]:
                thrown += [inference.members.qualify(each, close).name for each in close.symbol.throws]
    caught = _caught(inference, at, end)
    return (
        name
        for name in thrown
        if "." in name or resolver.find(name)
        if caught.isdisjoint(resolver.hierarchy(name).types)
    )


def _caught(inference: TypeInference, at: int, end: int) -> set[str]:
    """What the clauses take that start from `at` to `end`."""
    code, caught = inference.code, set[str]()
    while at <= end and code.tokens[at] == "catch" and at + 1 in code.closer:
        closer = code.closer[at + 1]
        ends = [
            each
            for each in range(at, closer)
            if code.tokens[each] == "|" or each == closer - 1 < code.end - 1
        ]
        types = filter(None, map(code.type_before, ends))
        caught |= {inference.environment.qualify(written, at).name for written, _ in types}
        at = code.closer.get(closer + 1, end) + 1
    return caught


def _thrown(inference: TypeInference, at: int, end: int) -> Iterator[str]:
    code, blocks = inference.code, inference.blocks
    while at < end:
        token = code.tokens[at]
        if token == "try" and code.tokens[at + 1] in ("(", "{"):
            yield from _escaping(inference, at, end)
            at = code.statement_end(at)
        elif token == "->" and not blocks.is_case_label(at):  # a lambda's body runs elsewhere
            at = max(at, code.next_of((",", ";"), at) - 1)
        elif token == "{" and blocks.role(at) == "type":
            at = code.closer[at]
        else:
            yield from (each.name for each in thrown_at(inference, at))
        at += 1
