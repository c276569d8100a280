"""Builds and opens a training corpus.

On disk it is a flat file of token ids with lists of its words and files, and none of these is read whole.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from tqdm import tqdm

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.languages.java.syntax.source_text import is_generated
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_models.text.tokens import FIXED_TOKENS, is_name
from foretype_training.data.on_disk import DiskArray, DiskList, list_files, numbering, writing_list
from foretype_training.data.sources import SourceFile, project_names, read_sources
from foretype_training.data.split import CorpusFile, check_asked, choose_held_out

FORMAT = TensorFormat("corpus", 2)
_INDEX, _TOKENS = "index.safetensors", "tokens.int32"
_WORDS, _TRAIN, _DEV = "words", "train", "dev"
_PARTS = [_TOKENS, *(file.name for stem in (_WORDS, _TRAIN, _DEV) for file in list_files(Path(stem)))]
_TOKEN_ID = np.dtype("<i4")
_LEAST_NAME_SHARE = 0.12  # a long file with fewer names than this is a table of data
_LONG_FILE = 500


@dataclass(frozen=True)
class Corpus:
    words: Sequence[str]  # token ids index this; the fixed tokens come first
    tokens: DiskArray
    train: Sequence[CorpusFile]
    dev: Sequence[CorpusFile]
    digest: str

    @staticmethod
    def open(folder: Path) -> "Corpus":
        index = FORMAT.read(folder / _INDEX)
        header = index.header
        lists_in_header = "words" in header  # as in version 1
        checksums = {_TOKENS: header["tokens_sha256"]} if lists_in_header else header["sha256"]
        for name, checksum in checksums.items():
            if not (folder / name).is_file() or _checksum(folder / name) != checksum:
                raise ForetypeError(f"{folder / name} is missing or damaged: build the corpus again")
        tokens = DiskArray(folder / _TOKENS, _TOKEN_ID)
        if lists_in_header:
            documents, held_out = list(map(_document, header["documents"])), set(header["dev"])
            train = [document for document in documents if document.project not in held_out]
            dev = [document for document in documents if document.project in held_out]
            return Corpus(header["words"], tokens, train, dev, index.digest)
        return Corpus(
            DiskList(folder / _WORDS, str),
            tokens,
            DiskList(folder / _TRAIN, _document),
            DiskList(folder / _DEV, _document),
            index.digest,
        )


def build_corpus(sources: Sequence[Path], folder: Path, dev: Sequence[str], cap: int) -> Counter[str]:
    """Writes a corpus to `folder`.

    Returns how many files were kept, and how many left out for each reason.
    """
    check_asked(dev, project_names(sources))
    # Lists are text with common names. An interrupted build has moved its tokens in before them.
    if not (folder / _TOKENS).exists() and not (folder / _INDEX).exists():
        for name in _PARTS:
            if (folder / name).exists():
                raise ForetypeError(f"{folder / name} is no part of a corpus: choose another folder")
    tally: Counter[str] = Counter()
    with _draft_inside(folder) as draft:
        files = tqdm(read_sources(sources), unit=" files", disable=None)
        _write_tokens(_worth_learning(files, tally), cap, draft)
        _write_split(dev, draft)
        header = {"sha256": {name: _checksum(draft / name) for name in _PARTS}}
        for name in _PARTS:
            (draft / name).replace(folder / name)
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
    """A hash that finds duplicate files.

    It is equal for copies that differ only in layout, comments, literals, package or imports.
    """
    body = 0
    while body < len(tokens) and tokens[body] in ("package", "import") and ";" in tokens[body : body + 64]:
        body = tokens.index(";", body) + 1
    return hashlib.blake2b(" ".join(tokens[body:]).encode(), digest_size=12).digest()


def _worth_learning(
    files: Iterable[SourceFile], tally: Counter[str]
) -> Iterable[tuple[SourceFile, list[str]]]:
    """Yields the files to train on, with their tokens, and counts the others in `tally`."""
    with numbering() as seen:
        for file in files:
            tokens = lex(without_doubtful_quoting(file.text))
            if not tokens or "\0" in file.text:
                tally["empty or not text"] += 1
            elif is_generated(file.text):
                tally["generated"] += 1
            elif len(tokens) > _LONG_FILE and sum(map(is_name, tokens)) < _LEAST_NAME_SHARE * len(tokens):
                tally["data table"] += 1
            elif not seen.is_new(fingerprint(tokens)):
                tally["duplicate"] += 1
            else:
                tally["kept"] += 1
                yield file, tokens


@contextmanager
def _draft_inside(folder: Path) -> Iterator[Path]:
    """Gives a temporary folder inside `folder`. On failure, any folder made for it is removed."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=folder) as draft:
            yield Path(draft)
    except BaseException:
        with suppress(OSError):
            for path in made:
                path.rmdir()
        raise


def _write_tokens(files: Iterable[tuple[SourceFile, list[str]]], cap: int, draft: Path) -> None:
    with (
        numbering() as ids,
        writing_list(draft / _WORDS) as add_word,
        writing_list(draft / "all") as add_document,
        (draft / _TOKENS).open("wb") as out,
    ):

        def numbered(tokens: Sequence[str]) -> list[int]:
            for word in filter(ids.is_new, dict.fromkeys(tokens)):
                add_word(word)
            return list(map(ids.number_of, tokens))

        numbered(FIXED_TOKENS)
        end = 0
        for file, tokens in files:
            row = np.array(numbered(tokens[:cap]), _TOKEN_ID)
            out.write(row.tobytes())
            start, end = end, end + len(row)
            add_document((file.project, file.path, start, end))


def _write_split(asked: Sequence[str], draft: Path) -> None:
    documents = DiskList(draft / "all", _document)
    with closing(documents), writing_list(draft / _TRAIN) as train, writing_list(draft / _DEV) as dev:
        is_held_out = choose_held_out(documents, asked)
        for document in documents:
            (dev if is_held_out(document) else train)(astuple(document))


def _document(fields: list[Any]) -> CorpusFile:
    return CorpusFile(*fields)


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
