"""Finds likely mistakes: tokens where an alternative fits both sides better than what is written."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf, log

import numpy as np

from foretype_models.analysis.cloze import ADJACENT, ANYWHERE, RECEIVER, Cloze, Habits
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.slots import Slot, slots_of
from foretype_models.networks.distribution import PointerDistribution
from foretype_models.networks.pointer.inference import Weights
from foretype_models.networks.pointer.passage import distributions, likely_names, sequel_fits
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.spacing import kind_of

# What each sign adds to a rival's log-odds, as `foretype-train mistakes --fit` prints it (docs/insight.md).
WORTH = {
    "forecast": 0.48,
    "other files": 0.22,
    "this file": 0.19,
    "same type": 1.52,
    "rival unused": 2.86,
    "only use": -1.33,
    "same receiver": 0.15,
    "member": -2.0,
    "operator": 3.22,
    "constant": 3.54,
    "sequel": 0.55,
}
_WORTH = np.array(list(WORTH.values()))

_LEAST_LOG_CHANCE = -14.0
_UNSEEN_COUNT = 0.3
_FINALISTS = 3  # rivals whose sequel is read
_SEQUEL_REACH = 5.0  # a sequel seldom adds more to a score


@dataclass(frozen=True)
class Contest:
    at: int  # the token's index
    rivals: list[str]
    signs: Floats  # [rivals, WORTH], for each rival against what is written
    bits: float


@dataclass(frozen=True)
class Verdict:
    at: int  # the token's index
    line: int
    column: int
    token: str
    expected: list[str]  # the best rivals first
    rivals: list[str]  # all that were weighed
    score: float
    bits: float  # the network's plain surprise


def judge(
    weights: Weights,
    habits: Habits,
    key: str,
    listing: Listing,
    lines: Container[int] | None = None,
    floor: float = -inf,
) -> list[Verdict]:
    """Judges each token of these lines that has a rival, unless it is far from scoring `floor`.

    The file replaces what `habits` has under `key`.
    """
    held, verdicts = contests(weights, habits, key, listing, lines), []
    heats = [it for it in held if (it.signs @ _WORTH).max() + _SEQUEL_REACH >= floor]
    finals = with_sequels(weights, listing.tokens, list(map(_finalists, heats)))
    for heat, final in zip(heats, finals, strict=True):
        at, odds = heat.at, final.signs @ _WORTH
        expected = [final.rivals[row] for row in np.argsort(-odds, kind="stable").tolist()]
        place = int(listing.lines[at]), int(listing.columns[at])
        verdicts.append(
            Verdict(at, *place, listing.tokens[at], expected, heat.rivals, float(odds.max()), heat.bits)
        )
    return verdicts


def contests(
    weights: Weights, habits: Habits, key: str, listing: Listing, lines: Container[int] | None
) -> Iterator[Contest]:
    """With every sign but the sequel, which is costly."""
    tokens, cloze = listing.tokens, Cloze(habits, key, listing.tokens)
    slots = [slot for slot in slots_of(listing) if lines is None or int(listing.lines[slot.at]) in lines]
    for slot, prediction in zip(
        slots, distributions(weights, tokens, [slot.at for slot in slots]), strict=True
    ):
        token = tokens[slot.at]
        if rivals := _members(cloze, prediction, slot.at, token) if slot.kind == "member" else slot.rivals:
            words = [token, *rivals]
            probabilities = prediction.score(words)
            signs = _signs(slot, words, probabilities, cloze.counts(slot.at, words))
            yield Contest(slot.at, rivals, signs, -float(probabilities[0]) / log(2))


def with_sequels(weights: Weights, tokens: list[str], heats: Sequence[Contest]) -> Iterator[Contest]:
    fits = sequel_fits(
        weights, tokens, [(it.at, word) for it in heats for word in (tokens[it.at], *it.rivals)]
    )
    for heat in heats:
        own, fits = np.split(fits, [len(heat.rivals) + 1])
        yield replace(heat, signs=np.column_stack([heat.signs[:, :-1], own[1:] - own[0]]))


def worst_of_each_line(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return list({it.line: it for it in sorted(verdicts, key=lambda it: it.score)}.values())


def _members(cloze: Cloze, prediction: PointerDistribution, at: int, token: str) -> list[str]:
    """Names that the project uses between the same two tokens. A name that is new to it has no rivals."""
    offered = dict.fromkeys([token, *cloze.fillers(at), *likely_names(prediction, 6)])
    words = [
        word for word in offered if kind_of(word) == kind_of(token) and word.isupper() == token.isupper()
    ]
    counts = cloze.counts(at, words).sum(1)
    if not counts[0, ANYWHERE]:
        return []
    return [word for word, count in zip(words[1:], counts[1:, ADJACENT], strict=True) if count]


def _finalists(heat: Contest) -> Contest:
    best = np.argsort(-heat.signs @ _WORTH, kind="stable")[:_FINALISTS]
    return replace(heat, rivals=[heat.rivals[row] for row in best.tolist()], signs=heat.signs[best])


def _signs(slot: Slot, words: list[str], probabilities: Floats, counts: Integers) -> Floats:
    """Of each later word against the first, which is written. The prediction and the counts are in nats."""
    floored = np.maximum(probabilities, _LEAST_LOG_CHANCE)
    others, own = np.log(counts[..., RECEIVER:] + _UNSEEN_COUNT).sum(-1).T
    signs = {
        "forecast": floored[1:] - floored[0],
        "other files": others[1:] - others[0],
        "this file": own[1:] - own[0],
        "same type": [word in slot.same_type for word in words[1:]],
        "rival unused": [slot.local_uses.get(word) == 0 for word in words[1:]],
        "only use": slot.local_uses.get(words[0]) == 1,
        "same receiver": counts[1:, :, RECEIVER].any(1) & (slot.kind == "member"),
    }
    columns = np.zeros((len(words) - 1, len(WORTH)))
    for column, name in enumerate(WORTH):
        columns[:, column] = signs.get(name, name == slot.kind)
    return columns
