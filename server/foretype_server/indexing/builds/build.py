"""Reads a workspace's build files, and tells each source file's class path and encoding."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from foretype_models.languages.java.indexer import JavaIndex, types_of
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.catalog import Archive, Catalog
from foretype_models.languages.java.types.source_set import SourceSet, source_folder
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.indexing.builds.compilation import Compilation
from foretype_server.indexing.builds.disk import Disk, upwards
from foretype_server.indexing.builds.encodings import codec_of
from foretype_server.indexing.builds.gradle import SCRIPT_ENDINGS
from foretype_server.indexing.builds.platforms import JavaLevel, Platforms, feature_of
from foretype_server.indexing.builds.report import BuildReport
from foretype_server.indexing.paths import real

_MODULE_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_NAMES = ("pom.xml", "gradle.properties", "lombok.config")


def is_build_file(name: str) -> bool:
    return name in _NAMES or name.endswith((*SCRIPT_ENDINGS, ".versions.toml"))


class Build:
    """What the build files of a workspace folder say. Their keys are paths within it."""

    def __init__(self, root: Path, build_files: Iterable[str]) -> None:
        # Imported here, by the indexing thread, so that the first completion does not wait for them.
        from foretype_server.indexing.builds.gradle.compilations import gradle_compilations
        from foretype_server.indexing.builds.maven.compilations import maven_compilations

        self._root, self._keys, self._disk = root, frozenset(build_files), Disk()
        paths = sorted((root / key for key in self._keys), key=lambda path: (len(path.parts), path))
        self._lombok_configs = {
            self._key(it.parent): self._disk.text(it) for it in paths if it.name == "lombok.config"
        }
        platforms = Platforms(self._disk)
        found = [
            *maven_compilations([it for it in paths if it.name == "pom.xml"], platforms, self._disk),
            *gradle_compilations(paths, platforms, self._disk),
        ]
        self.compilations = [*found, *self._for_later_releases(found, platforms)]
        self._default_platform = platforms.platform(root, JavaLevel())
        every = [self._default_platform, *(it.platform for it in self.compilations)]
        self._jdk = max(
            (it.jdk for it in every if it.jdk), key=lambda it: feature_of(it.version), default=None
        )
        self._by_folder: dict[str, list[Compilation]] = {}
        for compilation in self.compilations:
            for folder in self._keys_of(compilation.folders):
                self._by_folder.setdefault(folder, []).append(compilation)
        # A build's encoding also holds for the files beside its source folders.
        self._codecs = {key: codec_of(its[0].encoding) for key, its in self._by_folder.items()}
        if len(codecs := set(self._codecs.values())) == 1:
            self._codecs = {"": codecs.pop()}

    def is_outdated(self, build_files: Iterable[str]) -> bool:
        """Whether a build file has changed, or a dependency has arrived or been replaced."""
        return frozenset(build_files) != self._keys or self._disk.has_changed()

    def report(self, source_keys: Iterable[str]) -> BuildReport:
        """Leaves out the compilations without Java sources, whose libraries a build may never fetch."""
        folders = {source_folder(key, self._by_folder) for key in source_keys}
        used = [it for it in self.compilations if not folders.isdisjoint(self._keys_of(it.folders))]
        return BuildReport.of(used, self._default_platform.jdk)

    def encoding_of(self, key: str) -> str:
        folder = source_folder(key, self._codecs)
        return "utf-8" if folder is None else self._codecs[folder]

    @property
    def archives(self) -> list[Archive]:
        """Those of all class paths, for the files that are in no source set."""
        platforms = [it.platform.api for it in self.compilations if isinstance(it.platform.api, Path)]
        libraries = (path for it in self.compilations for path in it.class_path.archives)
        return list(dict.fromkeys((*(self._jdk.archives if self._jdk else ()), *platforms, *libraries)))

    def applied_to(self, snapshot: ProjectSnapshot) -> ProjectSnapshot:
        """The snapshot with this build's libraries and source sets. It lists the archives that are new."""
        of_platforms = ((*it.platform.archives, *it.platform.names_from) for it in self.compilations)
        catalog = Catalog((*self.archives, *(archive for it in of_platforms for archive in it)))
        library = ArchiveLibrary(self.archives, catalog=catalog)
        types = types_of(snapshot).with_library(library, self._source_sets(catalog))
        return snapshot.with_index(JavaIndex(types.with_lombok_configs(self._lombok_configs)))

    def _source_sets(self, catalog: Catalog) -> Iterator[SourceSet]:
        """A folder that several compilations share sees what any of them does."""
        shared: dict[tuple[int, ...], set[str]] = {}
        for folder, owners in self._by_folder.items():
            shared.setdefault(tuple(map(id, owners)), set()).add(folder)
        for folders in shared.values():
            owners = self._by_folder[min(folders)]
            paths = [it.class_path for it in owners]
            archives = [*owners[0].platform.archives, *(archive for it in paths for archive in it.archives)]
            yield SourceSet(
                frozenset(folders),
                frozenset(key for it in owners for key in self._keys_of(it.folders | it.class_path.folders)),
                ArchiveLibrary(archives, owners[0].platform.names_from, catalog),
                all(it.is_complete for it in paths),
            )

    def _for_later_releases(self, found: list[Compilation], platforms: Platforms) -> Iterator[Compilation]:
        """A multi-release jar has folders such as `src/main/java11`, which use that release's API."""
        for compilation in (it for it in found if it.platform.api and not isinstance(it.platform.api, Path)):
            parents = (it for it in compilation.folders if it.parent.name == "src")
            for folder in (child for it in parents for child in self._disk.children(it)):
                if named := re.fullmatch(r"java-?(\d\d?)", folder.name):
                    seen = replace(
                        compilation.class_path, folders=compilation.class_path.folders | compilation.folders
                    )
                    platform = platforms.platform(folder, JavaLevel(release=named[1]))
                    yield replace(compilation, folders={folder}, class_path=seen, platform=platform)

    def _keys_of(self, folders: Iterable[Path]) -> list[str]:
        return [self._key(it) for it in folders if it.is_relative_to(self._root)]

    def _key(self, folder: Path) -> str:
        return "".join(f"{part}/" for part in folder.parts[len(self._root.parts) :])


def declared_encoding(file: Path) -> str:
    """The encoding of one file, by the build files above it, for a command that scans no workspace."""
    file = real(file)
    found = tuple(
        path for it in upwards(file.parent) for name in _MODULE_FILES if os.path.lexists(path := it / name)
    )
    return _build_of(found).encoding_of(file.relative_to(found[-1].parent).as_posix()) if found else "utf-8"


@lru_cache(maxsize=8)
def _build_of(build_files: tuple[Path, ...]) -> Build:
    root = build_files[-1].parent
    return Build(root, (it.relative_to(root).as_posix() for it in build_files))
