"""Finds the exceptions that a `try` block throws and that no `catch` has taken yet."""

from collections.abc import Iterator

from foretype_models.java.types.expectations import TypeInference


def uncaught(inference: TypeInference, catch: int) -> list[str]:
    """Their qualified names, in the order of the code. `catch` is the position of that keyword."""
    code = inference.code
    start = catch
    while code.tokens[start] == "catch" and start - 1 in code.opener:
        start = code.opener[start - 1]
        start = code.opener.get(start - 1, start) - 1
    return list(dict.fromkeys(_escaping(inference, start, catch))) if code.tokens[start] == "try" else []


def _escaping(inference: TypeInference, start: int, end: int) -> Iterator[str]:
    """What the `try` statement at `start` lets through, counting its clauses before `end`."""
    code, resolver = inference.code, inference.resolver
    has_resources = code.tokens[start + 1] == "("
    body = code.closer[start + 1] + 1 if has_resources else start + 1
    at = code.closer.get(body, end) + 1
    thrown = list(_thrown(inference, start + 1, min(at, end)))
    for variable in inference.environment.variables if has_resources else ():
        if code.parent[variable.at] == start + 1 and (value := inference.of_variable(variable)):
            for close in inference.members.table(value.type.name).get("close", ())[:1]:
                thrown += [inference.members.qualify(each, close).name for each in close.symbol.throws]
    caught = set()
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
    return (
        name
        for name in thrown
        if "." in name or resolver.find(name)
        if caught.isdisjoint(resolver.hierarchy(name).types)
    )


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
        elif token == "throw" and (value := inference.between(at + 1, code.next_of((";",), at))):
            yield value.type.name
        elif token == "(" and blocks.role(at) == "call" and (callee := inference.callee(at)):
            method = callee.overloads[0]
            yield from (inference.members.qualify(each, method).name for each in method.symbol.throws)
        at += 1
