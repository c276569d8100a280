"""A service's figures: how fast it answers, and how much of what it offers is taken. Numbers only."""

import time
from collections import deque
from dataclasses import asdict, dataclass, field
from typing import Literal

from lsprotocol import types

from foretype_server.lsp.connection import Json

Kind = Literal["list", "ghost"]

_KIND_OF: dict[str, Kind] = {
    types.TEXT_DOCUMENT_COMPLETION: "list",
    types.TEXT_DOCUMENT_INLINE_COMPLETION: "ghost",
}
_ANSWERS_KEPT = 1000
_MINUTES_KEPT = 24 * 60


@dataclass
class Minute:
    """One minute's offers, and how many of them were accepted."""

    minute: int  # since 1970
    offered: int = 0
    accepted: int = 0  # of those offered in this minute


@dataclass
class _Figures:
    seconds: deque[float] = field(default_factory=lambda: deque(maxlen=_ANSWERS_KEPT))
    minutes: deque[Minute] = field(default_factory=lambda: deque(maxlen=_MINUTES_KEPT))


class ServiceMetrics:
    def __init__(self) -> None:
        self._figures = {kind: _Figures() for kind in _KIND_OF.values()}

    def answered(self, method: str, seconds: float) -> None:
        if kind := _KIND_OF.get(method):
            self._figures[kind].seconds.append(seconds)

    def offered(self, kind: Kind) -> Minute:
        minutes, now = self._figures[kind].minutes, _this_minute()
        if not minutes or minutes[-1].minute != now:
            minutes.append(Minute(now))
        minutes[-1].offered += 1
        return minutes[-1]

    def report(self) -> Json:
        now = _this_minute()
        return {
            "minute": now,
            "latency": {kind: _latency(sorted(it.seconds)) for kind, it in self._figures.items()},
            "acceptance": {
                kind: [asdict(each) for each in it.minutes if now - each.minute < _MINUTES_KEPT]
                for kind, it in self._figures.items()
            },
        }


def _latency(seconds: list[float]) -> Json:
    def milliseconds(share: float) -> float | None:
        return round(1000 * seconds[int(share * len(seconds))], 1) if seconds else None

    return {
        "answers": len(seconds),
        "median": milliseconds(0.5),
        "p90": milliseconds(0.9),
        "p99": milliseconds(0.99),
    }


def _this_minute() -> int:
    return int(time.time() // 60)
