"""What Maven and Gradle builds have in common: folders of sources, each compiled against a class path."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from foretype_server.indexing.builds.disk import Disk, upwards
from foretype_server.indexing.builds.platforms import Platform

_TEST_LIKE = re.compile(r"^(?:it|itest|jmh)$|^test|Test|[-_]test")


@dataclass
class ClassPath:
    archives: list[Path] = field(default_factory=list)
    folders: set[Path] = field(default_factory=set)  # the workspace's sources, which are newer than any jar
    is_complete: bool = False  # every dependency is known and on the disk
    missing: set[str] = field(default_factory=set)  # `group:artifact:version` of what is not on the disk
    is_understood: bool = True  # no dependency is declared by an expression that cannot be worked out


class FetchCommand(NamedTuple):
    """What the user can run to have a build's libraries downloaded."""

    folder: Path
    command: str

    @staticmethod
    def of(root: Path, tool: str, goals: str, disk: Disk) -> "FetchCommand":
        """Prefers the build's wrapper, `mvnw` or `gradlew`, to the installed tool."""
        folder = next((it for it in upwards(root) if disk.is_file(it / f"{tool}w")), None)
        return FetchCommand(folder or root, f".{os.sep}{tool}w {goals}" if folder else f"{tool} {goals}")


@dataclass
class Compilation:
    """One module's main code, or its tests."""

    folders: set[Path]
    class_path: ClassPath
    platform: Platform
    encoding: str  # as Java names it; empty if the build does not say
    fetch: FetchCommand


def is_test_like(source_set: str) -> bool:
    """Whether main code cannot see a source set such as `test`, `androidTest` or `jmh`."""
    return bool(_TEST_LIKE.search(source_set))


def source_set_folders(module: Path, disk: Disk) -> list[Path]:
    """The folders under `src`, with `main` and `test` even before they are made."""
    named = (it for it in disk.children(module / "src") if not it.suffix)
    return [module / "src/main", module / "src/test", *named]


def whole_source_set(folder: Path) -> Path:
    """`src/main` for `src/main/java`, so that two modules that share the folder name it alike."""
    return folder.parent if folder.name == "java" and folder.parent.parent.name == "src" else folder
