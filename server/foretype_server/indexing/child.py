"""A process of low priority that runs functions for the server, and can be killed at any moment."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import psutil

from foretype_server.indexing.child_main import OVER_ITS_CAP

Result = TypeVar("Result")

_ONE_CORE = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_NICENESS = 10
_POLLS, _POLLS_PER_LIMIT = 100, 10  # so a call that only waits is ended after ten times as long
# Given at the start, since a virtual environment's python.exe only launches the process that does the work.
_WINDOWS_FLAGS = sum(getattr(subprocess, it, 0) for it in ("CREATE_NO_WINDOW", "BELOW_NORMAL_PRIORITY_CLASS"))


class ChildError(Exception):
    """The process died, took too long, or raised. The next call starts another."""


class OverCapError(ChildError):
    """The call needed more memory than the process may have."""


class Child:
    """The process starts at the first call, and ends after `idle_seconds` without one."""

    def __init__(
        self,
        role: str,
        idle_seconds: float,
        cpu_seconds: float,
        most_bytes: int = 0,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """A call may take `cpu_seconds` of CPU. `most_bytes` caps the resident memory, unless 0."""
        self._role, self._idle_seconds, self._cpu_seconds, self._most_bytes = (
            role,
            idle_seconds,
            cpu_seconds,
            most_bytes,
        )
        self._environment = environment or {}
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._retirement: threading.Timer | None = None
        self._closed = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Reserves the process for some calls. All projects share it, so their work takes one core."""
        with self._turn:
            if self._retirement:
                self._retirement.cancel()
            try:
                yield
            finally:
                self._retirement = _after(self._idle_seconds, self._retire) if self._process else None

    def call(self, function: Callable[[], Result]) -> Result:
        """Runs a picklable function in the process."""
        return cast(Result, self._exchange(function))

    def iterate(self, start: Callable[[], Iterator[Result]]) -> Iterator[Result]:
        """Runs a generator in the process. It works only while its next item is awaited."""
        self._exchange(start)
        return iter(lambda: self._exchange(None), None)

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()
        _after(0, self._retire)

    def _exchange(self, function: Callable[[], object] | None) -> Any:
        answered = threading.Event()
        try:
            process = self._process or self._start()
            threading.Thread(target=self._supervise, args=(process, answered), daemon=True).start()
            assert process.stdin and process.stdout
            pickle.dump(function, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            failure, result = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            failure, result = self._cause_of_death(), None
        finally:
            answered.set()
        if failure:
            self._discard()
            raise failure if isinstance(failure, ChildError) else ChildError(failure)
        return result

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise ChildError("the server is closing")
        arguments = [f"{__package__}.child_main", str(self._most_bytes), self._role]
        self._process = process = start_at_low_priority(arguments, self._environment)
        if self._closed:  # `close` came while it started
            process.kill()
        return process

    def _supervise(self, process: "subprocess.Popen[bytes]", answered: threading.Event) -> None:
        """Kills the process if a call takes too much CPU time. Wall time depends on other programs."""
        with suppress(psutil.Error):
            watched = psutil.Process(process.pid)
            most = sum(watched.cpu_times()[:2]) + self._cpu_seconds
            for _ in range(_POLLS):
                if answered.wait(self._cpu_seconds / _POLLS_PER_LIMIT):
                    return
                if sum(watched.cpu_times()[:2]) > most:
                    break
            process.kill()

    def _cause_of_death(self) -> ChildError:
        with suppress(subprocess.TimeoutExpired):
            if self._process and self._process.wait(1) == OVER_ITS_CAP:
                return OverCapError(f"it needed over {self._most_bytes // 1_000_000} MB")
        return ChildError("it was killed or could not start")

    def _retire(self) -> None:
        if self._turn.acquire(blocking=self._closed):
            try:
                self._discard()
            finally:
                self._turn.release()

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and reaps it
                pass


def start_at_low_priority(
    arguments: Sequence[str], environment: Mapping[str, str], stderr: int | None = None
) -> "subprocess.Popen[bytes]":
    """Runs a module, the first argument, with pipes for its input and output."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments],  # -P keeps the workspace off the import path
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**os.environ, **_ONE_CORE, **environment},
        creationflags=_WINDOWS_FLAGS,
    )
    if not _WINDOWS_FLAGS:
        with suppress(psutil.Error):
            started = psutil.Process(process.pid)
            started.nice(max(started.nice(), _NICENESS))
    return process


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer
