"""Decides whether a training job is worth its cost now."""

import time
from functools import lru_cache

import psutil

BURST = 3  # small jobs that may follow one another
REFILL_SECONDS = 1800.0  # after which one more may
_SMALL_JOB = 2000  # tokens. Below it, starting torch is most of the cost
_LARGE_JOB = 10_000
_BATTERY_SECONDS = 5


class Budget:
    """Lets the first few small edits be learned at once, and gathers later ones (a token bucket).

    A large job waits while the machine runs on its battery.
    """

    def __init__(self) -> None:
        self._full_at = 0.0

    def allows(self, tokens: int) -> bool:
        if tokens < _SMALL_JOB:
            return self._full_at - time.monotonic() <= (BURST - 1) * REFILL_SECONDS
        return not self.waits_for_power(tokens)

    def waits_for_power(self, tokens: int) -> bool:
        return tokens >= _LARGE_JOB and _is_on_battery(time.monotonic() // _BATTERY_SECONDS)

    def spend(self, tokens: int) -> None:
        if tokens < _SMALL_JOB:
            self._full_at = max(self._full_at, time.monotonic()) + REFILL_SECONDS


@lru_cache(maxsize=1)
def _is_on_battery(period: float) -> bool:
    """Asks the system once in each `period`."""
    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False  # None where it cannot be told
