"""Finds a library's files in Maven's local repository or in Gradle's cache."""

import re
from pathlib import Path

from foretype_server.indexing.builds.coordinates import Dependency, Module
from foretype_server.indexing.builds.disk import Disk, folder_from_environment, home
from foretype_server.indexing.builds.versions import matches, version_order

_FOLDER_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_TIMESTAMP = re.compile(r"(?<=-)\d{8}\.\d{6}-\d+")


def gradle_home() -> Path:
    return folder_from_environment("GRADLE_USER_HOME") or home() / ".gradle"


class Repositories:
    """Both repositories as one. Names are checked, so that no coordinate leads outside them."""

    def __init__(self, disk: Disk, maven_repository: Path) -> None:
        self._disk, self._maven = disk, maven_repository
        self._gradle = gradle_home() / "caches" / "modules-2" / "files-2.1"
        self._versions: dict[Module, dict[str, list[tuple[Path, bool]]]] = {}
        self._files: dict[tuple[Module, str], dict[str, list[Path]]] = {}

    def candidates(self, wanted: Dependency, as_gradle: bool = False) -> list[Dependency]:
        """The dependency at each version on the disk: those that match first, and the newest first."""
        versions = sorted(
            self._version_folders(wanted.module),
            key=lambda it: (matches(wanted.version, it, as_gradle), version_order(it)),
            reverse=True,
        )
        return [wanted._replace(version=it) for it in versions]

    def file(self, dependency: Dependency, ending: str) -> Path | None:
        """The file of exactly this version with an ending such as `.pom`."""
        return self.file_named(dependency, f"{dependency.artifact}-{dependency.version}{ending}")

    def file_named(self, dependency: Dependency, name: str) -> Path | None:
        """Of several builds of a snapshot, the last to arrive."""
        found = self._files_of(dependency.module, dependency.version).get(name, ())
        states = [(state.modified, path) for path in found if (state := self._disk.state(path))]
        return max(states)[1] if states else None

    def archives(self, dependency: Dependency) -> list[Path]:
        """The classes and then the sources, of exactly this version."""
        variant = f"-{dependency.classifier}" if dependency.classifier else ""
        sources = "-test-sources.jar" if variant == "-tests" else "-sources.jar"
        endings = (f"{variant}.jar", f"{variant}.aar", sources)
        return [path for ending in endings if (path := self.file(dependency, ending))]

    def _version_folders(self, module: Module) -> dict[str, list[tuple[Path, bool]]]:
        """Each folder comes with whether it is Gradle's, which keeps a file in a folder of its checksum."""
        if module not in self._versions:
            folders = self._versions[module] = {}
            if all(map(_FOLDER_NAME.fullmatch, module)):
                group, artifact = module
                parents = self._maven.joinpath(*group.split("."), artifact), self._gradle / group / artifact
                for parent, is_gradles in zip(parents, (False, True), strict=True):
                    for folder in self._disk.children(parent):
                        folders.setdefault(folder.name, []).append((folder, is_gradles))
        return self._versions[module]

    def _files_of(self, module: Module, version: str) -> dict[str, list[Path]]:
        if (module, version) not in self._files:
            files = self._files[module, version] = {}
            for folder, is_gradles in self._version_folders(module).get(version, ()):
                for holder in self._disk.children(folder) if is_gradles else [folder]:
                    for file in self._disk.children(holder):
                        name = _TIMESTAMP.sub("SNAPSHOT", file.name) if "SNAPSHOT" in version else file.name
                        files.setdefault(name, []).append(file)
        return self._files[module, version]
