"""Resolves dependencies as Gradle does: of the versions that are asked for, the highest wins."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from foretype_server.indexing.builds import coordinates
from foretype_server.indexing.builds.compilation import ClassPath
from foretype_server.indexing.builds.coordinates import CONSTRAINT, MANAGEMENT, PLATFORM, Dependency, Module
from foretype_server.indexing.builds.gradle.metadata import Components
from foretype_server.indexing.builds.versions import is_dynamic, is_range, is_unknown, matches, version_order

_MAX_ROUNDS = 10
_ASKED, _MANAGED, _STATED, _STRICT = range(4)  # only the requests of the highest strength compete


@dataclass
class _Graph:
    class_path: ClassPath = field(default_factory=ClassPath)
    requests: dict[Module, set[tuple[int, str]]] = field(default_factory=dict)  # strength and version
    used: dict[Module, str] = field(default_factory=dict)  # the version that each was looked for at


@dataclass(frozen=True)
class DependencyResolver:
    components: Components
    is_android: bool
    exclusions: frozenset[Module]

    def resolve(self, declared: Sequence[Dependency]) -> ClassPath:
        """A version that wins brings other dependencies, so the graph is walked until the choices stay."""
        chosen: dict[Module, str] = {}
        for _ in range(_MAX_ROUNDS):
            graph = self._walk(declared, chosen)
            chosen = {it: self._choose(it, graph.requests.get(it, set())) for it in graph.used}
            if chosen == graph.used:
                break
        return graph.class_path

    def _walk(self, declared: Sequence[Dependency], chosen: dict[Module, str]) -> _Graph:
        graph = _Graph()
        stated = _STATED if any(it.scope == MANAGEMENT for it in declared) else _ASKED
        queue = deque((it, _STRICT if it.is_strict and it.scope != PLATFORM else stated) for it in declared)
        # A dependency is excluded only if every path to it excludes it.
        visited: dict[tuple[object, str], frozenset[Module]] = {}
        while queue and len(graph.used) < coordinates.MAX_DEPENDENCIES:
            wanted, strength = queue.popleft()
            if not is_unknown(wanted.version):
                graph.requests.setdefault(wanted.module, set()).add((strength, wanted.version))
            earlier = visited.get(key := (wanted.key, wanted.scope))
            if wanted.scope == CONSTRAINT or wanted.is_excluded_by(self.exclusions):
                continue
            if earlier is not None and earlier <= wanted.exclusions:
                continue
            exclusions = visited[key] = wanted.exclusions if earlier is None else earlier & wanted.exclusions
            version = graph.used.setdefault(wanted.module, chosen.get(wanted.module, wanted.version))
            found, component = self.components.find(
                asked := wanted._replace(version=version), self.is_android
            )
            if component.lacks_archives or _is_older(found, version):
                graph.class_path.missing.add(asked.notation)
            graph.class_path.archives += component.archives if earlier is None else ()
            is_enforced = wanted.scope == PLATFORM and wanted.is_strict
            passed = _STRICT if is_enforced else _MANAGED if wanted.scope == MANAGEMENT else _ASKED
            for needed in component.dependencies:
                if component.is_redirect or not needed.is_excluded_by(exclusions):
                    inherited = (
                        needed._replace(exclusions=needed.exclusions | exclusions) if exclusions else needed
                    )
                    queue.append((inherited, passed))
        return graph

    def _choose(self, module: Module, requests: set[tuple[int, str]]) -> str:
        """A range yields to a fixed version that lies in it, while `1.+` asks for the newest on the disk."""
        strongest = max(requests, default=(0, ""))[0]
        versions = sorted(version for strength, version in requests if strength == strongest)
        fixed = max((it for it in versions if not is_dynamic(it)), key=version_order, default="")
        found = [fixed] if fixed else []
        for wanted in filter(is_dynamic, versions):
            if not (fixed and is_range(wanted) and matches(wanted, fixed, as_gradle=True)):
                newest = self.components.find(Dependency(*module, wanted), self.is_android)[0]
                found += [newest] if not fixed or matches(wanted, newest, as_gradle=True) else []
        return max(found, key=version_order, default="")


def _is_older(found: str, wanted: str) -> bool:
    """A newer version on the disk is no lack: a plugin or the runtime class path may have raised it."""
    return not (is_unknown(wanted) or is_dynamic(wanted)) and version_order(found) < version_order(wanted)
