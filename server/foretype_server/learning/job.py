"""Runs training jobs in a child process, one gradient step at a time. Only that process imports torch."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from foretype_models.adaptation.state import Adaptation, Progress
from foretype_models.adaptation.torch_install import add_torch_to_path, install_torch
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.java.syntax.declarations import Outline
from foretype_models.project.record import FileRecord
from foretype_server.indexing.child import Child

_QUIET_SECONDS = 1.0
# glibc keeps each step's buffers for the next, except the largest, which would leave holes in the heap.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(4 << 20), "MALLOC_TRIM_THRESHOLD_": str(96 << 20)}


class JobRunner:
    """Fine-tunes copies of one static network. All projects that use the network share it."""

    def __init__(self, static: PointerCheckpoint, static_path: Path) -> None:
        self.static, self.static_path = static, static_path
        self.child = Child("learner", idle_seconds=6, cpu_seconds=600, environment=_KEEP_MEMORY)
        self._quiet_at = 0.0

    def note_typing(self) -> None:
        self._quiet_at = time.monotonic() + _QUIET_SECONDS

    def seconds_until_quiet(self) -> float:
        return max(self._quiet_at - time.monotonic(), 0)

    def run(self, adaptation: Adaptation, records: Sequence[FileRecord]) -> Iterator[Progress]:
        """Yields after each gradient step. The caller pauses the job by not asking for the next."""
        install_torch()
        tokens_only = [replace(record, outline=Outline(), packed_uses=b"") for record in records]
        inherited, adaptation = adaptation.inherited, replace(adaptation, inherited=None)
        steps = self.child.iterate(partial(_start_job, self.static, adaptation, tokens_only))
        yield Progress(0, 1)
        for step in steps:
            yield replace(step, snapshot=step.snapshot and replace(step.snapshot, inherited=inherited))


def _start_job(
    static: PointerCheckpoint, adaptation: Adaptation, records: Sequence[FileRecord]
) -> Iterator[Progress]:
    add_torch_to_path()
    from foretype_models.adaptation.learner import Learner

    return Learner(static, adaptation).learn(records)
