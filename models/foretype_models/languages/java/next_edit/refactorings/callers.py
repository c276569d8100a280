"""Finds the places in a file that depend on a method's or a constructor's parameters."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from foretype_models.languages.java.next_edit.refactorings.refactoring import (
    is_or_overrides,
    is_tied_elsewhere,
)
from foretype_models.languages.java.next_edit.source import JavaSource
from foretype_models.languages.java.types.binding import Binding, of_member
from foretype_models.text.tokens import is_name


class Caller(NamedTuple):
    """An `other` is a method reference, an implicit `super()` or a call that may mean another overload."""

    kind: Literal["call", "override", "lambda", "other"]
    first: int  # the position of its name; of a lambda's first token
    last: int  # that of its closing parenthesis, if it has one; of a lambda's arrow


def callers(source: JavaSource, target: Binding) -> Iterator[Caller]:
    """Less the calls that did not fit the old parameters: they were written for the new ones."""
    found = _constructions(source, target) if target.kind == "constructor" else _mentions(source, target)
    return (it for it in found if it.kind != "call" or may_compile(source, it.first + 1))


def may_compile(source: JavaSource, opener: int) -> bool:
    found = source.binder.inference_at(opener)
    return found is None or found[0].is_applicable(opener - found[1]) is not False


def _mentions(source: JavaSource, target: Binding) -> Iterator[Caller]:
    tokens, binder = source.tokens, source.binder
    for at, binding in binder.occurrences(target.name):
        if is_or_overrides(binder, binding, target) if binding else may_mean(source, at, target):
            if tokens[at + 1] == "(":
                is_sure = binding and binding.certain and not is_tied_elsewhere(binder, binding, target)
                yield _with_brackets(source, at + 1, bool(is_sure))
            elif tokens[at - 1] == "::":
                yield Caller("other", at, at)
    if target.symbol and target.symbol.abstract:
        yield from _lambdas(source, target)


def may_mean(source: JavaSource, at: int, method: Binding) -> bool:
    """Whether a call or a reference that the binder cannot place may be of this method."""
    binder = source.binder
    if source.tokens[at - 1] == "::":
        receiver = binder.type_before(at - 1)
        return receiver is not None and method.owner in binder.resolver.hierarchy(receiver.type.name).types
    found = binder.inference_at(at) if source.tokens[at + 1] == "(" else None
    callee = found and found[0].callee(at + 1 - found[1])
    overloads = (of_member(binder.members, it) for it in callee.overloads) if callee else ()
    return any(is_or_overrides(binder, it, method) for it in overloads)


def _constructions(source: JavaSource, target: Binding) -> Iterator[Caller]:
    tokens, binder = source.tokens, source.binder
    owner = binder.resolver.find(target.owner)
    has_constants = owner is not None and owner.kind == "enum"
    for opener in source.positions_of("("):
        before = tokens[opener - 1]
        if before in (target.name, ">", "this", "super") or (has_constants and is_name(before)):
            called = binder.called(opener)
            if called == target or (not called and may_mean(source, opener - 1, target)):
                yield _with_brackets(source, opener, bool(called and called.certain))
    for at, named in binder.occurrences(target.name):
        is_reference = source.spellings(at + 1, at + 3) == ("::", "new")
        is_implicit = tokens[at - 1] == "extends" and not target.parameters and _lacks_super(source, at)
        if (is_reference or is_implicit) and named and named.qualified_name == target.owner:
            yield Caller("other", at, at)


def _with_brackets(source: JavaSource, opener: int, is_sure: bool) -> Caller:
    last = min(source.code.closer[opener], len(source) - 1)
    if not is_sure:
        return Caller("other", opener - 1, last)
    return Caller("override" if source.blocks.role(opener) == "parameters" else "call", opener - 1, last)


def _lacks_super(source: JavaSource, at: int) -> bool:
    """Whether the class in whose header a position is has no `super(`."""
    body = source.code.next_of(("{",), at)
    inside = range(body, source.code.closer.get(body, body))
    return bool(inside) and all(source.spellings(it, it + 2) != ("super", "(") for it in inside)


def _lambdas(source: JavaSource, target: Binding) -> Iterator[Caller]:
    """The lambdas and method references that implement an interface's method."""
    code = source.code
    for mark in (*source.positions_of("->"), *source.positions_of("::")):
        is_lambda = source.tokens[mark] == "->"
        first = code.opener.get(mark - 1, mark - 1) if is_lambda else code.chain_start(mark)
        interfaces = set() if source.blocks.is_case_label(first) else interfaces_at(source, first)
        verdicts = [_has_abstract(source, it, target) for it in interfaces]
        if any(verdicts):
            yield Caller("lambda" if is_lambda and all(verdicts) else "other", first, mark)


def interfaces_at(source: JavaSource, first: int) -> set[str]:
    """The types that a lambda or a method reference may have. All of a call's arguments narrow them."""
    if not (found := source.binder.inference_at(first)):
        return set()
    inference, at = found[0], first - found[1]
    names, opener = {it.name for it in inference.expected_at(at).types}, inference.code.parent[at]
    if len(names) > 1 and inference.blocks.role(opener) == "call" and (callee := inference.callee(opener)):
        order = sum(end < at for _, end in inference.code.items(opener))
        methods = (it for it in (*callee.overloads, *callee.rivals) if it.symbol.parameters)
        declared = {inference.declared_parameter(it, order).name for it in methods}
        return declared if declared <= names else names
    return names


def _has_abstract(source: JavaSource, interface: str, method: Binding) -> bool:
    members = source.binder.members
    named = (it for it in members.table(interface).get(method.name, ()) if it.symbol.abstract)
    return any(is_or_overrides(source.binder, of_member(members, it), method) for it in named)
