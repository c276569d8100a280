"""Finds a library's files in Maven's local repository or in Gradle's cache."""

import os
import re
from pathlib import Path

from foretype_server.indexing.builds.coordinates import Dependency, Module, version_order
from foretype_server.indexing.builds.files import children, folder_from_environment, home, read_xml
from foretype_server.indexing.builds.placeholders import expand

_FOLDER_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*")


class Repositories:
    """Both repositories as one. Names are checked, so that no coordinate leads outside them."""

    def __init__(self) -> None:
        self._maven = _maven_repository()
        gradle_home = folder_from_environment("GRADLE_USER_HOME") or home() / ".gradle"
        self._gradle = gradle_home / "caches" / "modules-2" / "files-2.1"

    def pom(self, dependency: Dependency) -> Path | None:
        found = self._choose(dependency, (".pom",))
        return found[0] if found else None

    def archives(self, dependency: Dependency) -> list[Path]:
        """The classes and then the sources, of one version."""
        variant = f"-{dependency.classifier}" if dependency.classifier else ""
        sources = "-test-sources.jar" if variant == "-tests" else "-sources.jar"
        return self._choose(dependency, (f"{variant}.jar", f"{variant}.aar", sources))

    def version_on_disk(self, dependency: Dependency) -> str:
        """The version that `archives` gives, or else the one asked for."""
        for archive in self.archives(dependency):
            return (archive.parent if archive.is_relative_to(self._maven) else archive.parent.parent).name
        return dependency.version

    def _choose(self, dependency: Dependency, endings: tuple[str, ...]) -> list[Path]:
        """The files of the version asked for, or else of the newest that has any."""
        folders = self._version_folders(dependency.module)
        for version in sorted(
            folders, key=lambda it: (it == dependency.version, version_order(it)), reverse=True
        ):
            files = {file.name: file for folder in folders[version] for file in self._files(folder)}
            names = (f"{dependency.artifact}-{version}{ending}" for ending in endings)
            if found := [files[name] for name in names if name in files]:
                return found
        return []

    def _version_folders(self, module: Module) -> dict[str, list[Path]]:
        folders: dict[str, list[Path]] = {}
        if all(map(_FOLDER_NAME.fullmatch, module)):
            group, artifact = module
            for parent in (
                self._gradle / group / artifact,
                self._maven.joinpath(*group.split("."), artifact),
            ):
                for folder in children(parent):
                    folders.setdefault(folder.name, []).append(folder)
        return folders

    def _files(self, version_folder: Path) -> list[Path]:
        if version_folder.is_relative_to(self._maven):
            return children(version_folder)
        return [file for checksum in children(version_folder) for file in children(checksum)]


def _maven_repository() -> Path:
    def value_of(name: str) -> str | None:
        return str(home()) if name == "user.home" else os.environ.get(name.removeprefix("env."))

    settings = read_xml(home() / ".m2" / "settings.xml")
    configured = "" if settings is None else settings.findtext("localRepository", "").strip()
    return home() / (expand(configured, value_of).removeprefix("~/") or ".m2/repository")
