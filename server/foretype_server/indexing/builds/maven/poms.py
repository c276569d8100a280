"""Finds the poms of the workspace and of libraries, and applies their parents, BOMs and relocations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from foretype_models.text.token_buffer import shared_prefix
from foretype_server.indexing.builds.coordinates import Dependency, Module
from foretype_server.indexing.builds.disk import Disk
from foretype_server.indexing.builds.maven.model import Model
from foretype_server.indexing.builds.maven.options import MavenOptions
from foretype_server.indexing.builds.maven.pom_file import MAX_ANCESTORS, PomFile, read_pom
from foretype_server.indexing.builds.repositories import Repositories
from foretype_server.indexing.builds.versions import is_unknown, matches

_MAX_DEPTH = 8  # of BOMs in BOMs, and of relocations


@dataclass(frozen=True)
class Dependencies:
    declared: list[Dependency] = field(default_factory=list)
    managed: dict[object, Dependency] = field(default_factory=dict)  # by key
    is_complete: bool = False  # all its parents were found


class Artifact(NamedTuple):
    dependency: Dependency  # after relocation, and at the version that is on the disk
    model: Model | None
    archives: list[Path]
    is_exact: bool  # the version that was asked for is there


class Poms:
    def __init__(self, workspace: Sequence[Path], options: MavenOptions, disk: Disk) -> None:
        self.repositories = Repositories(disk, options.repository)
        self._options, self._disk = options, disk
        self._files: dict[Path, PomFile | None] = {}
        self._models: dict[Path, Model | None] = {}
        self._dependencies: dict[Model, Dependencies] = {}
        self._artifacts: dict[tuple[object, str], Artifact] = {}
        self._parents: dict[Module, list[PomFile]] = {}
        self._modules: dict[Module, list[Model]] = {}
        for pom in filter(None, (self._read(path) for path in workspace)):
            self._parents.setdefault(pom.own.module, []).append(pom)
        for model in filter(None, (self.model_at(path, True) for path in workspace)):
            self._modules.setdefault(model.own.module, []).append(model)

    def model_at(self, path: Path, is_project: bool) -> Model | None:
        if path not in self._models:
            lineage: list[PomFile] = []
            pom, is_local = self._read(path), is_project
            while pom and pom not in lineage and len(lineage) < MAX_ANCESTORS:
                lineage.append(pom)
                local = self._local_parent(pom) if is_local else None
                pom, is_local = local or self._installed_parent(pom), local is not None
            overrides = dict(self._options.properties) if is_project else {}
            self._models[path] = Model(lineage, overrides) if lineage else None
        return self._models[path]

    def workspace_module(self, wanted: Dependency, near: Path) -> Model | None:
        """The module that a dependency means, unless it asks for another version that is installed."""
        modules = self._modules.get(wanted.module)
        if not modules:
            return None
        fitting = [it for it in modules if matches(wanted.version, it.own.version)]
        if not fitting and not is_unknown(wanted.version) and self.artifact(wanted).is_exact:
            return None
        return max(fitting or modules, key=lambda it: shared_prefix(it.folder.parts, near.parts))

    def artifact(self, wanted: Dependency, depth: int = 0) -> Artifact:
        """A library on the disk. If its version is unknown or missing, the newest one there."""
        if (key := (wanted.key, wanted.version)) not in self._artifacts:
            self._artifacts[key] = self._find_artifact(wanted, depth)
        return self._artifacts[key]

    def dependencies_of(self, model: Model | None, depth: int = 0) -> Dependencies:
        if model is None or depth > _MAX_DEPTH:
            return Dependencies()
        if model not in self._dependencies:
            self._dependencies[model] = Dependencies()  # what BOMs that import each other see
            entries = model.dependencies("dependencyManagement/dependencies/dependency")
            managed: dict[object, Dependency] = {it.key: it for it in entries if it.scope != "import"}
            for bom in (it._replace(type="pom") for it in entries if it.scope == "import"):
                imported = self.workspace_module(bom, model.folder) or self.artifact(bom).model
                managed = self.dependencies_of(imported, depth + 1).managed | managed
            declared = model.dependencies("dependencies/dependency")
            declared = [_with_defaults(it, managed.get(it.key, it)) for it in declared]
            self._dependencies[model] = Dependencies(declared, managed, not model.missing_parent)
        return self._dependencies[model]

    def installed_model(self, dependency: Dependency) -> Model | None:
        path = self.repositories.file(dependency, ".pom")
        return self.model_at(path, False) if path else None

    def _find_artifact(self, wanted: Dependency, depth: int) -> Artifact:
        without_archives = None
        for candidate in self.repositories.candidates(wanted):
            model, is_exact = self.installed_model(candidate), matches(wanted.version, candidate.version)
            if model and (moved := relocated(candidate, model)) and depth < _MAX_DEPTH:
                found = self.artifact(moved, depth + 1)
                return found._replace(is_exact=found.is_exact and is_exact)
            archives = [] if wanted.type == "pom" else self.repositories.archives(candidate)
            if archives or (model and "pom" in (wanted.type, model.own.type)):
                return Artifact(candidate, model, archives, is_exact)
            if model and not without_archives:
                without_archives = Artifact(candidate, model, [], False)
        return without_archives or Artifact(wanted, None, [], False)

    def _local_parent(self, pom: PomFile) -> PomFile | None:
        """The pom at `relativePath` if it is the parent; else one elsewhere in the workspace."""
        if not (parent := pom.parent):
            return None
        found = list(self._parents.get(parent.module, ()))
        if pom.parent_path and (beside := self._read(pom.parent_path)) and beside.own.module == parent.module:
            found.insert(0, beside)
        for it in found:
            versions = parent.version, it.own.version
            if any(map(is_unknown, versions)) or matches(*versions):
                return it
        return found[0] if found and not self.repositories.file(parent, ".pom") else None

    def _installed_parent(self, pom: PomFile) -> PomFile | None:
        candidates = self.repositories.candidates(pom.parent) if pom.parent else ()
        path = next(filter(None, (self.repositories.file(it, ".pom") for it in candidates)), None)
        return self._read(path) if path else None

    def _read(self, path: Path) -> PomFile | None:
        if path not in self._files:
            self._files[path] = read_pom(path, self._options, self._disk)
        return self._files[path]


def relocated(dependency: Dependency, model: Model) -> Dependency | None:
    """The new coordinates of a library that has moved."""
    if not (to := model.relocation):
        return None
    group, artifact, version = (new or old for new, old in zip(to[:3], dependency[:3], strict=True))
    moved = dependency._replace(group=group, artifact=artifact, version=version)
    return moved if moved != dependency else None


def _with_defaults(dependency: Dependency, managed: Dependency) -> Dependency:
    return dependency._replace(
        version=dependency.version or managed.version,
        scope=dependency.scope or managed.scope,
        exclusions=dependency.exclusions or managed.exclusions,
        system_path=dependency.system_path or managed.system_path,
    )
