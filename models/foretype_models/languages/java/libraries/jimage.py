"""Reads `lib/modules`, the image that holds the classes of every JDK from 9 on.

After the header come a hash table, the offset of each entry's attributes, those attributes, the
strings that they refer to, and the contents.
"""

import struct
from pathlib import Path

from foretype_models.languages.java.libraries.class_file import ClassFile
from foretype_models.languages.java.libraries.container import (
    MAX_DIRECTORY_BYTES,
    MAX_ENTRY_BYTES,
    ArchiveListing,
    inflate,
)

_HEADER = struct.Struct("=I12xIII")  # magic; entries; sizes of the attributes and of the strings
_MAGIC = 0xCAFEDADA
_COMPRESSION_HEADER_BYTES = 29
_MODULE, _FOLDER, _NAME, _EXTENSION, _OFFSET, _PACKED_SIZE, _SIZE = range(1, 8)
_KINDS = 32  # all that five bits can name, since newer JDKs add kinds
_LONGEST_ATTRIBUTES = 9 * _KINDS


class JImage:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            magic, self._count, attributes_size, strings_size = _HEADER.unpack(file.read(_HEADER.size))
        self._attributes_start: int = _HEADER.size + 8 * self._count
        self._strings_start: int = self._attributes_start + attributes_size
        self._contents_start: int = self._strings_start + strings_size
        if magic != _MAGIC or self._contents_start > MAX_DIRECTORY_BYTES:
            raise ValueError("not a JDK image")

    def listing(self) -> ArchiveListing:
        with self._path.open("rb") as file:
            index = file.read(self._contents_start)

        def string(offset: int) -> str:
            start = self._strings_start + offset
            return index[start : index.index(0, start)].decode("utf-8", "replace")

        # Entries are grouped by their leading bytes, so that most of them, being in packages that are
        # not exported, are never decoded.
        folders: dict[bytes, list[int]] = {}
        for offset in struct.unpack_from(f"={self._count}I", index, _HEADER.size + 4 * self._count):
            start = end = self._attributes_start + offset
            while _MODULE <= index[end] >> 3 <= _FOLDER:
                end += 2 + (index[end] & 7)
            folders.setdefault(index[start:end], []).append(start)

        def classes(handles: list[int]) -> dict[str, int]:
            described = ((_attributes(index, handle), handle) for handle in handles)
            return {
                string(it[_NAME]): handle for it, handle in described if string(it[_EXTENSION]) == "class"
            }

        packages = {}
        for leading_bytes, handles in folders.items():
            folder = _attributes(leading_bytes + b"\0", 0)
            packages[string(folder[_MODULE]), string(folder[_FOLDER])] = handles
        listing = ArchiveListing()
        for (module, folder_name), handles in packages.items():
            if not folder_name and (descriptor := classes(handles).get("module-info")):
                listing.modules.append(ClassFile(self.read(descriptor)).module())
                for exported in listing.modules[-1].exports:
                    listing.classes[exported] = classes(
                        packages.get((module, exported.replace(".", "/")), [])
                    )
        return listing

    def read(self, handle: int) -> bytes:
        with self._path.open("rb") as file:
            file.seek(handle)
            entry = _attributes(file.read(_LONGEST_ATTRIBUTES), 0)
            file.seek(self._contents_start + entry[_OFFSET])
            data = file.read(min(entry[_PACKED_SIZE] or entry[_SIZE], MAX_ENTRY_BYTES))
        return inflate(data[_COMPRESSION_HEADER_BYTES:], MAX_ENTRY_BYTES) if entry[_PACKED_SIZE] else data


def _attributes(data: bytes, at: int) -> list[int]:
    """Values by kind. Each is stored as a byte of kind and length, then a big-endian number."""
    values = [0] * _KINDS
    while kind := data[at] >> 3:
        end = at + 2 + (data[at] & 7)
        values[kind] = int.from_bytes(data[at + 1 : end])
        at = end
    return values
