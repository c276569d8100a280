"""Asks javac whether a name resolves, and can be reached, at a place.

The author's code after the name would not fit another name. So the name is tried as a variable, as a type and
as a method with any arguments, and it passes if one of these does.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from benchmarks.javac.compiler import Compiler, Diagnostic, Place

_ANY = "java.util.Objects.requireNonNull(null)"  # an argument that fits every parameter
_CALLS = [f"({', '.join([_ANY] * count)})" for count in range(10)]
_UNDECLARED = "zqUndeclared"
_PACKAGE = re.compile(r"^package [\w. ]+;|\A(?!(?s:.*)^package )", re.MULTILINE)
_FIRST_OVERLOAD = re.compile(r"both method [^(]*\(([^)]*)\)")
# The beginnings of javac's codes. Any other error, such as a mismatch of types, leaves a name valid.
_FAULTS = (
    "abstract.cant.be.accessed",
    "annotation.value.must.be.name.value",
    "cant.access",
    "cant.apply.symbol",
    "cant.deref",
    "cant.ref.before",
    "cant.resolve",
    "doesnt.exist",
    "enum.label",
    "illegal.forward.ref",
    "illegal.self.ref",
    "illegal.static.intf",
    "non-static.cant.be.ref",
    "not.def.",
    "package.not.visible",
    "ref.ambiguous",
    "report.access",
)
_STATIC_FAULTS = ("cant.ref.before", "illegal.static.intf", "non-static.cant.be.ref")
# By the kind of slot: the text before the probes, before each, and after them.
_WRAPPERS = {
    "expression": ('java.util.Objects.requireNonNull(""', " + ", ")"),
    "statement": ('java.util.Objects.requireNonNull(""', " + ", ");"),
}
# In the other slots each form of each name is compiled alone.
_FORMS_ALONE = {
    "name": [""],
    "reference": [""],
    "constant": ["", ".class"],
    "argument": ["", ".class", " = 0"],
}


class Verdict(NamedTuple):
    fault: str | None  # javac's code
    imports_compile: bool


def judge(
    compiler: Compiler, place: Place, names: Iterable[str], imports: Sequence[str], removed: str
) -> dict[str, Verdict] | None:
    """A verdict on each name, once the statement `removed` is taken out and `imports` are added.

    None if javac accepts even an undeclared name there, as it does after an error elsewhere.
    """
    if place.slot in _FORMS_ALONE:
        return {name: _judge_alone(compiler, place, name, imports, removed) for name in names}
    forms = ["", *[".class"] * place.takes_types, *_CALLS]
    tried = dict.fromkeys([_UNDECLARED, *names], forms)
    faults, imports_compile = _compile(compiler, place, tried, imports, removed)
    # Arguments that fit everything make overloads ambiguous, which hides a static context.
    calls = {name: exact for name, found in faults.items() if (exact := _exact_calls(found))}
    for name, found in _compile(compiler, place, calls, imports, removed)[0].items() if calls else ():
        faults[name] = found if all(it.code.startswith(_STATIC_FAULTS) for it in found) else []
    verdicts = {
        name: Verdict(_fault_of(place, name, found), imports_compile) for name, found in faults.items()
    }
    return verdicts if verdicts.pop(_UNDECLARED).fault else None


def _judge_alone(
    compiler: Compiler, place: Place, name: str, imports: Sequence[str], removed: str
) -> Verdict:
    found: list[Diagnostic] = []
    for form in _FORMS_ALONE[place.slot]:
        faults, imports_compile = _compile(compiler, place, {name: [form]}, imports, removed)
        if not faults[name]:
            return Verdict(None, imports_compile)
        found += faults[name]
    return Verdict(_fault_of(place, name, found), imports_compile)


def _fault_of(place: Place, name: str, faults: Sequence[Diagnostic]) -> str | None:
    """The most telling of javac's codes. A package is no fault."""
    codes = (
        () if "".join(_qualifier(place).split()) + name in place.file.packages else (it.code for it in faults)
    )
    return min(codes, key=lambda it: (it.startswith(("cant.resolve", "doesnt")), "apply" in it), default=None)


def _compile(
    compiler: Compiler, place: Place, forms: Mapping[str, Sequence[str]], imports: Sequence[str], removed: str
) -> tuple[dict[str, list[Diagnostic]], bool]:
    """The faults of each name's forms, or none if one form has none; and whether the imports compile."""
    above, below = _around(place)
    above, added = above.replace(removed, "", 1), "".join(imports)
    header_end = next(_PACKAGE.finditer(above)).end()
    opening, plus, closing = _WRAPPERS.get(place.slot, ("", "", ""))
    text, qualifier = above[:header_end] + added + above[header_end:] + opening, _qualifier(place)
    spans: dict[str, list[range]] = {name: [] for name in forms}
    for name in forms:
        for form in forms[name]:
            text += plus + qualifier
            start = text.rfind(".") if qualifier else len(text)  # javac reports a member at its dot
            spans[name].append(range(start, len(text) + len(name)))
            text += name + form
    errors = compiler.errors(place.file, text + closing + below)
    faulty = [it for it in errors if it.code.startswith(_FAULTS)]
    faults = {}
    if place.slot == "reference":  # one that does not fit is reported at the call that it is passed to
        faulty = [it for it in errors if it.offset < len(text) and "method reference" in it.message]
        spans = {name: [range(len(text))] for name in forms}
    varying = [it for it in errors if it.code == "attribute.value.must.be.constant"]
    if varying and not text.endswith(".class"):  # that only shows that a type resolves
        return dict.fromkeys(forms, varying), True
    for name in forms:
        found = [next((it for it in faulty if it.offset in span), None) for span in spans[name]]
        faults[name] = list(filter(None, found)) if all(found) else []
    return faults, all(not 0 <= it.offset - header_end < len(added) for it in errors)


def _exact_calls(faults: Sequence[Diagnostic]) -> list[str]:
    """For each ambiguous call, one with the types of an overload's parameters."""
    calls = []
    for overload in filter(None, (_FIRST_OVERLOAD.search(it.message) for it in faults)):
        parameters = overload[1].replace("...", "[]")
        while "<" in parameters:
            parameters = re.sub(r"<[^<>]*>", "", parameters)
        # A bare capitalised name is a type variable, which means nothing outside its declaration.
        types = [re.sub(r"^[A-Z]\w*(?![\w.])", "Object", it) for it in parameters.split(",") if it]
        calls.append(f"({', '.join(f'({it}) {_ANY}' for it in types)})")
    return calls


def _qualifier(place: Place) -> str:
    return place.file.text[place.qualifier_start : place.start]


def _around(place: Place) -> tuple[str, str]:
    """The text before and after the place's slot. Other methods are emptied, so that it compiles fast."""
    above, below = place.file.text[: place.slot_start], place.file.text[place.slot_end :]
    for start, end in reversed(place.file.bodies):
        if end <= place.slot_start:
            above = above[:start] + "{}" + above[end:]
        elif start >= place.slot_end:
            below = below[: start - place.slot_end] + "{}" + below[end - place.slot_end :]
    return above, below
