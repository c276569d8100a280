"""The states that a project can be in when someone types: unknown, junk, begun, counted or learned."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Literal

from foretype_models.adaptation.learner import Learner
from foretype_models.adaptation.state import Adaptation
from foretype_models.java.syntax.declarations import Library
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.lexer import PLACEHOLDERS
from foretype_training.data.libraries import ExternalLibrary

Stage = Literal["unknown", "junk", "begun", "counted", "learned"]
_HELD_SHARE = 0.3
_JUNK_FILES = 8
_BEGUN_WITH = (3, 14)  # files


@dataclass(frozen=True)
class ProjectState:
    stage: Stage
    knowledge: ProjectSnapshot
    unseen: list[str]  # keys of the files that nothing in `knowledge` has read
    share: float  # of the project's examples


def project_states(
    texts: Mapping[str, str], static: Checkpoint, library: Library, random: Random
) -> Iterator[ProjectState]:
    studies = {key: FileRecord.of(text) for key, text in texts.items()}
    keys = random.sample(sorted(texts), len(texts))
    bare = ProjectSnapshot().with_library(
        ExternalLibrary(library, (study.outline.package for study in studies.values()))
    )
    yield ProjectState("unknown", bare, keys, 0.22)
    yield ProjectState("unknown", ProjectSnapshot(), keys, 0.04)

    junk = {
        f"junk/{number}.java": _junk(studies[key], random) for number, key in enumerate(keys[:_JUNK_FILES])
    }
    junked = bare.updated(junk).with_dynamic(_copies(static, list(junk.values()))[-1])
    yield ProjectState("junk", junked, keys[len(junk) :] or keys, 0.03)

    for size in _BEGUN_WITH:
        known = {key: studies[key] for key in keys[: min(size, len(keys) // 2)]}
        begun = bare.updated(known)
        yield ProjectState("begun", begun, keys[len(known) :], 0.02)
        copy = _copies(static, list(known.values()))[-1]
        yield ProjectState("begun", begun.with_dynamic(copy), keys[len(known) :], 0.05)

    held = max(round(_HELD_SHARE * len(keys)), 1)
    known = {key: studies[key] for key in keys[held:]}
    counted, copies = bare.updated(known), _copies(static, list(known.values()))
    yield ProjectState("counted", counted, keys[:held], 0.15)
    yield ProjectState("counted", counted.with_dynamic(copies[0]), keys[:held], 0.07)
    yield ProjectState("learned", counted.with_dynamic(copies[-1]), keys[:held], 0.35)


def _junk(study: FileRecord, random: Random) -> FileRecord:
    tokens = [token for token in study.tokens()[:1000] if token not in PLACEHOLDERS]
    return FileRecord.of(" ".join(random.sample(tokens, len(tokens))))


def _copies(static: Checkpoint, studies: list[FileRecord]) -> list[Checkpoint | None]:
    """The dynamic copy after its first round of learning, and after its last."""
    learner = Learner(static, Adaptation(static.digest))
    progress = learner.learn(studies)
    first = next((step.snapshot.copy for step in progress if step.snapshot), None)
    for _ in progress:
        pass
    return [first, learner.adaptation.copy]
