"""Draws random changes of a project's declarations, each one that a person could finish."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from benchmarks.refactorings.bindings import Compilation, Name

_RENAMED = {
    "local": ("LOCAL_VARIABLE", "EXCEPTION_PARAMETER", "RESOURCE_VARIABLE", "BINDING_VARIABLE"),
    "parameter": ("PARAMETER",),
    "field": ("FIELD",),
    "constant": ("ENUM_CONSTANT",),
    "type": ("CLASS", "INTERFACE", "ENUM", "RECORD", "ANNOTATION_TYPE"),
    "method": ("METHOD",),
    "overload": ("METHOD",),
    "overridden": ("METHOD",),
}
_VARIABLES = (*_RENAMED["local"], "PARAMETER")
KINDS = (*_RENAMED, "taken name", "add", "remove", "swap")


class Change(NamedTuple):
    """The user's edit: `text` replaces [start:end] of the declaration's file."""

    kind: str
    declaration: Name
    family: frozenset[str]  # the targets that must change together: it and its overrides
    start: int
    end: int
    text: str
    order: tuple[int | None, ...] | None = None  # of a new signature: each parameter's old index


class Changes:
    def __init__(self, project: Compilation, seed: int) -> None:
        self._project, self._random = project, random.Random(seed)
        self._names = defaultdict[str, list[Name]](list)  # by target
        for name in (it for names in project.names.values() for it in names):
            self._names[name.target].append(name)

    def __iter__(self) -> Iterator[Change]:
        """Takes the kinds in turn, until none has a declaration left."""
        declared = [it for names in self._names.values() for it in names if it.role == "declaration"]
        pools = {kind: iter(self._random.sample(declared, len(declared))) for kind in KINDS}
        for kind in cycle(KINDS):
            if change := next(filter(None, (self._change(kind, it) for it in pools.get(kind, ()))), None):
                yield change
            elif pools.pop(kind, None) and not pools:
                return

    def _change(self, kind: str, name: Name) -> Change | None:
        is_signature = kind in ("add", "remove", "swap")
        kinds = ("METHOD", "CONSTRUCTOR") if is_signature else _RENAMED.get(kind, (*_VARIABLES, "FIELD"))
        if name.kind not in kinds or not (family := self._family(name)):
            return None
        if sum(len(self._names[it]) for it in family) < 2:
            return None
        if is_signature:
            return self._signature(kind, name, family)
        if (kind == "overload" and not self._overloads(name)) or (kind == "overridden" and len(family) == 1):
            return None
        ending = "_ANEW" if name.spelling.isupper() else "Anew"
        new = self._taken_name(name) if kind == "taken name" else name.spelling + ending
        return Change(kind, name, family, name.start, name.start + len(name.spelling), new) if new else None

    def _family(self, name: Name) -> frozenset[str]:
        """Empty if one of them overrides a method that would not change."""
        pairs = self._project.overrides if name.kind == "METHOD" else set()
        family = frozenset((name.target, *(lower for lower, upper in pairs if upper == name.target)))
        return family if all(upper in family for lower, upper in pairs if lower in family) else frozenset()

    def _overloads(self, name: Name) -> list[Name]:
        namesakes = (it for it in self._project.names[name.file] if it.spelling == name.spelling)
        return [it for it in namesakes if it.role == "declaration" and it.kind == name.kind and it != name]

    def _taken_name(self, name: Name) -> str:
        """For a variable a field's name that is used near it, and for a field a variable's."""
        names, is_field = self._project.names[name.file], name.kind == "FIELD"
        uses = [it.start for it in self._names[name.target] if it.file == name.file]
        near = [it for it in names if any(abs(it.start - at) < 100 for at in uses)]
        fields = {it.spelling for it in names if it.kind == "FIELD" and it.role == "declaration"}
        if is_field:
            free = {it.spelling for it in near if it.kind in _VARIABLES} - fields
        else:
            around = (it for it in names if min(uses) - 500 < it.start < max(uses) + 500)
            variables = {it.spelling for it in around if it.kind in _VARIABLES}
            free = ({it.spelling for it in near if it.kind == "FIELD"} & fields) - variables
        return self._random.choice(sorted(free)) if free else ""

    def _signature(self, kind: str, name: Name, family: frozenset[str]) -> Change | None:
        text, spans = self._project.texts[name.file], name.arguments or ()
        written = [text[start:end] for start, end in spans]
        order: list[int | None] = list(range(len(spans)))
        fixed = len(spans) - any("..." in it for it in written)
        if any(end < 0 for _, end in spans) or fixed < {"add": 0, "remove": 1, "swap": 2}[kind]:
            return None
        if kind == "add":
            order.insert(self._random.randint(0, fixed), None)
        elif kind == "swap":
            at = self._random.randrange(fixed - 1)
            order[at : at + 2] = at + 1, at
        elif unused := [it for it in range(fixed) if not self._is_used(family, it)]:
            order.remove(self._random.choice(unused))
        else:
            return None
        added = self._random.choice(("int", "boolean", "String")) + " anew"
        parameters = [added if it is None else written[it] for it in order]
        if _types(parameters) in (_types(self._parameters(it)) for it in self._overloads(name)):
            return None
        start, end = (spans[0][0], spans[-1][1]) if spans else (text.find("(", name.start) + 1,) * 2
        is_method = text[name.start + len(name.spelling)] == "("
        return (
            Change(kind, name, family, start, end, ", ".join(parameters), tuple(order)) if is_method else None
        )

    def _parameters(self, method: Name) -> list[str]:
        return [self._project.texts[method.file][start:end] for start, end in method.arguments or ()]

    def _is_used(self, family: frozenset[str], index: int) -> bool:
        """Whether a body uses this parameter."""
        for method in (it for target in family for it in self._names[target] if it.role == "declaration"):
            start, end = (method.arguments or ())[index]
            inside = (it for it in self._project.names[method.file] if start <= it.start < end)
            if any(it.kind == "PARAMETER" and len(self._names[it.target]) > 1 for it in inside):
                return True
        return False


def _types(parameters: list[str]) -> list[str]:
    return [it.rsplit(None, 1)[0].removeprefix("final ").partition("<")[0] for it in parameters]
