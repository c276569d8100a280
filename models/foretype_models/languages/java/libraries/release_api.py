"""Reads the API of an earlier Java release from a JDK's `lib/ct.sym`, as `javac --release` does.

It is a zip of class files without code, such as `9AB/java.base/java/util/List.sig`. The first folder
names the releases that share the file, one digit in base 36 for each.
"""

from pathlib import Path
from typing import NamedTuple

from foretype_models.languages.java.libraries.class_file import ClassFile
from foretype_models.languages.java.libraries.container import MAX_ENTRY_BYTES, ArchiveListing
from foretype_models.languages.java.libraries.zip_directory import entries, read_entry

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class ReleaseApi(NamedTuple):
    path: Path
    release: int

    def listing(self) -> ArchiveListing:
        """A release that is older than all in the file gets the oldest."""
        with self.path.open("rb") as file:
            files = [
                (*name.partition("/"), handle) for name, handle in entries(file) if name.endswith(".sig")
            ]
        present = set("".join({it[0] for it in files}))
        digit = min(present.intersection(_DIGITS[self.release :]))
        listing = ArchiveListing()
        for releases, _, name, handle in files:
            if digit in releases:
                folder, _, type_name = name.removesuffix(".sig").rpartition("/")
                module, _, below = folder.partition("/")
                if type_name == "module-info":
                    listing.modules.append(ClassFile(self.read(handle)).module())
                else:  # JDK 11 has no folders for modules
                    package = (below if "." in module else folder).replace("/", ".")
                    listing.classes.setdefault(package, {})[type_name] = handle
        if listing.modules:
            exported = {package for module in listing.modules for package in module.exports}
            listing.classes = {name: types for name, types in listing.classes.items() if name in exported}
        return listing

    def read(self, handle: int) -> bytes:
        with self.path.open("rb") as file:
            return read_entry(file, handle, MAX_ENTRY_BYTES)
