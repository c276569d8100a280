"""Finds the projects of each Gradle build, and the statements that configure each of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from foretype_server.indexing.builds.disk import Disk, local_path, upwards
from foretype_server.indexing.builds.gradle import SCRIPT_ENDINGS
from foretype_server.indexing.builds.gradle.syntax import Statement, call, statements
from foretype_server.indexing.builds.gradle.variables import Variables

_PROJECT_FOLDER = re.compile(r"project\((.+?)\)\.projectDir ?= ?(?:new )?(.+)")
_FOR_MANY = re.compile(
    r"(?:gradle\.|rootProject\.)?(?:allprojects|subprojects|configure ?\()|(?:def|void|fun) |.*=$"
)
_WORD = re.compile(r"[\w.-]+")


@dataclass(eq=False)
class GradleProject:
    folder: Path
    path: str  # `:app:core`
    statements: list[Statement] = field(default_factory=list)  # those of any script that apply to it


class GradleBuild:
    """The projects under one settings file."""

    def __init__(self, root: Path, own_scripts: Sequence[Path], scripts: Sequence[Path], disk: Disk) -> None:
        """`own_scripts` belong to this build's projects. `scripts` may be applied by any of them."""
        self.root, self._disk = root, disk
        self.settings = self._read(root, "settings")
        paths = {root: ":"} | {
            it.parent: ":".join(("", *it.parent.relative_to(root).parts)) for it in own_scripts
        }
        self.projects = {
            folder: GradleProject(folder, path) for folder, path in (paths | self._included()).items()
        }
        self._by_path = {_squeezed(it.path): it for it in self.projects.values()}
        self._shared = {_stem(it): statements(disk.text(it)) for it in scripts}
        self._applied: set[str] = set()
        self.own = {it: self._with_applied(self._script_of(it.folder)) for it in self.projects.values()}
        for project in sorted(self.own, key=lambda it: len(it.folder.parts)):
            self._distribute(project)
        # Nothing says where these apply, so they may apply anywhere.
        self.loose = [
            it for name, script in self._shared.items() if name not in self._applied for it in script
        ]
        for project in self.projects.values():
            project.statements[:0] = self.loose

    def named(self, path: str) -> list[GradleProject]:
        """The project of a path or of a type-safe accessor. If settings moved it, its name will do."""
        if found := self._by_path.get(_squeezed(path)):
            return [found]
        name = _squeezed(path).rpartition(":")[2]
        return [
            it for key, it in self._by_path.items() if name in (key.rpartition(":")[2], key.replace(":", ""))
        ]

    @cached_property
    def included_builds(self) -> list[Path]:
        calls = (call(it.text) for it in self.settings)
        written = (it.strip("\"'") for function, given in calls if function == "includeBuild" for it in given)
        return [folder for it in written if (folder := local_path(self.root, it))]

    def _included(self) -> dict[Path, str]:
        variables = Variables(dict.fromkeys(("rootDir", "settingsDir", "projectDir"), "."), self.settings)
        folders: dict[str, str] = {}
        for statement in self.settings:
            function, arguments = call(statement.text)
            if function == "include":
                names = (variables.value(it).removeprefix(":") for it in arguments)
                folders |= {f":{name}": name.replace(":", "/") for name in names}
            elif found := _PROJECT_FOLDER.fullmatch(statement.text):
                folders[variables.value(found[1])] = "/".join(map(variables.value, call(found[2])[1]))
        known = {path: folder for path, folder in folders.items() if "$" not in path + folder}
        return {at: path for path, folder in known.items() if (at := local_path(self.root, folder))}

    def _script_of(self, folder: Path) -> list[Statement]:
        return self._read(folder, "build") or ([] if folder == self.root else self._read(folder, folder.name))

    def _read(self, folder: Path, stem: str) -> list[Statement]:
        return [
            it for ending in SCRIPT_ENDINGS for it in statements(self._disk.text(folder / (stem + ending)))
        ]

    def _with_applied(self, script: list[Statement]) -> list[Statement]:
        """The statements, each followed by those of the scripts and convention plugins that it applies."""
        found = []
        for first in script:
            pending, seen = [first], set[str]()
            while pending:
                found.append(statement := pending.pop())
                if statement.text.startswith(("apply", "pluginManager")) or statement.outer[-1:] == (
                    "plugins",
                ):
                    names = {_stem(Path(it)) for it in _WORD.findall(statement.text)} & self._shared.keys()
                    outer = tuple(it for it in statement.outer if it != "plugins")
                    for name in sorted(names - seen):
                        pending += (
                            it._replace(outer=outer + it.outer) for it in reversed(self._shared[name])
                        )
                    seen |= names
            self._applied |= seen
        return found

    def _distribute(self, owner: GradleProject) -> None:
        targets: dict[tuple[str, ...], list[GradleProject]] = {}
        for statement in self.own[owner]:
            if statement.outer not in targets:
                targets[statement.outer] = self._targets(owner, statement.outer)
            for project in targets[statement.outer]:
                project.statements.append(statement)

    def _targets(self, owner: GradleProject, outer: tuple[str, ...]) -> list[GradleProject]:
        for header in reversed(outer):
            function, arguments = call(header)
            if function == "project" and arguments:
                return self.named(arguments[0].strip("\"'")) or list(self.projects.values())
            if _FOR_MANY.match(header):
                below = (it for it in self.projects.values() if it.folder.is_relative_to(owner.folder))
                return [it for it in below if it is not owner or function != "subprojects"]
        return [owner]


def gradle_builds(paths: Sequence[Path], disk: Disk) -> Iterator[GradleBuild]:
    scripts = [it for it in paths if it.name.endswith(SCRIPT_ENDINGS)]
    own = [it for it in scripts if _stem(it) in ("build", "settings")]
    # Settings may name each project's script after its folder.
    own += (it for it in scripts if _stem(it) == it.parent.name and disk.state(it.parent / "src"))
    folders = {it.parent for it in own}

    def is_fixture(script: Path) -> bool:
        return any(it.name == "resources" and it.parent.parent.parent in folders for it in script.parents)

    by_root: dict[Path, list[Path]] = {}
    for script in own:
        if not is_fixture(script):
            by_root.setdefault(_root_of(script.parent, disk), []).append(script)
    others = sorted(it for it in set(scripts) - set(own) if not is_fixture(it))
    for root, own_scripts in by_root.items():
        yield GradleBuild(root, own_scripts, [it for it in others if it.is_relative_to(root)], disk)


def _root_of(folder: Path, disk: Disk) -> Path:
    def is_root(it: Path) -> bool:
        return it.name == "buildSrc" or any(
            disk.is_file(it / f"settings{ending}") for ending in SCRIPT_ENDINGS
        )

    return next(filter(is_root, upwards(folder)), folder)


def _stem(script: Path) -> str:
    return script.name.removesuffix(".kts").removesuffix(".gradle")


def _squeezed(path: str) -> str:
    """One spelling for `:core:data-test` and its accessor `core.dataTest`."""
    return re.sub("[-_]", "", path).replace(".", ":").strip(":").lower()
