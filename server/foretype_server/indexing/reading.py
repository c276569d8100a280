"""Turns files and unsaved texts into records, in a child process."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from foretype_models.languages.plain.files import is_indexed
from foretype_models.languages.registry import DEFAULT_LANGUAGE, language_of
from foretype_models.project.indexer import Indexer
from foretype_models.project.record import FileRecord
from foretype_models.text.language import Language
from foretype_models.text.source_file import MAX_SOURCE_BYTES, decode
from foretype_server.indexing.child import Child, ChildError, OverCapError

MOST_INDEXER_BYTES = 300_000_000
_BATCH = 24
_MOST_FAILURES_IN_A_ROW = 4


@dataclass(frozen=True)
class ReadRequest:
    key: str
    source: Path | str  # a file, or a text
    generated: bool
    known_digest: str = ""  # a text with this digest need not be parsed again
    encoding: str = "utf-8"


@dataclass(frozen=True)
class ReadResult:
    digest: str = ""  # empty for a file that is skipped
    packed: bytes = b""  # the record; empty too if the digest was known
    problem: str | None = None  # completes a sentence that starts with the file's name


def indexing_child() -> Child:
    return Child("indexer", idle_seconds=1, cpu_seconds=120, most_bytes=MOST_INDEXER_BYTES)


def read_all(child: Child, requests: Iterable[ReadRequest]) -> Iterator[tuple[str, ReadResult]]:
    """Yields each key with its result. If the child dies, that batch's files are retried one by one."""
    batches: deque[list[ReadRequest]] = deque()
    for request in requests:
        if not batches or len(batches[-1]) == _BATCH:
            batches.append([])
        batches[-1].append(request)
    suspects: set[str] = set()
    failures, failure = 0, ""
    while batches and failures < _MOST_FAILURES_IN_A_ROW:
        batch = batches.popleft()
        try:
            with child.turn():
                results = child.call(partial(_read_batch, batch))
            failures = 0
        except ChildError as error:
            # A file that needs too much memory says nothing of the others, so the work goes on.
            failures = 0 if isinstance(error, OverCapError) else failures + 1
            failure = f"is left out: the process that indexes files failed on it ({error})"
            if batch[0].key not in suspects:
                suspects.update(it.key for it in batch)
                batches.extendleft([it] for it in batch)
                continue
            results = [ReadResult(problem=failure)]
        yield from zip((it.key for it in batch), results, strict=True)
    yield from ((it.key, ReadResult(problem=failure)) for batch in batches for it in batch)


def read_source(path: Path, encoding: str = "utf-8") -> str | None:
    """Returns a file's text, or None if it is unreadable or too large."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError:
        return None
    return decode(data, encoding) if len(data) <= MAX_SOURCE_BYTES else None


def language_of_record(key: str) -> Language:
    return language_of(key) or DEFAULT_LANGUAGE


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _read_batch(batch: list[ReadRequest]) -> list[ReadResult]:
    return list(map(read_now, batch))


def read_now(request: ReadRequest) -> ReadResult:
    source, language = request.source, language_of_record(request.key)
    indexer = language.service(Indexer)
    text = read_source(source, request.encoding) if isinstance(source, Path) else source
    if text is None:
        return ReadResult()
    if language.is_plain:
        return _read_plain(request, text, language)
    if "\0" in text:
        return ReadResult(problem=indexer.encoding_problem(text))
    digest = digest_of(text)
    if digest == request.known_digest:
        return ReadResult(digest)
    record = FileRecord.of(text, language, declarations_only=request.generated or indexer.is_generated(text))
    return ReadResult(digest, record.to_bytes(), indexer.encoding_problem(text))


def _read_plain(request: ReadRequest, text: str, language: Language) -> ReadResult:
    is_generated = request.generated or language.service(Indexer).is_generated(text)
    if is_generated or not is_indexed(request.key, len(text)):
        return ReadResult()
    if "\0" in text:  # only UTF-16, with its BOM, is a problem: a `.ts` may be a video
        problem = language.service(Indexer).encoding_problem(text)
        return ReadResult(problem=problem if text.startswith("\ufffd" * 2) else None)
    packed = FileRecord.of(text, language).to_bytes()
    # A digest of the text itself would let anyone who has the stored keys try out passwords.
    return ReadResult(digest_of(packed.hex()), packed)
