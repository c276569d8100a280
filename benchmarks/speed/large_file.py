"""One long class, made of the project's own types, around a stretch."""

import itertools
import re
from dataclasses import replace

from benchmarks.speed.sources import Sources
from benchmarks.speed.stretches import Stretch

PLACES = {"top": 0.0, "middle": 0.5, "end": 1.0}  # the share of the added lines that go above

_HEADER = re.compile(r"\A.*^(?:package|import) [\w. *]+;\n", re.DOTALL | re.MULTILINE)


def in_large_file(stretch: Stretch, sources: Sources, lines: int, place: str) -> Stretch:
    """The stretch's own type and those of other files become members of one class of at least `lines`."""
    missing = lines - (stretch.above + stretch.text + stretch.below).count("\n")
    others = itertools.cycle(_HEADER.sub("", text) + "\n" for text in sources.values())
    added: list[str] = []
    while missing > 0:
        added.append(next(others))
        missing -= added[-1].count("\n")
    totals = list(itertools.accumulate(text.count("\n") for text in added))
    cut = sum(total <= PLACES[place] * totals[-1] for total in totals)
    own = _HEADER.sub("", stretch.above)
    header = stretch.above.removesuffix(own)
    return replace(
        stretch,
        above="".join([header, "class Large {\n", *added[:cut], own]),
        below="".join([stretch.below, "\n", *added[cut:], "}\n"]),
    )
