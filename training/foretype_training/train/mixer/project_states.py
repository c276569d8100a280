"""The states that a project can be in when someone types, from unknown to learned."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import Literal

from foretype_models.languages.java.indexer import outline_of, with_library
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.syntax.declarations import Library
from foretype_models.languages.registry import language_of
from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.tokens import PLACEHOLDERS
from foretype_training.data.libraries import ExternalLibrary

Stage = Literal["unknown", "junk", "begun", "counted", "learned", "changed"]
FineTune = Callable[[Mapping[str, FileRecord]], DynamicCopy | None]
_HELD_ONE_IN = 5
_JUNK_FILES = 4
_BEGUN_WITH = (2000, 5000, 12_000)  # tokens
_LEARNED_TOKENS = 75_000  # fine-tuning is the slowest part, so of a large project it reads some folders only


@dataclass(frozen=True)
class ProjectState:
    stage: Stage
    snapshot: ProjectSnapshot
    unseen: list[str]  # keys of the files to type, which nothing in the snapshot has read
    share: float  # of the project's examples


def project_states(
    texts: Mapping[str, str], library: Library, fine_tune: FineTune, random: Random
) -> Iterator[ProjectState]:
    """The last state has the fullest snapshot."""
    records = {key: FileRecord.of(text, JAVA) for key, text in texts.items()}
    keys = random.sample(sorted(texts), len(texts))
    bare = _with_library(library, records)
    yield ProjectState("unknown", bare, keys, 0.21)
    yield ProjectState("unknown", ProjectSnapshot(), keys, 0.03)

    junk = {f"junk/{at}.java": _junk(records[key], random) for at, key in enumerate(keys[:_JUNK_FILES])}
    junked = bare.updated(junk).with_dynamic(fine_tune(junk))
    yield ProjectState("junk", junked, keys[len(junk) :] or keys, 0.02)

    first = _leading(keys[: len(keys) // 2], records, random.choice(_BEGUN_WITH))
    begun, early_copy = bare.updated(first), fine_tune(first)
    yield ProjectState("begun", begun, keys[len(first) :], 0.03)
    yield ProjectState("begun", begun.with_dynamic(early_copy), keys[len(first) :], 0.06)

    held = keys[::-_HELD_ONE_IN]
    held = [key for key in held if key not in first]
    indexed = bare.updated({key: records[key] for key in records.keys() - held})
    yield ProjectState("counted", indexed, held, 0.24)
    yield ProjectState("counted", indexed.with_dynamic(early_copy), held, 0.05)

    near = _near(held, keys, records)
    copy = fine_tune({key: record for key, record in near.items() if key in indexed.records})
    yield ProjectState("learned", indexed.with_dynamic(copy), [key for key in held if key in near], 0.36)


def before_changes(
    texts: Mapping[str, str], changed: list[str], library: Library, fine_tune: FineTune
) -> ProjectSnapshot:
    """A project that has been learned, with the files that are about to change."""
    snapshot = counted(texts, library)
    return snapshot.with_dynamic(fine_tune(_near(changed, sorted(texts), snapshot.records)))


def counted(texts: Mapping[str, str], library: Library) -> ProjectSnapshot:
    """A project that is indexed, but has no dynamic copy."""
    records = {key: FileRecord.of(text, language_of(key) or JAVA) for key, text in texts.items()}
    return _with_library(library, {key: it for key, it in records.items() if it.language is JAVA}).updated(
        records
    )


def _with_library(library: Library, records: Mapping[str, FileRecord]) -> ProjectSnapshot:
    packages = (outline_of(record).package for record in records.values())
    return with_library(ProjectSnapshot(), ExternalLibrary(library, packages))


def _near(typed: list[str], keys: list[str], records: Mapping[str, FileRecord]) -> dict[str, FileRecord]:
    """The files to learn: those in the folders of the first that are typed."""
    place_of = {posixpath.dirname(key): place for place, key in reversed(list(enumerate(typed)))}
    by_folder = sorted(keys, key=lambda key: place_of.get(posixpath.dirname(key), len(typed)))
    return _leading(by_folder, records, _LEARNED_TOKENS)


def _leading(keys: list[str], records: Mapping[str, FileRecord], tokens: int) -> dict[str, FileRecord]:
    """The first files, up to the one that reaches this many tokens."""
    before = accumulate((len(records[key].numbers) for key in keys), initial=0)
    return {key: records[key] for key, size in zip(keys, before, strict=False) if size < tokens}


def _junk(record: FileRecord, random: Random) -> FileRecord:
    tokens = [token for token in record.tokens()[:1000] if token not in PLACEHOLDERS]
    return FileRecord.of(" ".join(random.sample(tokens, len(tokens))), JAVA)
