"""An immutable, compact index of which archive holds which type."""

import logging
import re
import sys
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from foretype_models.java.libraries.container import READ_ERRORS, Container
from foretype_models.java.libraries.jar import Jar
from foretype_models.java.libraries.jimage import JImage

_LOG = logging.getLogger(__name__)
_PACKAGE = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_JDK_INTERNAL = re.compile(r"(?:sun|jdk\.internal|(?:com\.sun|jdk)\.(?:.*\.)?internal)(?:\.|$)")
_NAMED_TYPE = re.compile(r"[^\W\d]\w*+(?:\$[^\W\d]\w*+)*+")  # not `Map$1` or `package-info`


class Entry(NamedTuple):
    container: Container
    handle: int
    is_source: bool

    def read(self) -> bytes:
        return self.container.read(self.handle)


class _PackageListing(NamedTuple):
    """One package of one archive. The names are one string, as an object each would triple the memory."""

    container: Container
    is_source: bool
    names: str  # `/List/Map/Map$Entry/`
    handles: "array[int]"


class Catalog:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._packages: dict[str, list[_PackageListing]] = {}
        self._packages_with: dict[str, tuple[str, ...]] = {}
        self._subpackages: dict[str, set[str]] = {}
        for path in dict.fromkeys(paths):
            try:
                self._add_archive(path)
            except READ_ERRORS as error:
                _LOG.info("Skipped the archive %s: %s", path, error)
        self.simple_names = sorted(self._packages_with)

    def entries(self, package: str, binary_name: str) -> Iterator[Entry]:
        """The files that may declare this type, those of earlier archives first."""
        for listed in self._packages.get(package, ()):
            at = listed.names.find(f"/{binary_name.partition('$')[0] if listed.is_source else binary_name}/")
            if at >= 0:
                yield Entry(
                    listed.container, listed.handles[listed.names.count("/", 0, at)], listed.is_source
                )

    def packages_with(self, simple_name: str) -> tuple[str, ...]:
        return self._packages_with.get(simple_name, ())

    def top_level_types(self, package: str) -> set[str]:
        listings = self._packages.get(package, ())
        return {name for listed in listings for name in listed.names.split("/") if name and "$" not in name}

    def subpackages(self, package: str) -> frozenset[str]:
        return frozenset(self._subpackages.get(package, ()))

    def _add_archive(self, path: Path) -> None:
        if not path.is_file():  # opening a pipe would wait for ever
            raise FileNotFoundError("not a file")
        container = JImage(path) if path.name == "modules" else Jar(path)
        listing = container.listing()
        for is_source, packages in ((False, listing.classes), (True, listing.sources)):
            for package, handles in packages.items():
                names = list(filter(_NAMED_TYPE.fullmatch, handles))
                if names and _PACKAGE.fullmatch(package) and not _JDK_INTERNAL.match(package):
                    packed_handles = array("Q", map(handles.__getitem__, names))
                    listed = _PackageListing(container, is_source, f"/{'/'.join(names)}/", packed_handles)
                    self._add_package(sys.intern(package), listed, names)

    def _add_package(self, package: str, listed: _PackageListing, names: list[str]) -> None:
        self._packages.setdefault(package, []).append(listed)
        alone = (package,)  # shared by every name that no other package has
        for name in names:
            if "$" not in name and package not in (known := self._packages_with.setdefault(name, alone)):
                self._packages_with[name] = known + alone
        while package:
            package, _, child = package.rpartition(".")
            self._subpackages.setdefault(package, set()).add(child)
