"""Chooses the JDK, and the release of its API, that a module is compiled against."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from foretype_models.languages.java.libraries.catalog import Archive
from foretype_models.languages.java.libraries.jdk import Jdk, installed_jdks, jdk_folders
from foretype_models.languages.java.libraries.release_api import ReleaseApi
from foretype_server.indexing.builds.disk import Disk, home, upwards
from foretype_server.indexing.builds.versions import is_range, matches

_VERSION_FILES = {
    ".sdkmanrc": re.compile(r"^[ \t]*java[ \t]*=[ \t]*(\S+)", re.MULTILINE),
    ".java-version": re.compile(r"(\S+)"),
    ".tool-versions": re.compile(r"^java[ \t]+(\S+)", re.MULTILINE),
}
_GRAAL_FEATURE = re.compile(r"(?:\+java|\.r)(\d\d?)")
_FEATURE = re.compile(r"(?<![a-z\d])(?:1[._])?(\d\d?)(?!\d)")


class JavaLevel(NamedTuple):
    """What a build says of its Java. Each is as written, and empty if it is not stated."""

    toolchain: str = ""  # the JDK that compiles
    release: str = ""  # the API to compile against
    source: str = ""  # the language level, which only sets the oldest JDK that can do


class Platform(NamedTuple):
    jdk: Jdk | None
    api: Archive | None = None  # stands in for the JDK's classes

    @property
    def archives(self) -> list[Archive]:
        return [self.api] if self.api else [*(self.jdk.archives if self.jdk else ())]

    @property
    def names_from(self) -> list[Path]:
        """An API lacks the parameter names that its JDK has."""
        return self.jdk.archives if self.api and self.jdk else []


def feature_of(version: str) -> int:
    """8 for `1.8` and `VERSION_1_8`, 21 for `21.0.2-tem` and `temurin-21`, 0 if there is no number."""
    found = _GRAAL_FEATURE.search(version) or _FEATURE.search(version)
    return int(found[1]) if found else 0


class Platforms:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._default = next(installed_jdks(), None)

    def running_jdk(self, folder: Path) -> Jdk | None:
        """The JDK that runs a build in this folder: that of a version manager's file, or the default."""
        wanted = self._pinned(folder)
        return (self._named(wanted, self._installed) if wanted else None) or self._default

    def platform(self, folder: Path, level: JavaLevel, homes: Iterable[Path] = ()) -> Platform:
        """`homes` are JDKs that the build names. One that is not installed is imitated by a newer one."""
        wanted, release = level.toolchain or self._pinned(folder), feature_of(level.release)
        least = max(feature_of(wanted), release, feature_of(level.source))
        named = [jdk for jdk in map(Jdk, homes) if jdk.archives]
        jdk = next(iter(named), self._default)
        if wanted or _feature(jdk) < least:
            every = [*named, *self._installed]
            jdk = self._named(wanted, every) or jdk
            if _feature(jdk) < least or not (is_range(wanted) or _feature(jdk) == feature_of(wanted)):
                # The oldest that is new enough, or else the newest.
                jdk = min(
                    every, key=lambda it: (_feature(it) < least, abs(_feature(it) - least)), default=None
                )
                release = release or (least if wanted and not is_range(wanted) else 0)
        for archive in jdk.archives if jdk else ():
            self._disk.state(archive)
        if jdk and 0 < release < _feature(jdk) > 8 and self._disk.is_file(jdk.home / "lib/ct.sym"):
            return Platform(jdk, ReleaseApi(jdk.home / "lib/ct.sym", release))
        return Platform(jdk)

    @cached_property
    def _installed(self) -> list[Jdk]:
        for folder in jdk_folders():
            self._disk.state(folder)  # Gradle may download a toolchain later
        toolchains = self._disk.xml(home() / ".m2/toolchains.xml")
        listed = [] if toolchains is None else toolchains.iterfind("toolchain/configuration/jdkHome")
        mavens = (Jdk(Path((it.text or "").strip())) for it in listed)
        return [*installed_jdks(), *(it for it in mavens if it.home.is_absolute() and it.archives)]

    def _pinned(self, folder: Path) -> str:
        for each in upwards(folder):
            for name, pattern in _VERSION_FILES.items():
                if found := pattern.search(self._disk.text(each / name)):
                    return found[1] if feature_of(found[1]) else ""
        return ""

    def _named(self, wanted: str, jdks: list[Jdk]) -> Jdk | None:
        def fits(jdk: Jdk) -> bool:
            if is_range(wanted):
                return matches(wanted, jdk.version)
            return _feature(jdk) == feature_of(wanted)

        fitting = filter(fits, jdks) if wanted else ()
        return min(fitting, key=lambda jdk: jdk.home.name != wanted, default=None)


def _feature(jdk: Jdk | None) -> int:
    return feature_of(jdk.version) if jdk else 0
