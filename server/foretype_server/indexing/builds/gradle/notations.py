"""Reads the arguments of a dependency: coordinates, catalog entries, projects and local files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from foretype_server.indexing.builds.coordinates import PLATFORM, Dependency
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.gradle.catalogs import Catalogs, accessor, notation
from foretype_server.indexing.builds.gradle.syntax import STRING, call, named
from foretype_server.indexing.builds.gradle.variables import UNKNOWN, Variables, elements

_CATALOG_LOOKUP = re.compile(r"""\bfind(Library|Bundle)\(["']([\w.-]+)""")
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
            return [self.folder / "libs" / Path(f"{parts['name']}.{parts.get('ext', 'jar')}").name]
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
        library = notation(self.variables.value(text))
        return [library if library.artifact and UNKNOWN not in library.group + library.artifact else None]

    def _archives(self, base: Path, text: str) -> Iterator[Path]:
        """The jars that `files` names, or that lie under the folder of a `fileTree`."""
        function, arguments = call(text)
        given = named(elements(arguments[0]) or arguments) if arguments else {}
        if function.endswith("files"):
            written = (item for it in arguments for item in elements(it) or [it])
            yield from filter(None, (local_path(base, self.variables.value(it)) for it in written))
            return
        patterns = {
            name: [it[1:-1].removeprefix("**/") for it in re.findall(STRING, given.get(name, ""))]
            for name in ("include", "exclude")
        }
        top = local_path(base, self.variables.value(given.get("dir", "".join(arguments[:1]))))
        folders = [top] if top else []
        for folder in folders:
            for path in self.disk.children(folder):
                if path.suffix in (".jar", ".aar"):
                    included, excluded = (
                        any(fnmatch(path.name, it) for it in patterns[name]) for name in patterns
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
