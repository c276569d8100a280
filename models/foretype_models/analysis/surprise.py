"""Finds likely mistakes: tokens where an alternative fits both sides better than what is written."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import log

import numpy as np

from foretype_models.analysis.cloze import ADJACENT, ANYWHERE, RECEIVER, FileCloze, ProjectCloze
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.slots import Slot, slots_of
from foretype_models.network.batch_reader import FileToRead, predict_files
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.source_file import stem_of
from foretype_models.text.spacing import kind_of

# What each feature adds to an alternative's log-odds, as `foretype-train mistakes --fit` prints it.
FEATURE_WEIGHTS = {
    "forecast": 0.54,
    "other files": 0.1,
    "this file": 0.23,
    "same type": 1.21,
    "rival unused": 2.59,
    "only use": -1.81,
    "same receiver": 0.19,
    "member": -2.17,
    "operator": 2.33,
    "constant": 3.15,
}
_WEIGHTS = np.array(list(FEATURE_WEIGHTS.values()))

_LEAST_LOG_PROBABILITY = -14.0
_UNSEEN_COUNT = 0.3
_LIKELY_NAMES = 6  # that the network would copy, and as many that it would generate
_EXPECTED = 3  # alternatives that are reported


@dataclass(frozen=True)
class Alternatives:
    """The tokens that could stand in place of one that is written."""

    at: int  # the token's index
    alternatives: list[str]
    features: Floats  # [alternatives, FEATURE_WEIGHTS], each against what is written
    bits: float


@dataclass(frozen=True)
class TokenScore:
    """How likely a token is to be a mistake: the log-odds of its best alternative."""

    at: int  # the token's index
    line: int
    column: int
    token: str
    expected: list[str]  # the best alternatives first
    alternatives: list[str]  # all that were weighed
    score: float
    bits: float  # the network's plain surprise


def score_tokens(
    weights: AttentiveWeights,
    project: ProjectCloze,
    key: str,
    listing: Listing,
    lines: Container[int] | None = None,
) -> Iterator[TokenScore]:
    """Scores each token of these lines that has an alternative.

    The file replaces what `project` has under `key`.
    """
    for place in find_alternatives(weights, project, key, listing, lines):
        at, odds = place.at, place.features @ _WEIGHTS
        expected = [place.alternatives[row] for row in np.argsort(-odds, kind="stable")[:_EXPECTED].tolist()]
        where = at, int(listing.lines[at]), int(listing.columns[at]), listing.tokens[at]
        yield TokenScore(*where, expected, place.alternatives, float(odds.max()), place.bits)


def find_alternatives(
    weights: AttentiveWeights, project: ProjectCloze, key: str, listing: Listing, lines: Container[int] | None
) -> Iterator[Alternatives]:
    tokens, cloze = listing.tokens, FileCloze(project, key, listing.tokens)
    slots = {it.at: it for it in slots_of(listing) if lines is None or int(listing.lines[it.at]) in lines}
    for at, prediction in _predictions(weights, key, tokens, list(slots)):
        slot, token = slots[at], tokens[at]
        if (
            alternatives := _members(cloze, prediction, slot.at, token)
            if slot.kind == "member"
            else slot.alternatives
        ):
            words = [token, *alternatives]
            probabilities = prediction.score(words)
            features = _features(slot, words, probabilities, cloze.counts(slot.at, words))
            yield Alternatives(slot.at, alternatives, features, -float(probabilities[0]) / log(2))


def worst_of_each_line(token_scores: Iterable[TokenScore]) -> list[TokenScore]:
    return list({it.line: it for it in sorted(token_scores, key=lambda it: it.score)}.values())


def _predictions(
    weights: AttentiveWeights, key: str, tokens: list[str], places: list[int]
) -> Iterator[tuple[int, TokenDistribution]]:
    """At each place, from the code on both sides of its token."""
    file = FileToRead(stem_of(key), tokens, places, [at + 1 for at in places])
    for block in predict_files(weights, [file]):
        for row, at in enumerate(block.places.tolist()):
            yield at, block.distribution(row)


def _members(cloze: FileCloze, prediction: TokenDistribution, at: int, token: str) -> list[str]:
    """Names that the project uses between the same two tokens. None for a name that is new to it."""
    generated = prediction.weights.lexicon.best(prediction.generated, "", _LIKELY_NAMES)
    offered = dict.fromkeys(
        [token, *cloze.fillers(at), *islice(prediction.copied, _LIKELY_NAMES), *generated]
    )
    words = [
        word for word in offered if kind_of(word) == kind_of(token) and word.isupper() == token.isupper()
    ]
    counts = cloze.counts(at, words).sum(1)
    if not counts[0, ANYWHERE]:
        return []
    return [word for word, count in zip(words[1:], counts[1:, ADJACENT], strict=True) if count]


def _features(slot: Slot, words: list[str], probabilities: Floats, counts: Integers) -> Floats:
    """Of each later word against the first, which is written. The prediction and the counts are in nats."""
    floored = np.maximum(probabilities, _LEAST_LOG_PROBABILITY)
    others, own = np.log(counts[..., RECEIVER:] + _UNSEEN_COUNT).sum(-1).T
    features = {
        "forecast": floored[1:] - floored[0],
        "other files": others[1:] - others[0],
        "this file": own[1:] - own[0],
        "same type": [word in slot.same_type for word in words[1:]],
        "rival unused": [slot.local_uses.get(word) == 0 for word in words[1:]],
        "only use": slot.local_uses.get(words[0]) == 1,
        "same receiver": counts[1:, :, RECEIVER].any(1) & (slot.kind == "member"),
    }
    columns = np.zeros((len(words) - 1, len(FEATURE_WEIGHTS)))
    for column, name in enumerate(FEATURE_WEIGHTS):
        columns[:, column] = features.get(name, name == slot.kind)
    return columns
