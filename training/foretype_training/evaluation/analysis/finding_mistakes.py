"""Measures how often the line with a seeded mistake ranks first in its hunk."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random

import numpy as np

from foretype_models.analysis.cloze import ProjectCloze
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.slots import slots_of
from foretype_models.analysis.surprise import score_tokens
from foretype_models.baselines.kneser_ney import KneserNey, estimate
from foretype_models.baselines.language_model import END, ClosedVocabulary, Preprocessing
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats
from foretype_training.evaluation.analysis.mistakes import Mistake, seed_project
from foretype_training.evaluation.analysis.report import Trial

_ORDER = 5


class Ngram:
    """Interpolated modified Kneser-Ney, in which a file is one sentence."""

    def __init__(self, files: Iterable[list[str]]) -> None:
        stream = [token for tokens in files for token in (*tokens, END)]
        vocabulary = ClosedVocabulary(stream)
        orders = estimate(vocabulary.ids(stream), len(vocabulary), _ORDER, interpolated=True)
        self.model = KneserNey(vocabulary, Preprocessing("file", keeps_digits=True), orders)

    def bits(self, tokens: list[str]) -> Floats:
        bits: Floats = -np.log2(self.model.probabilities(self.model.start(), tokens)[0])
        return bits

    def saving(self, tokens: list[str], at: int, alternatives: list[str]) -> float:
        """The bits that the best alternative saves, on itself and on every later token that can see it."""
        before, after = tokens[max(at - _ORDER + 1, 0) : at], tokens[at + 1 : at + _ORDER]
        stream = [token for word in (tokens[at], *alternatives) for token in (*before, word, *after)]
        costs = self.bits(stream).reshape(len(alternatives) + 1, -1)[:, len(before) :].sum(1)
        return float(costs[0] - costs[1:].min())


def mistake_trials(
    weights: AttentiveWeights, project: str, texts: Mapping[str, str], count: int, random: Random
) -> Iterator[Trial]:
    """Seeds mistakes and ranks their lines. No model's counts include the files that hold them."""
    seeded, known = seed_project(texts, count, random)
    cloze, ngram = ProjectCloze(known), Ngram(known.values())
    for key, (text, mistakes) in seeded.items():
        listing = Listing(text)
        tokens, lines = listing.tokens, listing.lines.tolist()
        judged = {line for it in mistakes for line in it.hunk}
        scored = list(score_tokens(weights, cloze, key, listing, judged))
        bits = ngram.bits(tokens).tolist()
        alike = {slot.at: sorted(slot.same_type) for slot in slots_of(listing)}
        scores = {
            "n-gram, any token": list(zip(lines, bits, strict=True)),
            "n-gram, judged tokens": [(it.line, bits[it.at]) for it in scored],
            "n-gram, against rivals": [
                (it.line, ngram.saving(tokens, it.at, alike[it.at] or it.alternatives)) for it in scored
            ],
            "network, judged tokens": [(it.line, it.bits) for it in scored],
            "foretype surprise": [(it.line, it.score) for it in scored],
        }
        for mistake in mistakes:
            yield Trial(project, key, mistake.kind, {name: _rank(mistake, it) for name, it in scores.items()})


def _rank(mistake: Mistake, scores: list[tuple[int, float]]) -> int:
    """The rank of the mistake's line in its hunk. A line scores as its worst token does."""
    own = [score for line, score in scores if line == mistake.line]
    return len({line for line, score in scores if line in mistake.hunk and score >= max(own)}) if own else 0
