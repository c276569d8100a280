"""The files of a project under evaluation, and the part of one that a model may see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, takewhile
from pathlib import Path

import numpy as np

from foretype_models.baselines.language_model import Preprocessing
from foretype_models.errors import ForetypeError
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import scan
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.languages.java.syntax.source_text import is_generated
from foretype_models.project.record import FileRecord
from foretype_models.text.source_file import decode
from foretype_models.text.spacing import NEW_LINE, gaps_before
from foretype_training.data.sources import read_sources


@dataclass(frozen=True)
class Prefix:
    """All that comes before a token. It stops short of the space in front of it, which would give it away."""

    key: str
    text: str
    tokens: list[str]
    lines: list[int]


@dataclass(frozen=True, eq=False)
class File:
    key: str  # the path within its project
    text: str
    tokens: list[str]  # none for a generated file, which is only indexed
    ends: list[int]  # each token's offset in `text`
    lines: list[int]  # each token's line, counting only those that hold code

    @staticmethod
    def of_java(key: str, text: str) -> "File":
        sound = without_doubtful_quoting(text)
        found = [] if is_generated(text) else list(scan(sound))
        starts, ends = np.array([token[1:] for token in found], np.int64).reshape(-1, 2).T
        lines = np.cumsum(gaps_before(sound, starts, ends) == NEW_LINE) - 1
        return File(key, sound, [token[0] for token in found], ends.tolist(), lines.tolist())

    @staticmethod
    def of_ready_tokens(key: str, text: str) -> "File":
        rows = Preprocessing(language="tokens").lines(text)
        tokens = [token for row in rows for token in row]
        ends = [end - 1 for end in accumulate(len(token) + 1 for token in tokens)]
        lines = [line for line, row in enumerate(rows) for _ in row]
        return File(key, "\n".join(map(" ".join, rows)), tokens, ends, lines)

    @cached_property
    def record(self) -> FileRecord:
        return FileRecord.of(self.text, JAVA, declarations_only=not self.tokens)

    @property
    def package(self) -> str:
        return "".join(takewhile(";".__ne__, self.tokens[1:64])) if self.tokens[:1] == ["package"] else ""

    def before(self, position: int) -> Prefix:
        end = self.ends[position - 1] if position else 0
        return Prefix(self.key, self.text[:end], self.tokens[:position], self.lines[:position])


def read_java(sources: Sequence[Path]) -> Iterator[tuple[str, list[File]]]:
    """Each project's name and files."""
    for name, files in groupby(read_sources(sources), lambda file: file.project):
        yield name, [File.of_java(file.path, file.text) for file in files if "\0" not in file.text]


def read_ready_tokens(sources: Sequence[Path]) -> Iterator[tuple[str, list[File]]]:
    """Yields each project's name and files. A project is one file of tokens, or a folder of them."""
    for source in sources:
        if not source.exists():
            raise ForetypeError(f"{source}: no such file or folder")
        found = {path.relative_to(source).as_posix(): path for path in source.rglob("*") if path.is_file()}
        paths = found if source.is_dir() else {source.name: source}
        texts = {key: decode(paths[key].read_bytes()) for key in sorted(paths) if "/." not in f"/{key}"}
        files = [File.of_ready_tokens(key, text) for key, text in texts.items() if "\0" not in text]
        yield source.as_posix(), files
