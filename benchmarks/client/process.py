"""Runs a server as a child process, and ends it together with its descendants."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from benchmarks.client.channels import Pipes
from benchmarks.client.meter import Meter
from benchmarks.errors import BenchmarkError

FORETYPE = (sys.executable, "-m", "foretype_server")

_SECONDS_TO_END = 5


def with_state_in(folder: Path) -> dict[str, str]:
    """This process's environment, changed so that Foretype keeps its state in `folder`."""
    return {**os.environ, "FORETYPE_STATE_DIR": str(folder)}


class ServerProcess:
    """As a context manager, it adds the last line of the server's log to a `BenchmarkError`."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], cwd: Path | None = None):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, env=environment, cwd=cwd
        )
        assert self.process.stdin and self.process.stdout
        self.pipes = Pipes(self.process.stdin, self.process.stdout)
        self.meter = Meter(self.process.pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.stop()
        if isinstance(error, BenchmarkError) and (lines := self.log().strip().splitlines()):
            raise BenchmarkError(f"{error}; it logged: {lines[-1]}") from error

    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def stop(self) -> None:
        family = self.meter.processes()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_SECONDS_TO_END)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
