"""Runs the learner while the user rests: a large job in a child process, a small one in this one."""

import time
from collections.abc import Generator, Iterator, Sequence
from functools import partial

from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.dynamic.learner import Progress, learn
from foretype_models.network.dynamic.passages import Unlearned
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_server.indexing.child import Child

SMALL_JOB = 2000  # tokens, which cost less than starting a process
_QUIET_SECONDS = 1.0


class JobRunner:
    """All projects that use one static network share it."""

    def __init__(self, weights: AttentiveWeights | None) -> None:
        """A network without `weights` of this kind has no dynamic copy."""
        self.weights = weights
        self.child = Child("learner", idle_seconds=1, cpu_seconds=600)
        self._quiet_at = 0.0
        self._latest: tuple[object, Progress] = None, Progress(0)  # the last small job, and its result

    def note_typing(self) -> None:
        self._quiet_at = time.monotonic() + _QUIET_SECONDS

    def seconds_until_quiet(self) -> float:
        return max(self._quiet_at - time.monotonic(), 0)

    def run(self, state: LearnedState, parts: Sequence[Unlearned]) -> Generator[Progress, None, None]:
        """Yields after each short stretch of work. The caller pauses the job by not asking for the next."""
        assert self.weights
        job, (latest_job, result) = (state, [it.passages.tobytes() for it in parts]), self._latest
        if job == latest_job:  # as when a draft is saved
            yield result
        elif is_small(parts):
            for step in learn(self.weights, state, parts):
                if step.state:
                    self._latest = job, step
                yield step
        else:
            with self.child.turn():
                steps = self.child.iterate(partial(_learn_in_child, self.weights.checkpoint, state, parts))
                yield Progress(0)
                yield from steps


def is_small(parts: Sequence[Unlearned]) -> bool:
    return sum(it.size for it in parts) <= SMALL_JOB


def _learn_in_child(
    checkpoint: AttentiveCheckpoint, state: LearnedState, parts: Sequence[Unlearned]
) -> Iterator[Progress]:
    return learn(AttentiveWeights(checkpoint), state, parts)
