"""Answers the few questions that take a pass over all of a project's outlines, once for each index."""

from collections.abc import Collection, Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Module, Outline, TypeDeclaration
from foretype_models.languages.java.types.index import TypeIndex


class ProjectScan:
    def __init__(self, outlines: Mapping[str, Outline]) -> None:
        self._outlines = dict(sorted(outlines.items()))
        self._uses: dict[str, dict[str, list[str]]] = {}
        self._imported: dict[str, frozenset[str]] = {}

    @cached_property
    def modules(self) -> dict[str, Module]:
        return {it.module.name: it.module for it in self._outlines.values() if it.module}

    @cached_property
    def packages(self) -> frozenset[str]:
        return frozenset(it.package for it in self._outlines.values())

    @cached_property
    def private_types(self) -> frozenset[str]:
        """Simple names."""
        types = (each for it in self._outlines.values() for each in it.types)
        return frozenset(simple_name(each.qualified_name) for each in types if each.access == "private")

    @cached_property
    def member_names(self) -> frozenset[str]:
        types = (each for it in self._outlines.values() for each in it.types)
        return frozenset(member.name for each in types for member in each.members)

    @cached_property
    def subtypes(self) -> dict[str, list[TypeDeclaration]]:
        """The direct subtypes of whatever goes by a simple name."""
        found: dict[str, list[TypeDeclaration]] = {}
        for declared in (each for it in self._outlines.values() for each in it.types):
            for supertype in declared.supertypes:
                found.setdefault(simple_name(supertype.name), []).append(declared)
        return found

    def methods_taking(self, simple_names: Collection[str]) -> set[str]:
        """The names of the methods and constructors with a parameter of one of these types."""
        return {
            member.name
            for outline in self._outlines.values()
            for declared in outline.types
            for member in (*declared.members, *declared.constructors)
            if any(simple_name(it.type.name) in simple_names for it in member.parameters)
        }

    def imported_under(self, prefix: str) -> frozenset[str]:
        """The names that follow `prefix`, such as "org.junit.", in the project's imports."""
        if prefix not in self._imported:
            rests = (name[len(prefix) :] for name in self._import_names if name.startswith(prefix))
            self._imported[prefix] = frozenset(rest.partition(".")[0] for rest in rests)
        return self._imported[prefix]

    def uses_on(self, receiver: str) -> dict[str, list[str]]:
        """The members used on a receiver of `member_uses`, each with the keys of the files that do."""
        if receiver not in self._uses:
            found: dict[str, list[str]] = {}
            for key, outline in self._outlines.items():
                for member in outline.uses.get(receiver, ()):
                    found.setdefault(member, []).append(key)
            self._uses[receiver] = found
        return self._uses[receiver]

    def outline_of(self, key: str) -> Outline:
        return self._outlines[key]

    @cached_property
    def _import_names(self) -> frozenset[str]:
        return frozenset(
            each.name for it in self._outlines.values() for each in it.imports if not each.module
        )


_SCANS: WeakKeyDictionary[TypeIndex, ProjectScan] = WeakKeyDictionary()


def scan_of(index: TypeIndex) -> ProjectScan:
    if index not in _SCANS:
        _SCANS[index] = ProjectScan(index.outlines)
    return _SCANS[index]
