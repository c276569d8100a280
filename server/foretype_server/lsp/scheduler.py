"""Runs every client's jobs on one thread: each client's in order, and the clients fairly."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue

Job = Callable[[], object]


@dataclass(eq=False)
class JobQueue:
    jobs: deque[Job] = field(default_factory=deque)
    seconds_used: float = 0.0
    idle_work: Callable[[], Iterator[None]] | None = None


class RequestScheduler:
    """The client that has used the least time goes next, so a flood of slow jobs delays others by one job."""

    def __init__(self) -> None:
        self._posted: SimpleQueue[JobQueue] = SimpleQueue()  # unlike a lock, safe in a signal handler
        self._ready: dict[JobQueue, None] = {}
        self._idle: dict[JobQueue, Iterator[None]] = {}
        self._least_used = 0.0

    def post(self, queue: JobQueue, job: Job) -> None:
        """Queues a job. Any thread may call this."""
        queue.jobs.append(job)
        self._posted.put(queue)

    def take_one(self) -> None:
        """Runs a job, or else a step of idle work. With neither, it sleeps until there is a job."""
        for _ in range(self._posted.qsize()):
            self._admit(self._posted.get())
        if self._idle and not self._ready:
            queue = next(iter(self._idle))
            steps = self._idle.pop(queue)  # so that they are dropped if one fails
            for _ in steps:
                self._idle[queue] = steps
                break
            return
        while not self._ready:
            self._admit(self._posted.get())
        queue = min(self._ready, key=lambda it: it.seconds_used)
        self._least_used, started = queue.seconds_used, time.perf_counter()
        self._idle.pop(queue, None)
        try:
            queue.jobs.popleft()()
            if queue.idle_work:
                self._idle[queue] = queue.idle_work()
        finally:
            queue.seconds_used += time.perf_counter() - started
            if not queue.jobs:
                del self._ready[queue]

    def _admit(self, queue: JobQueue) -> None:
        if queue.jobs:
            queue.seconds_used = max(queue.seconds_used, self._least_used)  # idle time is not banked
            self._ready[queue] = None
