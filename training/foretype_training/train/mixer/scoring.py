"""Measures how well a mixer ranks held-out examples, and whether its probabilities can be trusted."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch

from foretype_training.train.mixer.batches import ExampleBatch
from foretype_training.train.mixer.fitting import TorchMixer


@torch.no_grad()
def score_mixer(
    mixer: TorchMixer, batches: Sequence[ExampleBatch], without: Sequence[str] = ()
) -> dict[str, float]:
    """MRR@10 in a list of words, by kind of token and of place. Import lines are left out.

    Also the share of names that were candidates, and over all tokens the loss, and the first choice's mean
    probability beside how often it was right. These two are equal for a calibrated mixer.
    """
    values: defaultdict[str, list[float]] = defaultdict(list)
    of_tokens = []
    for whole in batches:
        batch = whole.without(without)
        logs = mixer(batch).log_softmax(1).numpy()
        own = logs[np.arange(len(logs)), batch.answers]
        ranks = ((logs[:, :-1] >= own[:, None]) & batch.listed).sum(1)
        found = batch.answers < batch.listed.shape[1]
        reciprocals = found * (ranks <= 10) / np.maximum(ranks, 1)
        for measures, reciprocal, is_found in zip(batch.measures, reciprocals.tolist(), found, strict=True):
            for measure in measures:
                values[measure].append(reciprocal)
            if "names" in measures:
                values["names proposed"].append(float(is_found))
        first = logs[:, :-1].max(1)
        of_tokens.append([batch.weights, -own, np.exp(first), found & (own == first)])
    weights, *columns = np.concatenate(of_tokens, 1)
    means = np.average(columns, 1, weights).tolist()
    overall = dict(zip(("loss", "top-1 probability", "top-1"), means, strict=True))
    return {measure: fmean(it) for measure, it in sorted(values.items())} | overall
