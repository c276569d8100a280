"""Finds the archives that a project compiles against."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from foretype_models.java.libraries.jdk import jdk_archives
from foretype_server.indexing.builds.android import android_archives
from foretype_server.indexing.builds.coordinates import Dependency, Module
from foretype_server.indexing.builds.gradle import SCRIPT_ENDINGS, gradle_dependencies, read_scripts
from foretype_server.indexing.builds.maven import Build, Poms
from foretype_server.indexing.builds.repositories import Repositories

MAX_DEPENDENCIES = 1000


def is_build_file(name: str) -> bool:
    return name in ("pom.xml", "gradle.properties") or name.endswith((*SCRIPT_ENDINGS, ".versions.toml"))


def find_archives(root: Path | None, build_files: Sequence[Path]) -> list[Path]:
    """The JDK, then the dependencies, nearest first. Each one's classes come before its sources."""
    if root is None:
        return jdk_archives()
    paths = sorted((root / path for path in build_files), key=lambda path: (len(path.parts), path))
    pom_paths = [path for path in paths if path.name == "pom.xml"]
    repositories = Repositories()
    poms = Poms(pom_paths, repositories)
    scripts = read_scripts(paths)
    builds = [*map(poms.build_at, pom_paths), _gradle_build(gradle_dependencies(scripts, paths), poms)]
    libraries = [
        path for it in _with_transitive(builds, poms, repositories) for path in repositories.archives(it)
    ]
    return list(dict.fromkeys([*jdk_archives(), *android_archives(scripts, root), *libraries]))


def _gradle_build(declared: list[Dependency], poms: Poms) -> Build:
    managed: dict[Module, Dependency] = {}
    for bom in declared:
        if bom.scope == "import":
            managed = poms.build_of(bom).managed | managed
    managed |= {it.module: it for it in declared if it.version}
    return Build([it._replace(version=managed.get(it.module, it).version) for it in declared], managed)


def _with_transitive(builds: list[Build], poms: Poms, repositories: Repositories) -> Iterator[Dependency]:
    """Breadth first, so that the nearest mention of a module decides its version, as in Maven."""
    queue = deque((it, build) for build in builds for it in build.dependencies if it.scope != "runtime")
    seen: set[tuple[Module, str]] = set()
    while queue and len(seen) < MAX_DEPENDENCIES:
        dependency, build = queue.popleft()
        # A module of the workspace is indexed from its sources, which are newer than any jar of it.
        if dependency.module in poms.workspace or (dependency.module, dependency.classifier) in seen:
            continue
        seen.add((dependency.module, dependency.classifier))
        dependency = dependency._replace(version=repositories.version_on_disk(dependency))
        yield dependency
        for needed in poms.build_of(dependency).dependencies:
            if _is_passed_on(needed, dependency.exclusions):
                version = build.managed.get(needed.module, needed).version or needed.version
                exclusions = needed.exclusions | dependency.exclusions
                queue.append((needed._replace(version=version, exclusions=exclusions), build))


def _is_passed_on(needed: Dependency, exclusions: frozenset[Module]) -> bool:
    patterns = (needed.module, (needed.group, "*"), ("*", needed.artifact), ("*", "*"))
    return needed.scope in ("", "compile") and not needed.optional and exclusions.isdisjoint(patterns)
