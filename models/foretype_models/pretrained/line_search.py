"""Finds the line for a gap by beam search.

A model that reads from left to right heeds the code below too little. So a line's score is its probability,
times the probability that the code below comes next.
"""

import math
import re
from typing import NamedTuple

from foretype_models.pretrained.continuations import Continuations, Step
from foretype_models.pretrained.gap import Gap, is_looping
from foretype_models.pretrained.token_healing import first_step

MAX_LINE_TOKENS = 64
_START = re.compile(r"\A\s*(?:\w+|\S)")
_BEAMS = 4
_MAX_LINES = 8
_FOLLOWING_TOKENS = 12
_MORE_IS_MISSING = 1e-3  # the least that a line gets for leading on


class _Beam(NamedTuple):
    steps: tuple[Step, ...]
    text: bytes
    probability: float

    @property
    def line(self) -> str:
        return self.text.partition(b"\n")[0].decode(errors="ignore")

    @property
    def is_finished(self) -> bool:
        return b"\n" in self.text or not self.steps[-1][0].text

    def branches(self, step: Step) -> list["_Beam"]:
        return [
            _Beam(
                (*self.steps, [it, *step[:at], *step[at + 1 :]]),
                self.text + it.text,
                self.probability * it.probability,
            )
            for at, it in enumerate(step)
        ]


def best_line(model: Continuations, gap: Gap, knows_after: bool) -> tuple[Step, ...]:
    """Its steps, with its line break. A model that `knows_after` from fill-in tokens needs no reranking."""
    is_reranked = not knows_after and not gap.ends_block
    best, score = _search(model, gap, is_reranked)
    if is_reranked and 0 < score < 2 * _MORE_IS_MISSING * best.probability:
        # No line leads on. Beams tend to share their start, so those of another kind get a turn.
        other, other_score = _search(model, gap, is_reranked, score, tuple(_START.findall(best.line)))
        best = other if other_score > score else best
    return best.steps


def _search(
    model: Continuations, gap: Gap, is_reranked: bool, best_score: float = 0, avoided: tuple[str, ...] = ()
) -> tuple[_Beam, float]:
    """The best line above `best_score` that has no `avoided` start, and its score. Else an unfinished one."""
    best = unfinished = _Beam((), b"", 1)
    beams = best.branches(first_step(model))
    scored: set[str] = set()
    for _ in range(MAX_LINE_TOKENS):
        live: list[_Beam] = []
        for beam in sorted(beams, key=lambda it: -it.probability):
            if len(live) == _BEAMS or beam.probability <= best_score or len(scored) == _MAX_LINES:
                break  # no score is higher than the line's probability
            if beam.line.startswith(avoided):
                continue
            if not beam.is_finished:
                live += [] if is_looping(beam.line) else [beam]
            elif _is_wanted(beam.line, gap) and beam.line not in scored:
                scored.add(beam.line)
                score = _score(model, beam, gap) if is_reranked else beam.probability
                if score > best_score:
                    best, best_score = beam, score
        if not (live := [it for it in live if it.probability > best_score]):
            break
        paths, unfinished = [it.steps[-1][0].path for it in live], live[0]
        if len(paths) > 1:  # a lone beam reads drafts instead
            model.after_each(paths)
        beams = [it for beam, path in zip(live, paths, strict=True) for it in beam.branches(model.step(path))]
    return best if best.steps else unfinished, best_score


def _is_wanted(text: str, gap: Gap) -> bool:
    """After a whole statement it may be empty: the next line is then the one to write."""
    return bool((gap.typed + text).strip()) and not gap.is_copy_of_next_line(text)


def _score(model: Continuations, beam: _Beam, gap: Gap) -> float:
    """The last token holds the line break and an indent, so the code below takes its place."""
    last = beam.steps[-1][0]
    start = last.path[:-1]
    line_end = model.tokenizer.spellings[last.path[-1]].partition(b"\n")[0].decode(errors="ignore")
    following = model.tokenizer.encode(line_end + gap.following(beam.line)[:400])[:_FOLLOWING_TOKENS]
    rows = model.after_each([start + following[:at] for at in range(len(following))])
    leads_on = math.prod(float(row[it]) for row, it in zip(rows, following, strict=True)) / last.probability
    return beam.probability * min(leads_on + _MORE_IS_MISSING, 1)
