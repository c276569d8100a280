"""Finds the JDKs that are installed, without running any."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SYSTEM_FOLDERS = ("/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/Library/Java/JavaVirtualMachines")
HOMEBREW_FOLDERS = ("/opt/homebrew/opt", "/usr/local/opt")
_USER_FOLDERS = (
    ".jdks",
    ".sdkman/candidates/java",
    ".asdf/installs/java",
    ".local/share/mise/installs/java",
    ".gradle/jdks",
    "Library/Java/JavaVirtualMachines",
)
_WINDOWS_VENDORS = ("Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft")
_ARCHIVES = ("lib/modules", "jre/lib/rt.jar", "lib/rt.jar", "lib/src.zip", "src.zip")


@dataclass(frozen=True)
class Jdk:
    home: Path

    @cached_property
    def archives(self) -> list[Path]:
        """Its classes, then its sources. Empty if the folder holds no JDK."""
        return list(filter(os.path.isfile, (self.home / name for name in _ARCHIVES)))

    @cached_property
    def version(self) -> str:
        """As its `release` file says: `21.0.2` or `1.8.0_402`. Empty if unknown."""
        path = self.home / "release"
        with suppress(OSError):
            if path.is_file() and (stated := re.search(rb'JAVA_VERSION="([!#-~]*)', path.read_bytes())):
                return stated[1].decode()
        return ""


def jdk_archives() -> list[Path]:
    """The classes and the sources of the default JDK."""
    return next((jdk.archives for jdk in installed_jdks()), [])


def installed_jdks() -> Iterator[Jdk]:
    """The default first: that of `JAVA_HOME`, those on `PATH`, then the others from the newest down."""
    return (jdk for jdk in _candidates() if jdk.archives)


def jdk_folders() -> list[Path]:
    """The folders into which installers put JDKs."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - unlike `Path.home`, it never raises
    folders = [*map(Path, SYSTEM_FOLDERS), *(home / folder for folder in _USER_FOLDERS)]
    if gradle_home := os.environ.get("GRADLE_USER_HOME"):
        folders.append(Path(gradle_home, "jdks"))
    if program_files := os.environ.get("ProgramFiles"):  # noqa: SIM112 - as Windows spells it
        folders += [Path(program_files, vendor) for vendor in _WINDOWS_VENDORS]
    return folders


def _candidates() -> Iterator[Jdk]:
    if java_home := os.environ.get("JAVA_HOME"):
        yield Jdk(Path(java_home))
    for program in filter(None, map(shutil.which, ("javac", "java"))):
        yield Jdk(Path(os.path.realpath(program)).parent.parent)
    yield from sorted(map(Jdk, _usual_homes()), key=_version_numbers, reverse=True)


def _usual_homes() -> Iterator[Path]:
    for folder in jdk_folders():
        for child in _children(folder):
            # Some versions of Gradle unpack a JDK one folder deeper.
            for home in (child, *(_children(child) if folder.name == "jdks" else ())):
                yield from (home, home / "Contents/Home")
    for folder in map(Path, HOMEBREW_FOLDERS):
        formulas = (it for it in _children(folder) if it.name.startswith("openjdk"))
        yield from (formula / "libexec/openjdk.jdk/Contents/Home" for formula in formulas)


def _version_numbers(jdk: Jdk) -> list[int]:
    return list(map(int, re.findall(r"\d{1,9}", jdk.version)))


def _children(folder: Path) -> list[Path]:
    with suppress(OSError, ValueError):
        return sorted(folder.iterdir())
    return []
