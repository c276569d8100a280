"""The memory and CPU time of a server together with its descendants."""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from benchmarks.errors import BenchmarkError

_SECONDS_BETWEEN_SAMPLES = 0.25
_POLL_SECONDS = 0.05


class Meter:
    """Samples memory only in `sleep`, and not on a thread, because reading it stalls the process."""

    def __init__(self, pid: int) -> None:
        self.peak_mb = 0.0
        self._root = psutil.Process(pid)
        self._sample_at = 0.0

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return [self._root, *self._root.children(recursive=True)]
        return []

    def memory_mb(self) -> float:
        megabytes = sum(map(_bytes_of, self.processes())) / 1e6
        self.peak_mb = max(self.peak_mb, megabytes)
        return megabytes

    def cpu_seconds(self, *, children_only: bool = False) -> float:
        """Children that have ended count too, except on macOS and Windows."""
        seconds = 0.0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                seconds += times.children_user + times.children_system
                if not (children_only and process == self._root):
                    seconds += times.user + times.system
        return seconds

    def share_of_core(self, seconds: float) -> float:
        """Over the next `seconds`, in which the server is left alone."""
        used, started = self.cpu_seconds(), time.perf_counter()
        time.sleep(seconds)
        return max(self.cpu_seconds() - used, 0) / (time.perf_counter() - started)

    def sleep(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while True:
            if time.perf_counter() >= self._sample_at:
                self.memory_mb()
                self._sample_at = time.perf_counter() + _SECONDS_BETWEEN_SAMPLES
            time.sleep(max(min(end, self._sample_at) - time.perf_counter(), 0))
            if time.perf_counter() >= end:
                return

    def wait_for(self, what: str, has_come: Callable[[], object], seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while not has_come():
            if not self._root.is_running() or self._root.status() == psutil.STATUS_ZOMBIE:
                raise BenchmarkError(f"the server ended before {what}")
            if time.perf_counter() > deadline:
                raise BenchmarkError(f"waited {seconds:g} s in vain for {what}")
            self.sleep(_POLL_SECONDS)


def memory_kind() -> str:
    return "PSS" if hasattr(psutil.Process().memory_full_info(), "pss") else "RSS"


def _bytes_of(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        with suppress(psutil.AccessDenied, AttributeError):
            return int(process.memory_full_info().pss)
        return int(process.memory_info().rss)
    return 0
