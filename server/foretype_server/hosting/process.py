"""One life of the model's process, as the server sees it. No call waits for the child."""

import pickle
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress

from foretype_server.hosting.messages import Job, Load
from foretype_server.indexing.child import start_at_low_priority

_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


class ModelProcess:
    def __init__(self, load: Load) -> None:
        # Its stderr is dropped, since a library's message could quote the user's code.
        self._process = start_at_low_priority(
            [f"{__package__}.child", "model"], _ENVIRONMENT, stderr=subprocess.DEVNULL
        )
        self._unsent: dict[int | None, Load | Job] = {None: load}  # each editor's latest
        self._is_killed = False
        self._changed = threading.Condition()
        threading.Thread(target=self._write, name="to the model", daemon=True).start()

    def send(self, job: Job) -> None:
        with self._changed:
            self._unsent[job.editor] = job
            self._changed.notify()

    def messages(self) -> Iterator[object]:
        """Yields all that the child sends, and reaps it afterwards."""
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(pipe)
        self.kill()
        self._process.wait()

    def kill(self) -> None:
        self._process.kill()
        with self._changed:
            self._is_killed = True
            self._changed.notify()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while (message := self._next_unsent()) is not None:
                pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()

    def _next_unsent(self) -> Load | Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._unsent or self._is_killed)
            return None if self._is_killed else self._unsent.pop(next(iter(self._unsent)))
