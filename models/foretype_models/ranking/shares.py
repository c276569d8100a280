"""Each expert's share in a candidate's probability: its Shapley value.

Let the experts join one by one, in every order. An expert's part is the mean change in the probability as it
joins. An absent expert proposes nothing and its numbers are zero, so the parts add up to the probability.
The mixer is not fitted again for this: a share explains one answer, not what a model without it would lose.
"""

from dataclasses import replace
from math import comb

import numpy as np

from foretype_models.completion.items import Suggestion
from foretype_models.experts.context import Query
from foretype_models.predictor import Predictor
from foretype_models.ranking.features import COLUMNS_OF, CONTEXT_COLUMNS_OF, EXPERTS, CandidateFeatures
from foretype_models.ranking.mixer import Mixer
from foretype_models.tensors.arrays import Floats


def explain(predictor: Predictor, query: Query, count: int) -> list[tuple[Suggestion, Floats]] | None:
    """The list, with each word's probability shared among EXPERTS. None in a comment or a literal."""
    session = predictor.open()
    context = session.locate(query)
    if context is None:
        return None
    evidence = session.consult(context, []).evidence(context.typed)
    if evidence is None:
        return []
    parts = expert_parts(predictor.mixer, evidence)
    # The list also weighs the space before the word, which is no expert's doing.
    relative = parts / np.maximum(predictor.mixer.chances(evidence), 1e-20)[:, None]
    suggestions = predictor.complete(session, query, count).suggestions
    return [(it, it.probability * relative[evidence.words.index(it.word)]) for it in suggestions]


def expert_parts(mixer: Mixer, evidence: CandidateFeatures) -> Floats:
    """[words, EXPERTS]. A part is negative where the expert speaks against the word."""
    size = len(EXPERTS)
    chances = [_chances_with(mixer, evidence, present) for present in range(1 << size)]
    parts = np.zeros((len(evidence.words), size), np.float32)
    for present, before in enumerate(chances):
        for expert in range(size):
            if not present >> expert & 1:
                gain = chances[present | 1 << expert] - before
                parts[:, expert] += gain / (size * comb(size - 1, present.bit_count()))
    return parts


def _chances_with(mixer: Mixer, evidence: CandidateFeatures, present: int) -> Floats:
    """`present` has a bit for each of EXPERTS that is heard."""
    chances = np.zeros(len(evidence.words), np.float32)
    rows = np.flatnonzero(evidence.proposers & present)
    if not len(rows):
        return chances
    columns, session = evidence.columns[rows], evidence.context.copy()
    for number, expert in enumerate(EXPERTS):
        if not present >> number & 1:
            columns[:, COLUMNS_OF[expert]] = 0
            session[CONTEXT_COLUMNS_OF.get(expert, slice(0))] = 0
    kinds, match_scores = evidence.kinds[rows], evidence.match_scores[rows]
    heard = replace(evidence, columns=columns, context=session, kinds=kinds, match_scores=match_scores)
    chances[rows] = mixer.chances(heard)
    return chances
