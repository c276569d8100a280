"""Finds members that the project uses on a type although no declaration on the disk has them."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.languages.java.syntax.member_uses import (
    call_receiver,
    called_on_variable,
    static_receiver,
)
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.expressions import Value
from foretype_models.languages.java.types.members import Visible
from foretype_models.languages.java.types.project_scan import scan_of
from foretype_models.languages.java.types.resolver import OBJECT, Resolver
from foretype_models.text.tokens import is_name


def used_members(inference: TypeInference, receiver: Value, file: list[str]) -> dict[str, Visible]:
    """Those for the receiver left of the last dot. `file` has the open file's tokens."""
    declared = inference.members.table(receiver.type.name)
    used = {*_in_project(inference, receiver), *_in_open_file(inference, receiver, file)}
    return {
        name: Visible((Symbol(name, "field" if name[0].isupper() else "method"),), "own")
        for name in sorted(used - declared.keys())
    }


def _in_project(inference: TypeInference, receiver: Value) -> Iterator[str]:
    resolver, code = inference.resolver, inference.code
    scan, declared = scan_of(resolver.index), inference.members.table(receiver.type.name)
    for owner in resolver.hierarchy(receiver.type.name).types.keys() - {OBJECT.name}:
        written = static_receiver(simple_name(owner)) if receiver.form == "type" else simple_name(owner)
        uses = scan.uses_on(written)
        for member in uses.keys() - declared.keys():
            if any(key != resolver.key and _means(resolver, key, owner) for key in uses[member]):
                yield member
    dot = code.end - 1
    if code.tokens[dot - 2 : dot] == ["(", ")"] and not resolver.in_project(receiver.type.name):
        # The same call elsewhere is taken to have the same type, unless its result is generic.
        # A member that the project declares points to a namesake of the call instead.
        callee = inference.callee(dot - 2)
        if callee and inference.members.type_of(callee.overloads[0]).name == receiver.type.name:
            uses = scan.uses_on(call_receiver(code.tokens[dot - 3]))
            for member in uses.keys() - declared.keys():
                if uses[member] != [resolver.key] and member not in scan.member_names:
                    yield member


def _means(resolver: Resolver, key: str, qualified: str) -> bool:
    """Whether a type's simple name means that type in another file."""
    types, simple = scan_of(resolver.index).outline_of(key).types, simple_name(qualified)
    return any(resolver.type_named(simple, each) == qualified for each in types[:1])


def _in_open_file(inference: TypeInference, receiver: Value, file: list[str]) -> Iterator[str]:
    name = inference.code.tokens[inference.code.end - 2]
    if is_name(name) and receiver.form == "value":
        yield from called_on_variable(file, name, simple_name(receiver.type.name))
