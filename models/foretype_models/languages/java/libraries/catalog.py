"""An immutable, compact index of which archive holds which type."""

import logging
import re
import sys
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from foretype_models.languages.java.libraries.class_file import is_identifier
from foretype_models.languages.java.libraries.container import READ_ERRORS, Container
from foretype_models.languages.java.libraries.jar import Jar
from foretype_models.languages.java.libraries.jimage import JImage
from foretype_models.languages.java.libraries.release_api import ReleaseApi

Archive = Path | ReleaseApi

_LOG = logging.getLogger(__name__)
_JDK_INTERNAL = re.compile(r"(?:sun|jdk\.internal|(?:com\.sun|jdk)\.(?:.*\.)?internal)(?:\.|$)")
_NAMED_TYPE = re.compile(r"[^\W\d]\w*+(?:\$[^\W\d]\w*+)*+")  # not `Map$1` or `package-info`


class Entry(NamedTuple):
    container: Container
    handle: int
    is_source: bool

    def read(self) -> bytes:
        return self.container.read(self.handle)


class PackageListing(NamedTuple):
    """One package of one archive. The names are one string, as an object each would triple the memory."""

    container: Container
    is_source: bool
    names: str  # `/List/Map/Map$Entry/`
    handles: "array[int]"

    def entry(self, binary_name: str) -> Entry | None:
        """The file that may declare this type."""
        at = self.names.find(f"/{binary_name.partition('$')[0] if self.is_source else binary_name}/")
        if at < 0:
            return None
        return Entry(self.container, self.handles[self.names.count("/", 0, at)], self.is_source)

    def top_level_types(self) -> Iterator[str]:
        return (name for name in self.names.split("/") if name and "$" not in name)


class ArchiveIndex:
    """The packages and modules of one archive."""

    def __init__(self, container: Container) -> None:
        listing = container.listing()
        self.container, self.modules = container, listing.modules
        self.packages: list[tuple[str, PackageListing]] = []
        for is_source, packages in ((False, listing.classes), (True, listing.sources)):
            for package, handles in packages.items():
                names = list(filter(_NAMED_TYPE.fullmatch, handles))
                if names and all(map(is_identifier, package.split("."))) and not _JDK_INTERNAL.match(package):
                    packed_handles = array("Q", map(handles.__getitem__, names))
                    listed = PackageListing(container, is_source, f"/{'/'.join(names)}/", packed_handles)
                    self.packages.append((sys.intern(package), listed))


_in_use: WeakValueDictionary[tuple[Archive, int, int, int], ArchiveIndex] = WeakValueDictionary()


class Catalog:
    """The archives of all of a project's class paths. Damaged ones are left out."""

    def __init__(self, archives: Iterable[Archive]) -> None:
        self.indexes: dict[Archive, ArchiveIndex] = {}
        self.listings: dict[str, list[PackageListing]] = {}  # by package
        self.packages_with: dict[str, tuple[str, ...]] = {}  # by a top-level type's simple name
        for archive in dict.fromkeys(archives):
            try:
                self.indexes[archive] = _index_of(archive)
            except READ_ERRORS as error:
                _LOG.info("Skipped the archive %s: %s", archive, error)
                continue
            for package, listed in self.indexes[archive].packages:
                self._add(package, listed)
        self.simple_names = sorted(self.packages_with)
        self.package_names = sorted(self.listings)

    def _add(self, package: str, listed: PackageListing) -> None:
        self.listings.setdefault(package, []).append(listed)
        alone = (package,)  # shared by every name that no other package has
        for name in listed.top_level_types():
            if package not in (known := self.packages_with.setdefault(name, alone)):
                self.packages_with[name] = known + alone


def _index_of(archive: Archive) -> ArchiveIndex:
    """Lists an archive, unless another catalog has it and the file is unchanged."""
    path = archive if isinstance(archive, Path) else archive.path
    if not path.is_file():  # opening a pipe would wait for ever
        raise FileNotFoundError("not a file")
    status = path.stat()
    key = archive, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    if (index := _in_use.get(key)) is None:
        index = _in_use[key] = ArchiveIndex(_container(archive))
    return index


def _container(archive: Archive) -> Container:
    if isinstance(archive, ReleaseApi):
        return archive
    return JImage(archive) if archive.name == "modules" else Jar(archive)
