"""Reads the arguments of a dependency: coordinates, catalog entries, projects and local files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from foretype_server.indexing.builds.coordinates import PLATFORM, Dependency
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.gradle.catalogs import Catalogs, accessor, notation
from foretype_server.indexing.builds.gradle.syntax import STRING, Statement, call, named
from foretype_server.indexing.builds.gradle.variables import UNKNOWN, Variables, elements

_CATALOG_LOOKUP = re.compile(r"""\bfind(Library|Bundle)\(["']([\w.-]+)""")
_FILE_CALL = re.compile(r"(?:[\w.]+\.)?file|[\w.]*\bprojectDirectory\.dir")
_MAX_EXPRESSIONS = 2000
_MAX_FOLDERS = 200


class ProjectReference(NamedTuple):
    path: str
    is_for_tests: bool  # its test fixtures or test output


Target = Dependency | ProjectReference | Path | None
"""A library, a project or a local archive. None stands for an expression that is not understood."""


@dataclass
class NotationReader:
    folder: Path
    root: Path  # of the build
    variables: Variables
    catalogs: Catalogs
    disk: Disk
    statements: Sequence[Statement]

    def targets(self, arguments: list[str]) -> Iterator[Target]:
        """Lists and variables are opened up to a bound, since they may contain each other."""
        pending = [(arguments, "")]
        for _ in range(_MAX_EXPRESSIONS):
            if not pending:
                return
            arguments, wrapper = pending.pop()
            if (whole := self._from_parts(arguments)) is not None:
                yield from (_wrapped(it, wrapper) for it in whole)
            elif len(arguments) > 1:
                pending += (([it], wrapper) for it in reversed(arguments))
            elif arguments and not arguments[0].startswith("{"):
                text = arguments[0].removesuffix(".values()").removesuffix(".get()")
                function, inner = call(text)
                if function.rpartition(".")[2] in (
                    "platform",
                    "enforcedPlatform",
                    "testFixtures",
                    "variantOf",
                ):
                    pending.append((inner[:1], function.rpartition(".")[2]))
                elif items := elements(text):
                    is_map = (
                        "name" not in (entries := named(items)) and len(entries) == len(items) and ":" in text
                    )
                    pending.append((list(entries.values()) if is_map else items, wrapper))
                elif assigned := self.variables.expression(text):
                    pending.append(([assigned], wrapper))
                else:
                    yield from (_wrapped(it, wrapper) for it in self._from_expression(text))

    def _from_parts(self, arguments: list[str]) -> list[Target] | None:
        """Reads `group: "g", name: "a"`, and Kotlin's `"g", "a", "1"`."""
        parts = {name: self.variables.value(value) for name, value in named(arguments).items()}
        if "name" not in parts and len(arguments) > 1 and re.fullmatch(r'"[\w.-]+"', arguments[0]):
            parts = dict(
                zip(("group", "name", "version"), map(self.variables.value, arguments), strict=False)
            )
        if "name" not in parts:
            return None
        if not parts.get("group"):  # from a flat folder
            return self._from_flat_folder(parts["name"], parts.get("version", ""), parts.get("ext", "jar"))
        return [notation(":".join(parts.get(it, "") for it in ("group", "name", "version", "classifier")))]

    def _from_expression(self, text: str) -> list[Target]:
        function, arguments = call(text)
        last, is_for_tests = function.rpartition(".")[2], bool(re.search(r"sourceSets\W+test", text))
        if last == "project" and arguments:
            given = named(arguments)
            path = self.variables.value(given.get("path", arguments[0]))
            is_for_tests |= "test" in (given.get("configuration", "") + "".join(arguments[1:])).lower()
            return [None if UNKNOWN in path else ProjectReference(path, is_for_tests)]
        if function.startswith("projects.") or function == "rootProject":
            return [
                ProjectReference(function.partition(".")[2].partition(".dependencyProject")[0], is_for_tests)
            ]
        if last in ("files", "fileTree"):
            return [*self._archives(self.root if function.startswith("rootProject") else self.folder, text)]
        if function == "kotlin" and arguments:
            return [Dependency("org.jetbrains.kotlin", f"kotlin-{self.variables.value(arguments[0])}")]
        if function.startswith(("gradle", "localGroovy", "sourceSets")) or text == "project":
            return []
        if found := _CATALOG_LOOKUP.search(text):
            text = f"libs.{'bundles.' * (found[1] == 'Bundle')}{accessor(found[2])}"
        if listed := self.catalogs.libraries.get(
            text.removeprefix("rootProject.").removesuffix(".asProvider()")
        ):
            return [*listed]
        library = notation(written := self.variables.value(text))
        if library.artifact and not library.group:
            return self._from_flat_folder(
                library.artifact, library.version, written.partition("@")[2] or "jar"
            )
        return [library if library.artifact and UNKNOWN not in library.group + library.artifact else None]

    def _from_flat_folder(self, name: str, version: str, ending: str) -> list[Target]:
        """The archive with the version in its name, or else the one without."""
        names = [Path(f"{it}.{ending}").name for it in (f"{name}-{version}", name)[not version :]]
        paths = (folder / it for folder in self._flat_folders for it in names)
        return [next(filter(self.disk.is_file, paths), None)]

    @cached_property
    def _flat_folders(self) -> list[Path]:
        written = []
        for statement in (it for it in self.statements if "flatDir" in (it.text[:7], *it.outer[-1:])):
            arguments = call(statement.text)[1]
            given = list(named(arguments).values()) or arguments
            written += [item for it in given for item in elements(it) or [it]]
        return [*filter(None, (self._path(self.folder, it) for it in written)), self.folder / "libs"]

    def _path(self, base: Path, written: str) -> Path | None:
        """The path that a string names, also inside `file(…)` or `rootProject.file(…)`."""
        function, arguments = call(written)
        if arguments and _FILE_CALL.fullmatch(function):
            base, written = self.root if function.startswith("rootProject") else self.folder, arguments[0]
        return local_path(base, self.variables.value(written))

    def _archives(self, base: Path, text: str) -> Iterator[Path]:
        """The jars that `files` names, or that lie under the folder of a `fileTree`."""
        function, arguments = call(text)
        given = named(elements(arguments[0]) or arguments) if arguments else {}
        if function.endswith("files"):
            written = (item for it in arguments for item in elements(it) or [it])
            yield from filter(None, (self._path(base, it) for it in written))
            return
        patterns = {
            name: [
                it[1:-1].removeprefix("**/")
                for it in re.findall(STRING, given.get(name) or given.get(f"{name}s", ""))
            ]
            for name in ("include", "exclude")
        }
        top = self._path(base, given.get("dir", "".join(arguments[:1])))
        folders = [top] if top else []
        for folder in folders:
            for path in self.disk.children(folder):
                if path.suffix in (".jar", ".aar"):
                    spellings = path.name, path.relative_to(folders[0]).as_posix()
                    included, excluded = (
                        any(fnmatch(each, it) for it in patterns[name] for each in spellings)
                        for name in patterns
                    )
                    if (included or not patterns["include"]) and not excluded:
                        yield path
                elif len(folders) < _MAX_FOLDERS and not self.disk.is_file(path):
                    folders.append(path)


def _wrapped(target: Target, wrapper: str) -> Target:
    if isinstance(target, ProjectReference) and wrapper == "testFixtures":
        return target._replace(is_for_tests=True)
    if not isinstance(target, Dependency):
        return target
    if wrapper == "testFixtures":
        return target._replace(classifier="test-fixtures")
    if wrapper.endswith(("platform", "Platform")):
        return target._replace(scope=PLATFORM, is_strict=wrapper == "enforcedPlatform")
    return target
