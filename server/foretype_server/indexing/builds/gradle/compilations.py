"""Turns the Gradle builds of a workspace into compilations: each project's main code and its tests."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from foretype_server.indexing.builds.compilation import ClassPath, Compilation, FetchCommand
from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.disk import Disk
from foretype_server.indexing.builds.gradle.configuration import Configuration, configurations
from foretype_server.indexing.builds.gradle.metadata import Components
from foretype_server.indexing.builds.gradle.notations import ProjectReference
from foretype_server.indexing.builds.gradle.projects import GradleBuild, GradleProject, gradle_builds
from foretype_server.indexing.builds.gradle.resolution import DependencyResolver
from foretype_server.indexing.builds.maven.options import maven_options
from foretype_server.indexing.builds.maven.poms import Poms
from foretype_server.indexing.builds.platforms import Platforms


def gradle_compilations(paths: Sequence[Path], platforms: Platforms, disk: Disk) -> Iterator[Compilation]:
    builds = list(gradle_builds(paths, disk))
    if not builds:
        return
    jdk = platforms.running_jdk(builds[0].root)
    poms = Poms((), maven_options(builds[0].root, jdk.version if jdk else "", disk), disk)
    components = Components(poms, disk)
    configured: dict[GradleProject, Configuration] = {}
    for build in builds:
        configured |= configurations(build, paths, poms.repositories, disk)
    with_plugins = [it.root for it in builds if _has_compiled_plugins(it)]
    for build in builds:
        included = [it for it in builds if it.root in build.included_builds]
        substitutes = {project.folder.name: project for it in included for project in it.projects.values()}
        # A compiled plugin may add any dependency, and so may an expression that is not understood.
        has_plugins = any(it in with_plugins for it in (build.root / "buildSrc", *build.included_builds))
        found = [
            (it, _class_path(it, is_test, configured, substitutes, components), is_test)
            for it in map(configured.__getitem__, build.projects.values())
            for is_test in (False, True)
        ]
        main = [(it, class_path) for it, class_path, is_test in found if not is_test]
        folders = {folder for it, _ in main for folder in it.folders(False)}
        archives = list(dict.fromkeys(archive for _, class_path in main for archive in class_path.archives))
        # Android's plugin has no `testClasses`, and names its other tasks after each project's variants.
        tasks = "assembleAndroidTest test" if any(it.is_android for it, _ in main) else "testClasses"
        fetch = FetchCommand.of(build.root, "gradle", tasks, disk)
        for it, class_path, is_test in found:
            if has_plugins or not class_path.is_understood:
                class_path.folders |= folders
                class_path.archives += archives
            platform = it.platform(is_test, platforms)
            yield Compilation(it.folders(is_test), class_path, platform, it.encoding, fetch)


def _class_path(
    own: Configuration,
    is_test: bool,
    configured: dict[GradleProject, Configuration],
    substitutes: dict[str, GradleProject],
    components: Components,
) -> ClassPath:
    """What a source set is compiled against. Other projects pass on their `api`."""
    pending = [(own, it.target) for it in own.compiled_against(is_test)]
    libraries: dict[Dependency, None] = {}
    files, folders, seen = [], set(own.folders(False)), set()
    is_understood = True
    for owner, target in pending:
        projects, wants_tests = [], False
        if isinstance(target, Path):
            files.append(target)
        elif isinstance(target, Dependency) and target.artifact in substitutes:
            projects = [substitutes[target.artifact]]
        elif isinstance(target, Dependency):
            libraries[target] = None
        elif isinstance(target, ProjectReference) and (projects := owner.build.named(target.path)):
            wants_tests = target.is_for_tests
        else:
            is_understood = False
            libraries |= dict.fromkeys(owner.libraries_in_variables)
        for other in (configured[it] for it in projects if (it, wants_tests) not in seen):
            folders |= other.folders(False) | other.folders(wants_tests)
            exported = (it for it in other.declarations if it.is_exported and it.is_for_tests <= wants_tests)
            pending += ((other, it.target) for it in exported)
        seen |= {(it, wants_tests) for it in projects}
    class_path = DependencyResolver(components, own.is_android, own.exclusions).resolve(list(libraries))
    class_path.archives += filter(own.disk.is_file, files)
    class_path.folders, class_path.is_understood = folders, is_understood
    return class_path


def _has_compiled_plugins(build: GradleBuild) -> bool:
    return any(re.match(r"implementationClass\b", it.text) for script in build.own.values() for it in script)
