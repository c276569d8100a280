"""One thread does every client's jobs: each client's in order, and the clients by turns."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue

Job = Callable[[], object]


@dataclass(eq=False)
class Lane:
    jobs: deque[Job] = field(default_factory=deque)
    seconds_had: float = 0.0
    spare_work: Callable[[], Iterator[None]] | None = None


class Turns:
    """The lane that has had the least time goes next, so a flood of slow jobs delays others by one job."""

    def __init__(self) -> None:
        self._called: SimpleQueue[Lane] = SimpleQueue()  # unlike a lock, safe in a signal handler
        self._ready: dict[Lane, None] = {}
        self._spare: dict[Lane, Iterator[None]] = {}
        self._least_had = 0.0

    def post(self, lane: Lane, job: Job) -> None:
        """Any thread may call this."""
        lane.jobs.append(job)
        self._called.put(lane)

    def take_one(self) -> None:
        """Runs a job, or else a step of spare work. With neither, it sleeps until there is a job."""
        for _ in range(self._called.qsize()):
            self._admit(self._called.get())
        if self._spare and not self._ready:
            lane = next(iter(self._spare))
            steps = self._spare.pop(lane)  # so that they are dropped if one fails
            for _ in steps:
                self._spare[lane] = steps
                break
            return
        while not self._ready:
            self._admit(self._called.get())
        lane = min(self._ready, key=lambda it: it.seconds_had)
        self._least_had, started = lane.seconds_had, time.perf_counter()
        self._spare.pop(lane, None)
        try:
            lane.jobs.popleft()()
            if lane.spare_work:
                self._spare[lane] = lane.spare_work()
        finally:
            lane.seconds_had += time.perf_counter() - started
            if not lane.jobs:
                del self._ready[lane]

    def _admit(self, lane: Lane) -> None:
        if lane.jobs:
            lane.seconds_had = max(lane.seconds_had, self._least_had)  # resting earns no credit
            self._ready[lane] = None
