"""The Java files that a path stands for, as they are on disk now."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.syntax.source_text import is_generated
from foretype_server.engine.document import Document
from foretype_server.engine.file_completion import offset_in, read_file
from foretype_server.indexing.builds.build import declared_encoding
from foretype_server.indexing.paths import nearest_files, real
from foretype_server.indexing.reading import read_source
from foretype_server.indexing.scan import scan

MOST_NEARBY_BYTES = 6_000_000


def text_before(file: Path, line: int, column: int) -> str:
    document = Document(read_file(file))
    return document.text[: offset_in(document, file, line, column)]


def texts_of(paths: Sequence[Path], most_bytes: int | None = None) -> Iterator[tuple[Path, str]]:
    """Each file once, by its real path. A bad path is refused before any file is given."""
    named = {real(path): read_file(path) for path in paths if not path.is_dir()}
    sizes: dict[Path, int] = {}
    for folder in filter(Path.is_dir, paths):
        sizes |= written_files(real(folder))
    if most_bytes and sum(sizes.values()) > most_bytes:
        limit = f"{most_bytes / 1e6:g} MB"
        raise ForetypeError(f"{', '.join(map(str, paths))}: over {limit} of Java: name a smaller folder")
    yield from named.items()
    yield from _written_texts([file for file in sizes if file not in named])


def nearby_texts(root: Path, file: Path) -> Iterator[tuple[Path, str]]:
    """The project's files, or in a large one those nearest to `file`."""
    return _written_texts(nearest_files(file, written_files(root), MOST_NEARBY_BYTES))


def written_files(folder: Path) -> dict[Path, int]:
    """Returns the size of each Java file in a folder that is not generated."""
    found = sorted(scan(folder).sources.items())
    return {folder / key: source.stamp.size for key, source in found if not source.generated}


def _written_texts(files: list[Path]) -> Iterator[tuple[Path, str]]:
    for file in files:
        text = read_source(file)
        if text and not text.isascii():
            text = read_source(file, declared_encoding(file))
        if text and "\0" not in text and not is_generated(text):
            yield file, text
