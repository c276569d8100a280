"""The learner, driven one gradient step at a time. Only its child process imports torch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from foretype_models.java.declarations import Outline
from foretype_models.learning.adaptation import Adaptation
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.study import Study
from foretype_server.engine.project.child import Child

# Else glibc hands each step's buffers back to the system, and the next step faults them in again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(96 << 20)}


class Step(NamedTuple):
    """The learner's `Progress`, in a class that can be unpickled without importing torch."""

    done: int
    total: int
    snapshot: Adaptation | None


def learning_child() -> Child:
    return Child("learner", linger=6, patience=600, environment=_KEEP_MEMORY)


def take_course(
    child: Child, static: Checkpoint, adaptation: Adaptation, studies: Sequence[Study]
) -> Iterator[Step]:
    """The child works only while the next step is awaited, so the caller pauses it by not asking."""
    tokens_only = [replace(study, outline=Outline()) for study in studies]
    child.call(_begin, static, adaptation, tokens_only)
    yield Step(0, 1, None)
    while step := child.call(_advance):
        yield step


_steps_left: Iterator[Step] = iter(())  # in the child


def _begin(static: Checkpoint, adaptation: Adaptation, studies: Sequence[Study]) -> None:
    from foretype_models.learning.learner import Learner

    global _steps_left
    _steps_left = (Step(it.done, it.total, it.snapshot) for it in Learner(static, adaptation).learn(studies))


def _advance() -> Step | None:
    return next(_steps_left, None)
