"""Runs every client's jobs on one thread: each client's in order, and the clients fairly."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from queue import Empty, SimpleQueue

Job = Callable[[], object]

_SLICE_SECONDS = 0.005  # that a job runs before it gives way to another client's
_WAITING_SECONDS = 0.05  # that a job waits for the model before it gives way to one that is no more urgent
_QUIET_SECONDS = 0.003  # before idle work. Messages come in bursts, and the next would wait for a step's end


class Priority(IntEnum):
    """The value is what a second of such a job counts for."""

    HIGH = 1
    LOW = 20


@dataclass(eq=False)
class JobQueue:
    jobs: deque[Job] = field(default_factory=deque)
    priority: Callable[[], Priority] = lambda: Priority.HIGH  # of the next job
    idle_work: Callable[[], Iterator[None]] | None = None
    used: dict[Priority, float] = field(default_factory=lambda: dict.fromkeys(Priority, 0.0))


class RequestScheduler:
    """Weighted fair queuing: the client that has used the least time goes next.

    So a flood of slow jobs delays others by one job. Each priority's time is counted apart, or else a
    client's long ghost text would put its next list behind all the others' work.
    """

    def __init__(self) -> None:
        self._posted: SimpleQueue[JobQueue] = SimpleQueue()  # unlike a lock, safe in a signal handler
        self._ready: dict[JobQueue, None] = {}
        self._idle: dict[JobQueue, Iterator[None]] = {}
        self._least_used = self._started = self._quiet_at = 0.0

    def post(self, queue: JobQueue, job: Job) -> None:
        """Queues a job. Any thread may call this."""
        queue.jobs.append(job)
        self._posted.put(queue)

    def take_one(self) -> None:
        """Runs a job, or else a step of idle work. With neither, it sleeps until there is a job."""
        self._admit_posted()
        while self._idle and not self._ready and (wait := self._quiet_at - time.perf_counter()) > 0:
            try:
                self._admit(self._posted.get(timeout=wait))
            except Empty:
                break
        if self._idle and not self._ready:
            queue = next(iter(self._idle))
            steps = self._idle.pop(queue)  # so that they are dropped if one fails
            for _ in steps:
                self._idle[queue] = steps
                break
            return
        while not self._ready:
            self._admit(self._posted.get())
        queue, priority = min(((it, it.priority()) for it in self._ready), key=_used_after_a_slice)
        self._least_used, self._started = max(self._least_used, queue.used[priority]), time.perf_counter()
        self._idle.pop(queue, None)
        try:
            queue.jobs.popleft()()
            if queue.idle_work:
                self._idle[queue] = queue.idle_work()
        finally:
            self._quiet_at = time.perf_counter() + _QUIET_SECONDS
            queue.used[priority] += priority * (time.perf_counter() - self._started)
            del self._ready[queue]
            self._admit(queue)

    def is_slice_over(self, running: JobQueue) -> bool:
        """Whether the job that is running should stop for now, since another client's is more urgent."""
        if time.perf_counter() - self._started < _SLICE_SECONDS:
            return False
        self._admit_posted()
        return any(it is not running and it.priority() is Priority.HIGH for it in self._ready)

    def is_wait_over(self, running: JobQueue) -> bool:
        """The same for a job that only waits. Two such take long turns, since each turn begins with work."""
        self._admit_posted()
        has_waited = time.perf_counter() - self._started >= _WAITING_SECONDS
        return any(it is not running and (has_waited or it.priority() is Priority.HIGH) for it in self._ready)

    def _admit_posted(self) -> None:
        for _ in range(self._posted.qsize()):
            self._admit(self._posted.get())

    def _admit(self, queue: JobQueue) -> None:
        if queue.jobs and queue not in self._ready:
            # Idle time is not banked.
            queue.used = {priority: max(it, self._least_used) for priority, it in queue.used.items()}
            self._ready[queue] = None


def _used_after_a_slice(job: tuple[JobQueue, Priority]) -> float:
    queue, priority = job
    return queue.used[priority] + priority * _SLICE_SECONDS
