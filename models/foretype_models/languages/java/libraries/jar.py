"""Reads class jars, source jars, the JDK's src.zip and Android's .aar files."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from foretype_models.languages.java.libraries.class_file import ClassFile
from foretype_models.languages.java.libraries.container import (
    MAX_ENTRY_BYTES,
    READ_ERRORS,
    ArchiveListing,
    ModuleDescriptor,
)
from foretype_models.languages.java.libraries.zip_directory import entries, read_entry
from foretype_models.text.source_file import decode

_MAX_NESTED_JAR_BYTES = 8_000_000
_MODULE_ROOT = re.compile(r"(?:META-INF/versions/\d+)?")
_AUTOMATIC_NAME = re.compile(r"^Automatic-Module-Name: *([\w.]+)", re.MULTILINE)
_UNQUALIFIED_EXPORT = re.compile(r"^\s*exports\s+([\w.]+)\s*;", re.MULTILINE)


class Jar:
    def __init__(self, path: Path) -> None:
        self._path = path

    def listing(self) -> ArchiveListing:
        folders: dict[tuple[str, str], dict[str, int]] = {}
        descriptor = manifest = None
        with self._open() as file:
            for path, handle in entries(file):
                folder, _, file_name = path.rpartition("/")
                name, _, extension = file_name.rpartition(".")
                if file_name == "module-info.class" and _MODULE_ROOT.fullmatch(folder):
                    descriptor = handle
                elif path == "META-INF/MANIFEST.MF":
                    manifest = handle
                elif extension in ("class", "java"):
                    folders.setdefault((folder, extension), {})[name] = handle
        exports = {
            folder: set(_UNQUALIFIED_EXPORT.findall(decode(self.read(names["module-info"]))))
            for (folder, extension), names in folders.items()
            if extension == "java" and "module-info" in names and folder and "/" not in folder
        }
        listing = ArchiveListing()
        for (folder, extension), names in folders.items():
            module, _, below = folder.partition("/")
            # No part of a package has a dot in its name, so such a folder is a module.
            package = (below if module in exports or "." in module else folder).replace("/", ".")
            if module not in exports or package in exports[module]:
                packages = listing.sources if extension == "java" else listing.classes
                packages.setdefault(package, {}).update(names)
        with suppress(*READ_ERRORS):  # the classes are of use without their module
            if descriptor is not None:
                listing.modules.append(ClassFile(self.read(descriptor)).module())
            elif manifest is not None and listing.classes:
                listing.modules += _automatic_module(self.read(manifest), listing.classes)
        return listing

    def read(self, handle: int) -> bytes:
        with self._open() as file:
            return read_entry(file, handle, MAX_ENTRY_BYTES)

    def _open(self) -> BinaryIO:
        if self._path.suffix == ".aar":
            return io.BytesIO(_nested_jar(self._path, self._path.stat().st_mtime_ns))
        return self._path.open("rb")


def _automatic_module(manifest: bytes, packages: Iterable[str]) -> list[ModuleDescriptor]:
    """A jar that only names its module exports every package."""
    name = _AUTOMATIC_NAME.search(re.sub(r"\r?\n ", "", decode(manifest)))
    exports = tuple(it for it in packages if it and not it.startswith("META-INF"))
    return [ModuleDescriptor(name[1], exports)] if name else []


@lru_cache(maxsize=4)
def _nested_jar(aar: Path, _modified: int) -> bytes:
    with aar.open("rb") as file:
        return read_entry(file, dict(entries(file))["classes.jar"], _MAX_NESTED_JAR_BYTES)
