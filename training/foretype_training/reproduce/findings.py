"""Each claim of the papers, judged from our measurements by a rule that the report states."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers
from foretype_training.evaluation.statistics import (
    Comparison,
    compare_by_length,
    compare_sentences,
    confidence_interval,
)
from foretype_training.reproduce.dam import DamResult
from foretype_training.reproduce.white import CACHE_SIZES, ORDERS, SMOOTHINGS, WhiteExperiments
from foretype_training.train.baselines.fitting import perplexity

_ALIKE, _ALPHA = 0.02, 0.05


class Finding(NamedTuple):
    claim: str
    holds: bool | None  # None if this run cannot tell
    evidence: str


def suggestion_tests(white: WhiteExperiments) -> dict[int, dict[int, Comparison]]:
    """The dynamic network against the n-gram, by sentence length and then k. Length 0 is for all."""
    ranks = [white.suggestions[name]["ranks"] for name in ("dynamic network", "n-gram")]
    sentences = white.sentences[white.ranked]
    lengths = np.bincount(sentences)[sentences] - 1
    by_length = compare_by_length(ranks[0], ranks[1], sentences, lengths)
    return {0: compare_sentences(ranks[0], ranks[1], sentences), **by_length}


def better(claim: str, first: Floats, second: Floats, files: Integers) -> Finding:
    """Whether the first's perplexity is lower. An interval that spans zero decides nothing."""
    interval = confidence_interval(np.log(first) - np.log(second), files)
    evidence = f"{perplexity(first):.2f} against {perplexity(second):.2f}"
    if interval is None:
        return Finding(claim, None, f"{evidence}, on a single file")
    high, low = (np.exp(-bound) - 1 for bound in interval)
    holds = None if interval[0] <= 0 < interval[1] else interval[0] > 0
    return Finding(claim, holds, f"{evidence} ({low:+.1%} to {high:+.1%})")


def white_findings(white: WhiteExperiments, tests: dict[int, dict[int, Comparison]]) -> list[Finding]:
    best, seeds, files = white.best[0], white.scale.seeds, white.files
    online, smoothing = white.online(best), white.baseline_cache[0]
    plain = white.ngrams[smoothing, white.orders[smoothing]]["test"]
    committee = white.committee(best, seeds)
    averaged = better("A committee beats one network", committee, online["static"], files)
    short = [test for length, by_k in tests.items() if length for test in by_k.values()]
    widths = {
        s.width: perplexity(r["test"]) for s, r in white.networks.items() if (s.depth, s.layers) == (10, 1)
    }
    return [
        *_ngram_findings(white),
        better("A unigram cache improves an n-gram", white.baseline, plain, files),
        better("A static network beats the n-gram with its cache", online["static"], white.baseline, files),
        capacity(widths),
        averaged if seeds > 1 else Finding(averaged.claim, None, "one seed"),
        better("The n-gram improves a committee", white.committee(best, seeds, True), committee, files),
        better("A dynamic network beats a static one", online["dynamic"], online["static"], files),
        better("It also beats its mix with the static one", online["dynamic"], online["interpolated"], files),
        significant("RQ1: the dynamic network suggests better than the n-gram", list(tests[0].values())),
        significant("RQ2: it does so on lines of one, two and three tokens", short),
    ]


def dam_findings(by_length: list[DamResult], by_width: list[DamResult]) -> list[Finding]:
    rows = set(by_length + by_width)
    wins = sum(row.lstm < row.rnn for row in rows)
    falls = [b < a for x, y in pairwise(by_length) for a, b in ((x.rnn, y.rnn), (x.lstm, y.lstm))]
    return [
        Finding("The LSTM always beats the RNN", wins == len(rows), f"in {wins} of {len(rows)} settings"),
        Finding("Both improve with longer sentences", all(falls), f"at {sum(falls)} of {len(falls)} steps"),
        _grows("The LSTM's lead grows with sentence length", by_length),
        _grows("The LSTM's lead grows with width", by_width),
    ]


def _ngram_findings(white: WhiteExperiments) -> list[Finding]:
    figures = {key: perplexity(result["test"]) for key, result in white.ngrams.items()}
    lowest = {s: min(figures[s, order] for order in ORDERS) for s in SMOOTHINGS}
    room = max(1 - figures[s, n] / figures[s, 5] for s in SMOOTHINGS for n in ORDERS if n >= 5)
    apart = 1 - min(lowest.values()) / max(lowest.values())
    sizes = [min((perplexity(white.caches[s, n]["test"]), n) for n in CACHE_SIZES)[1] for s in SMOOTHINGS]
    both = f"{lowest['backoff']:.2f} and {lowest['interpolated']:.2f} at their best orders"
    return [
        Finding("N-grams level off near order 5", room < _ALIKE, f"higher orders gain at most {room:.1%}"),
        Finding("Back-off and interpolation do alike", apart < _ALIKE, both),
        Finding("The best cache holds 100 tokens", sizes == [100, 100], f"{sizes[0]} and {sizes[1]} tokens"),
    ]


def capacity(perplexities: dict[int, float]) -> Finding:
    """Judges the claim on the best width, only if wider ones were tried: an untried one might be the best."""
    width, widest = min(perplexities, key=perplexities.__getitem__), max(perplexities)
    holds = 200 <= width <= 400 if widest > 400 else None
    return Finding("The best width is 200 to 400", holds, f"{width}, of widths up to {widest}")


def significant(claim: str, tests: Sequence[Comparison]) -> Finding:
    wins = sum(test.p < _ALPHA and test.first > test.second for test in tests)
    losses = sum(test.p < _ALPHA and test.first < test.second for test in tests)
    holds = False if losses else True if tests and wins == len(tests) else None
    return Finding(
        claim, holds, f"significantly better in {wins} and worse in {losses} of {len(tests)} tests"
    )


def _grows(claim: str, rows: list[DamResult]) -> Finding:
    holds = rows[-1].gain > max(rows[0].gain, 0) if len(rows) > 1 else None
    return Finding(claim, holds, ", ".join(f"{row.gain:+.1%}" for row in rows))
