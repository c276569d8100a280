"""The learner, driven one gradient step at a time. Only its child process imports torch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foretype_models.adaptation.state import Adaptation, Progress
from foretype_models.java.syntax.declarations import Outline
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_server.indexing.child import Child

# glibc keeps each step's buffers for the next, except the largest, which would leave holes in the heap.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(4 << 20), "MALLOC_TRIM_THRESHOLD_": str(96 << 20)}


def learning_child() -> Child:
    return Child("learner", linger=6, patience=600, environment=_KEEP_MEMORY)


def run_training_job(
    child: Child, static: Checkpoint, adaptation: Adaptation, studies: Sequence[FileRecord]
) -> Iterator[Progress]:
    """The child works only while the next step is awaited, so the caller pauses it by not asking."""
    tokens_only = [replace(study, outline=Outline()) for study in studies]
    child.call(_begin, static, replace(adaptation, inherited=None), tokens_only)
    yield Progress(0, 1)
    while step := child.call(_advance):
        yield replace(step, snapshot=step.snapshot and replace(step.snapshot, inherited=adaptation.inherited))


_steps_left: Iterator[Progress] = iter(())  # in the child


def _begin(static: Checkpoint, adaptation: Adaptation, studies: Sequence[FileRecord]) -> None:
    from foretype_models.adaptation.learner import Learner

    global _steps_left
    _steps_left = Learner(static, adaptation).learn(studies)


def _advance() -> Progress | None:
    return next(_steps_left, None)
