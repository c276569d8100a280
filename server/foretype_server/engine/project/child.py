"""A process of low priority that runs functions for the server, and can be killed at any moment."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, ParamSpec, TypeVar, cast

import psutil

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_ONE_CORE = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_NICENESS = 10


class ChildError(Exception):
    """The process died, took too long, or raised. The next call starts another."""


class Child:
    """Starts at the first call, and ends when nobody has taken a turn for `linger` seconds."""

    def __init__(
        self, role: str, linger: float, patience: float, environment: Mapping[str, str] | None = None
    ) -> None:
        self._role, self._linger, self._patience = role, linger, patience
        self._environment = {**_ONE_CORE, **(environment or {})}
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._retirement: threading.Timer | None = None
        self._closed = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Folders share one process, so their work adds up to one core. Calls are made within a turn."""
        with self._turn:
            if self._retirement:
                self._retirement.cancel()
            try:
                yield
            finally:
                self._retirement = _after(self._linger, self._retire) if self._process else None

    def call(
        self, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        deadline = _after(self._patience, self._kill)
        try:
            process = self._process or self._start()
            assert process.stdin and process.stdout
            pickle.dump((function, args, kwargs), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            failure, result = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            failure, result = "it was killed or could not start", None
        finally:
            deadline.cancel()
        if failure:
            self._discard()
            raise ChildError(failure)
        return cast(Result, result)

    def close(self) -> None:
        self._closed = True
        self._kill()
        _after(0, self._retire)

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise ChildError("the server is closing")
        # -P keeps the working directory, which is often the workspace, off the import path.
        command = [sys.executable, "-P", "-m", f"{__package__}.child_main", self._role]
        windowless: dict[str, Any] = {"creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}
        self._process = process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **self._environment},
            **windowless,
        )
        with suppress(psutil.Error):
            started = psutil.Process(process.pid)
            started.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(started.nice(), _NICENESS)))
        if self._closed:  # `close` came while it started
            process.kill()
        return process

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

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


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer
