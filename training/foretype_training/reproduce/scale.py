"""The sizes at which the experiments can be run."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    tokens: int
    epochs: int
    widest: int
    seeds: int
    sentences: int

    def widths(self, wanted: Sequence[int]) -> list[int]:
        """Those of a paper's widths that are allowed, or else the widest that is."""
        return [width for width in wanted if width <= self.widest] or [self.widest]


SIZES = {
    "quick": Scale(tokens=6000, epochs=1, widest=24, seeds=2, sentences=32),
    "full": Scale(tokens=5_000_000, epochs=20, widest=500, seeds=5, sentences=10_000),
}
