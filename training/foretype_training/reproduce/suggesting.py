"""Reads the test text in short runs: each is predicted first, and only then may a dynamic model learn it."""

import numpy as np

from foretype_models.baselines.language_model import UNKNOWN_ID, AdaptiveModel, LanguageModel
from foretype_models.tensors.arrays import Flags, Integers
from foretype_training.reproduce.result_store import Result

DYNAMIC_RUN, _STATIC_RUN = 16, 128


def suggest(model: LanguageModel, ids: Integers, ranked: Flags, learns: bool) -> Result:
    """Probabilities of all tokens, and ranks of the `ranked` ones: with `<unk>` as a word, and as a miss."""
    model = model.adaptable() if learns else model
    state, length = model.start(), DYNAMIC_RUN if learns else _STATIC_RUN
    probabilities, ranks = np.empty(len(ids), np.float32), np.zeros((2, len(ids)), np.int32)
    for start in range(0, len(ids), length):
        run = slice(start, start + length)
        tokens = [model.vocabulary.words[word] for word in ids[run].tolist()]
        if ranked[run].any():
            rows, after = model.distributions(state, tokens)
            probabilities[run] = rows[np.arange(len(tokens)), ids[run]]
            ahead = rows >= probabilities[run, None]  # a tie counts against the right word
            ranks[0, run] = [np.count_nonzero(row) for row in ahead]
            ranks[1, run] = (ranks[0, run] - ahead[:, UNKNOWN_ID]) * (ids[run] != UNKNOWN_ID)
        else:
            probabilities[run], after = model.probabilities(state, tokens)
        if learns and isinstance(model, AdaptiveModel):
            model.learn(state, tokens)
        state = after
    return {"test": probabilities, "ranks": ranks[0, ranked], "strict_ranks": ranks[1, ranked]}
