"""Runs the editors' jobs on one decoder, by turns."""

import threading
import time
from collections.abc import Callable

from foretype_models.pretrained.drafter import Decoder, DraftRequest, TextPrompt
from foretype_server.hosting.messages import Job, Output

_SLICE_SECONDS = 0.3  # that a draft goes on after its first piece, while another editor's waits


class JobQueue:
    """Each editor's latest job. Drafts go first, and otherwise the editor that has waited longest."""

    def __init__(self) -> None:
        self._waiting: dict[int, Job] = {}
        self._running: Job | None = None
        self._changed = threading.Condition()

    def put(self, job: Job) -> None:
        """Any thread may call this."""
        with self._changed:
            if self._running and self._running.editor == job.editor:
                self._running = None
            if job.work:
                self._waiting[job.editor] = job
                self._changed.notify()
            else:
                self._waiting.pop(job.editor, None)

    def run_next(self, decoder: Decoder, send: Callable[[Output], None]) -> None:
        """Waits for a job, and does it."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            job = self._running = self._waiting.pop(max(self._waiting.values(), key=_is_draft).editor)
        # A draft keeps its turn while it reads its prompt, or two editors could both get nothing.
        turn_ends = float("inf") if _is_draft(job) else 0.0

        def is_cancelled() -> bool:
            with self._changed:
                is_awaited = any(map(_is_draft, self._waiting.values()))
                return self._running is not job or (is_awaited and time.monotonic() > turn_ends)

        try:
            if isinstance(job.work, TextPrompt):
                decoder.read_ahead(job.work, is_cancelled)
            elif job.work:
                for piece in decoder.decode(job.work, is_cancelled):
                    send(Output(job.editor, job.number, piece))
                    turn_ends = min(turn_ends, time.monotonic() + _SLICE_SECONDS)
        finally:
            send(Output(job.editor, job.number, None))


def _is_draft(job: Job) -> bool:
    return isinstance(job.work, DraftRequest)
