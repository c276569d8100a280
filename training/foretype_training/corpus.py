"""A corpus on disk: one flat file of token ids, read through a memory map, and an index of its files."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tqdm import tqdm

from foretype_models.arrays import Integers
from foretype_models.errors import ForetypeError
from foretype_models.lexer import FIXED_TOKENS, is_name, lex
from foretype_models.quoting import without_doubtful_quoting
from foretype_models.source_text import is_generated
from foretype_models.tensor_file import TensorFormat
from foretype_training.sources import SourceFile, read_sources

FORMAT = TensorFormat("corpus", 1)
_INDEX, _TOKENS = "index.safetensors", "tokens.int32"
_DEV_SHARE = 0.1
_LEAST_NAME_SHARE = 0.12  # a long file with fewer names than this is a table of data
_LONG_FILE = 500


@dataclass(frozen=True)
class Document:
    project: str
    path: str
    start: int
    end: int


@dataclass(frozen=True)
class Corpus:
    words: list[str]  # token ids index this; the fixed tokens come first
    tokens: Integers
    train: list[Document]
    dev: list[Document]
    digest: str

    @staticmethod
    def open(folder: Path) -> "Corpus":
        index = FORMAT.read(folder / _INDEX)
        documents = [Document(*fields) for fields in index.header["documents"]]
        file, dev = folder / _TOKENS, set(index.header["dev"])
        if not file.is_file() or _checksum(file) != index.header["tokens_sha256"]:
            raise ForetypeError(f"{file} is missing or damaged: build the corpus again")
        return Corpus(
            index.header["words"],
            np.memmap(file, "<i4", "r"),
            [document for document in documents if document.project not in dev],
            [document for document in documents if document.project in dev],
            index.digest,
        )


def build_corpus(sources: Sequence[Path], folder: Path, dev: Sequence[str], cap: int) -> Counter[str]:
    """Returns how many files were kept, and how many left out for each reason."""
    folder.mkdir(parents=True, exist_ok=True)
    ids = {token: index for index, token in enumerate(FIXED_TOKENS)}
    documents: list[Document] = []
    tally: Counter[str] = Counter()
    files = read_sources(sources)
    with TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch) / _TOKENS
        with draft.open("wb") as out:
            for file, tokens in _worth_learning(tqdm(files, unit=" files", disable=None), tally):
                row = np.array([ids.setdefault(token, len(ids)) for token in tokens[:cap]], "<i4")
                start = documents[-1].end if documents else 0
                documents.append(Document(file.project, file.path, start, start + len(row)))
                out.write(row.tobytes())
        header = {
            "dev": _choose_dev(documents, dev),
            "words": list(ids),
            "documents": [astuple(document) for document in documents],
            "tokens_sha256": _checksum(draft),
        }
        draft.replace(folder / _TOKENS)
    FORMAT.write(folder / _INDEX, header, {})
    return tally


def read_projects(sources: Sequence[Path]) -> dict[str, dict[str, str]]:
    """Each project's texts by path, without the files that a corpus leaves out."""
    projects: dict[str, dict[str, str]] = {}
    for file, _ in _worth_learning(read_sources(sources), Counter()):
        projects.setdefault(file.project, {})[file.path] = file.text
    if sources and not projects:
        raise ForetypeError("the sources hold no Java to learn from")
    return projects


def fingerprint(tokens: Sequence[str]) -> bytes:
    """Equal for copies that differ only in layout, comments, literals, package or imports."""
    body = 0
    while body < len(tokens) and tokens[body] in ("package", "import") and ";" in tokens[body : body + 64]:
        body = tokens.index(";", body) + 1
    return hashlib.blake2b(" ".join(tokens[body:]).encode(), digest_size=12).digest()


def _worth_learning(
    files: Iterable[SourceFile], tally: Counter[str]
) -> Iterable[tuple[SourceFile, list[str]]]:
    seen: set[bytes] = set()
    for file in files:
        tokens = lex(without_doubtful_quoting(file.text))
        mark = fingerprint(tokens)
        if not tokens or "\0" in file.text:
            tally["empty or not text"] += 1
        elif is_generated(file.text):
            tally["generated"] += 1
        elif mark in seen:
            tally["duplicate"] += 1
        elif len(tokens) > _LONG_FILE and sum(map(is_name, tokens)) < _LEAST_NAME_SHARE * len(tokens):
            tally["data table"] += 1
        else:
            tally["kept"] += 1
            seen.add(mark)
            yield file, tokens


def _choose_dev(documents: Sequence[Document], asked: Sequence[str]) -> list[str]:
    sizes: Counter[str] = Counter()
    for document in documents:
        sizes[document.project] += document.end - document.start
    if not sizes:
        raise ForetypeError("the sources hold no Java to learn from")
    if unknown := sorted(set(asked) - set(sizes)):
        raise ForetypeError(f"no project is named {unknown[0]}; there are: {', '.join(sorted(sizes))}")
    dev, room = list(asked), _DEV_SHARE * sizes.total()
    if not asked:
        for project in sorted(sizes, key=lambda name: zlib.crc32(name.encode())):
            if sizes[project] <= room:
                dev.append(project)
                room -= sizes[project]
        dev = dev or [min(sizes, key=sizes.__getitem__)]
    if set(dev) == set(sizes):
        raise ForetypeError(
            "a corpus is split by project, so it needs one to train on and another to hold out"
        )
    return dev


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
