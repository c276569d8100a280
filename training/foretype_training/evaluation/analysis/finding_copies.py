"""Measures how often a method ranks first in its project, given a disguised copy of it."""

from collections.abc import Iterator, Mapping
from random import Random

import numpy as np

from foretype_models.analysis.likeness import MethodIndex, unit
from foretype_models.analysis.listing import Listing, Member
from foretype_models.analysis.methods import MOST_TOKENS, anonymised, mean_states
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats
from foretype_training.evaluation.analysis.copies import CopyMutator, reread, statements_of
from foretype_training.evaluation.analysis.report import Trial

_LEAST_TOKENS, _LEAST_STATEMENTS = 20, 3


def copy_trials(
    weights: AttentiveWeights,
    project: str,
    texts: Mapping[str, str],
    pool_size: int,
    count: int,
    random: Random,
) -> Iterator[Trial]:
    files, pool = _pool(texts, pool_size, random)
    fit = [row for row, it in enumerate(pool) if it.variables and len(statements_of(it)) >= _LEAST_STATEMENTS]
    mutator = CopyMutator(pool, random)
    copies = [
        (row, condition, copy)
        for row in random.sample(fit, min(count, len(fit)))
        for condition, disguise in (("renamed", mutator.renamed), ("renamed and edited", mutator.edited))
        if (copy := reread(disguise(pool[row])))
    ]
    if not copies:
        return
    members, size = [*pool, *(copy for _, _, copy in copies)], len(pool)
    written, nameless = [it.tokens[:MOST_TOKENS] for it in members], list(map(anonymised, members))
    states, nameless_states = mean_states(weights, written), mean_states(weights, nameless)
    plain, index = (
        MethodIndex(written[:size], states[:size]),
        MethodIndex(nameless[:size], nameless_states[:size]),
    )
    directions, sets = unit(states), list(map(set, written))
    for number, (row, condition, _) in enumerate(copies, size):
        shared = [len(sets[number] & other) for other in sets[:size]]
        jaccard = [
            both / (len(sets[number]) + len(other) - both) for both, other in zip(shared, sets, strict=False)
        ]
        likeness: dict[str, Floats] = {
            "token overlap (Jaccard)": np.array(jaccard),
            "token overlap (tf-idf)": plain.by_tokens(written[number]),
            "token overlap (tf-idf), anonymised": index.by_tokens(nameless[number]),
            "mean state": directions[:size] @ directions[number],
            "mean state, whitened": plain.by_state(states[number]),
            "mean state, whitened, anonymised": index.by_state(nameless_states[number]),
            "foretype similar": index.by_both(nameless[number], nameless_states[number]),
        }
        ranks = {name: int((scores >= scores[row] - 1e-6).sum()) for name, scores in likeness.items()}
        yield Trial(project, files[row], condition, ranks)


def _pool(texts: Mapping[str, str], size: int, random: Random) -> tuple[list[str], list[Member]]:
    """The methods to search among, and their files.

    Whole files are drawn, so that each method has its siblings to be confused with. Identical methods count
    once.
    """
    found: dict[tuple[str, ...], tuple[str, Member]] = {}
    for key in random.sample(sorted(texts), len(texts)):
        for member in Listing(texts[key]).members:
            if member.name_at is not None and member.code.end >= _LEAST_TOKENS and len(found) < size:
                found.setdefault(tuple(anonymised(member)), (key, member))
        if len(found) == size:
            break
    return [key for key, _ in found.values()], [member for _, member in found.values()]
