"""Finds tokens that look like mistakes: those where a rival fits both sides better than what is written."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from math import log

import numpy as np

from foretype_models.arrays import Floats, Integers
from foretype_models.insight.cloze import ADJACENT, ANYWHERE, RECEIVER, Cloze, Habits
from foretype_models.insight.listing import Listing
from foretype_models.insight.passage import forecasts, likely_names, log_chances, sequel_fits
from foretype_models.insight.slots import Slot, slots_of
from foretype_models.network.runtime import Forecast, Weights
from foretype_models.spacing import kind_of

# What each sign adds to a rival's log-odds: a fit to seeded mistakes in gson and NewPipe, rounded.
_FORECAST, _SEQUEL = 0.35, 0.45  # for each nat
_COUNTS = np.array([0.15, 0.18])  # for each nat, in the other files and in this one
_SAME_TYPE, _RIVAL_UNUSED, _ONLY_USE, _SAME_RECEIVER = 1.6, 3.1, -2.6, 0.4
_OF_KIND = {"variable": 0.0, "member": -2.2, "operator": 2.8, "constant": 3.6}

_LEAST_LOG_CHANCE = -14.0
_UNSEEN_COUNT = 0.3
_FINALISTS = 3  # rivals whose sequel is read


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
    weights: Weights, habits: Habits, key: str, listing: Listing, lines: Container[int] | None = None
) -> list[Verdict]:
    """On each token of these lines that has a rival. The file replaces what `habits` has under `key`."""
    tokens, cloze = listing.tokens, Cloze(habits, key, listing.tokens)
    slots = [slot for slot in slots_of(listing) if lines is None or int(listing.lines[slot.at]) in lines]
    heats, changes = [], list[tuple[int, str]]()
    for slot, forecast in zip(slots, forecasts(weights, tokens, [slot.at for slot in slots]), strict=True):
        token = tokens[slot.at]
        if rivals := _members(cloze, forecast, slot.at, token) if slot.kind == "member" else slot.rivals:
            words = [token, *rivals]
            chances = log_chances(forecast, words)
            odds = _odds(slot, words, chances, cloze.counts(slot.at, words))
            best = np.argsort(-odds, kind="stable")[:_FINALISTS]
            finalists = [rivals[row] for row in best.tolist()]
            heats.append((slot.at, rivals, finalists, odds[best], -float(chances[0]) / log(2)))
            changes += [(slot.at, word) for word in (token, *finalists)]
    fits, verdicts = sequel_fits(weights, tokens, changes), []
    for at, rivals, finalists, odds, bits in heats:
        own, fits = np.split(fits, [len(finalists) + 1])
        odds = odds + _SEQUEL * (own[1:] - own[0])
        expected = [finalists[row] for row in np.argsort(-odds, kind="stable").tolist()]
        place = int(listing.lines[at]), int(listing.columns[at])
        verdicts.append(Verdict(at, *place, tokens[at], expected, rivals, float(odds.max()), bits))
    return verdicts


def worst_of_each_line(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return list({it.line: it for it in sorted(verdicts, key=lambda it: it.score)}.values())


def _members(cloze: Cloze, forecast: Forecast, at: int, token: str) -> list[str]:
    """Names that the project uses between the same two tokens. A name that is new to it has no rivals."""
    offered = dict.fromkeys([token, *cloze.fillers(at), *likely_names(forecast, 6)])
    words = [
        word for word in offered if kind_of(word) == kind_of(token) and word.isupper() == token.isupper()
    ]
    counts = cloze.counts(at, words).sum(1)
    if not counts[0, ANYWHERE]:
        return []
    return [word for word, count in zip(words[1:], counts[1:, ADJACENT], strict=True) if count]


def _odds(slot: Slot, words: list[str], chances: Floats, counts: Integers) -> Floats:
    """Of each later word against the first, which is written."""
    fits = _FORECAST * np.maximum(chances, _LEAST_LOG_CHANCE)
    fits = fits + np.log(counts[..., RECEIVER:] + _UNSEEN_COUNT).sum(-1) @ _COUNTS
    odds: Floats = fits[1:] - fits[0] + _OF_KIND[slot.kind]
    if slot.kind == "member":
        odds += _SAME_RECEIVER * counts[1:, :, RECEIVER].any(1)
    elif slot.kind == "variable":
        odds += _SAME_TYPE * np.array([word in slot.same_type for word in words[1:]])
        odds += _RIVAL_UNUSED * np.array([slot.local_uses.get(word) == 0 for word in words[1:]])
        odds += _ONLY_USE * (slot.local_uses.get(words[0]) == 1)
    return odds
