"""Keeps up with the literals of a project's files. They are never stored, so each start reads them anew."""

from collections.abc import Mapping
from pathlib import Path

from foretype_models.project.literals import FileLiterals, ProjectLiterals
from foretype_server.indexing.builds.build import Build
from foretype_server.indexing.reading import read_source
from foretype_server.indexing.record_table import IndexEntry


class LiteralIndex:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._digests: dict[str, str] = {}
        self._literals: dict[str, FileLiterals] = {}

    def updated(self, files: Mapping[str, IndexEntry], build: Build) -> ProjectLiterals | None:
        """None if no file's literals have changed on the disk. Generated files are left out."""
        digests = {key: entry.digest for key, entry in files.items() if entry.record.words}
        earlier, self._literals = (
            self._literals,
            {
                key: self._literals[key] if self._digests.get(key) == digest else self._read(key, build)
                for key, digest in digests.items()
            },
        )
        self._digests = digests
        return None if self._literals == earlier else ProjectLiterals(self._literals)

    def _read(self, key: str, build: Build) -> FileLiterals:
        return FileLiterals.of(read_source(self._root / key, build.encoding_of(key)) or "")
