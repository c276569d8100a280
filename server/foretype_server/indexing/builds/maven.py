"""Reads a pom's dependencies, with its parents, properties and imported BOMs applied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from foretype_server.indexing.builds.coordinates import Dependency, Module
from foretype_server.indexing.builds.files import read_xml
from foretype_server.indexing.builds.placeholders import expand
from foretype_server.indexing.builds.repositories import Repositories

_MAX_ANCESTORS = 16
_MAX_BOM_DEPTH = 8


@dataclass(frozen=True, slots=True)
class Build:
    dependencies: list[Dependency] = field(default_factory=list)
    managed: dict[Module, Dependency] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Pom:
    """As written, with its placeholders."""

    own: Dependency
    parent: Dependency | None
    properties: dict[str, str]
    dependencies: list[Dependency]
    managed: list[Dependency]


class Poms:
    def __init__(self, workspace_poms: Sequence[Path], repositories: Repositories) -> None:
        self._repositories = repositories
        self._poms: dict[Path, _Pom | None] = {}
        self._builds: dict[Path, Build] = {}
        self.workspace = {pom.own.module: path for path in workspace_poms if (pom := self._read(path))}

    def build_of(self, dependency: Dependency, depth: int = 0) -> Build:
        path = self._locate(dependency)
        return self.build_at(path, depth) if path and depth <= _MAX_BOM_DEPTH else Build()

    def build_at(self, path: Path, depth: int = 0) -> Build:
        if path not in self._builds:
            self._builds[path] = Build()  # what BOMs that import each other see
            self._builds[path] = self._apply(self._lineage(path), depth)
        return self._builds[path]

    def _apply(self, lineage: list[_Pom], depth: int) -> Build:
        properties = {name: value for pom in reversed(lineage) for name, value in pom.properties.items()}

        def expanded(dependencies: Iterable[Dependency]) -> list[Dependency]:
            return [
                Dependency(
                    expand(it.group, properties.get),
                    expand(it.artifact, properties.get),
                    expand(it.version, properties.get),
                    expand(it.classifier, properties.get),
                    expand(it.scope, properties.get),
                    it.optional,
                    it.exclusions,
                )
                for it in dependencies
            ]

        # The nearest pom wins, and any of them wins over a BOM.
        entries = expanded(it for pom in lineage for it in pom.managed)
        managed = {it.module: it for it in reversed(entries) if it.scope != "import"}
        for bom in entries:
            if bom.scope == "import":
                managed = self.build_of(bom, depth + 1).managed | managed
        declared = expanded(it for pom in lineage for it in pom.dependencies)
        return Build([_with_defaults(it, managed.get(it.module, it)) for it in declared], managed)

    def _lineage(self, path: Path | None) -> list[_Pom]:
        lineage: list[_Pom] = []
        while path and len(lineage) < _MAX_ANCESTORS and (pom := self._read(path)):
            lineage.append(pom)
            path = self._locate(pom.parent) if pom.parent else None
        return lineage

    def _locate(self, dependency: Dependency) -> Path | None:
        return self.workspace.get(dependency.module) or self._repositories.pom(dependency)

    def _read(self, path: Path) -> _Pom | None:
        if path not in self._poms:
            project = read_xml(path)
            self._poms[path] = None if project is None else _parse(project)
        return self._poms[path]


def _with_defaults(dependency: Dependency, managed: Dependency) -> Dependency:
    return dependency._replace(
        version=dependency.version or managed.version,
        scope=dependency.scope or managed.scope,
        exclusions=dependency.exclusions | managed.exclusions,
    )


def _parse(project: Element) -> _Pom:
    own = _dependency(project)
    parent = next(map(_dependency, project.iterfind("parent")), None)
    properties = {it.tag: (it.text or "").strip() for it in project.iterfind("properties/*")}
    if parent:
        own = own._replace(group=own.group or parent.group, version=own.version or parent.version)
    for prefix, it in (("project", own), ("pom", own), ("project.parent", parent or own)):
        properties |= {f"{prefix}.groupId": it.group, f"{prefix}.artifactId": it.artifact}
        properties[f"{prefix}.version"] = it.version
    by_default = "profiles/profile/activation[activeByDefault='true']/../dependencies/dependency"
    dependencies = [*project.iterfind("dependencies/dependency"), *project.iterfind(by_default)]
    managed = project.iterfind("dependencyManagement/dependencies/dependency")
    return _Pom(
        own, parent, properties, list(map(_dependency, dependencies)), list(map(_dependency, managed))
    )


def _dependency(element: Element) -> Dependency:
    def text(tag: str) -> str:
        return element.findtext(tag, "").strip()

    return Dependency(
        text("groupId"),
        text("artifactId"),
        text("version").removeprefix("[").removesuffix("]"),  # `[1.2]` asks for exactly 1.2
        "tests" if text("type") == "test-jar" else text("classifier"),
        text("scope"),
        text("optional") == "true",
        frozenset(
            (it.findtext("groupId", "").strip(), it.findtext("artifactId", "").strip())
            for it in element.iterfind("exclusions/exclusion")
        ),
    )
