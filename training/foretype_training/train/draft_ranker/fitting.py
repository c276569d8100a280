"""Fits the draft ranker by maximum likelihood."""

from collections.abc import Sequence

import numpy as np
import torch

from foretype_models.completion.ghost.draft_ranker import DraftRanker
from foretype_models.completion.ghost.rivals import FEATURE_NAMES
from foretype_models.errors import ForetypeError
from foretype_models.tensors.arrays import Floats

_UNITS, _STEPS, _BATCH, _RATE, _DECAY = 16, 1000, 256, 0.01, 1e-3


def fit_draft_ranker(examples: Sequence[tuple[Floats, int]]) -> DraftRanker:
    """An example is [rivals, features] and the right row, which is past the last if no rival was right."""
    if not examples:
        raise ForetypeError("the projects hold too little changed code to type")
    rows = np.concatenate([features for features, _ in examples])
    mean, spread = rows.mean(0), np.maximum(rows.std(0), 0.3)
    most = max(len(features) for features, _ in examples)
    inputs = torch.zeros(len(examples), most, len(FEATURE_NAMES))
    absent = torch.zeros(len(examples), most)
    for at, (features, _) in enumerate(examples):
        inputs[at, : len(features)] = torch.from_numpy((features - mean) / spread)
        absent[at, len(features) :] = -torch.inf
    targets = torch.tensor([right if right < len(features) else most for features, right in examples])

    generator = torch.Generator().manual_seed(0)
    hidden = torch.randn(len(FEATURE_NAMES), _UNITS, generator=generator) * 0.1
    bias, score, direct = torch.zeros(_UNITS), torch.zeros(_UNITS), torch.zeros(len(FEATURE_NAMES))
    weights = [it.requires_grad_() for it in (hidden, bias, score, direct)]
    optimizer = torch.optim.Adam(weights, _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(examples), (_BATCH,), generator=generator)
        scaled = inputs[batch]  # [batch, rivals, features]
        # The direct path reads raw features, so that no constant is left over once they are scaled back.
        raw = scaled + torch.from_numpy(mean / spread)
        scores = torch.tanh(scaled @ hidden + bias) @ score + raw @ direct + absent[batch]
        loss = torch.nn.functional.cross_entropy(torch.nn.functional.pad(scores, (0, 1)), targets[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    first, offsets, second, straight = (it.detach().numpy() for it in weights)
    return DraftRanker(first / spread[:, None], offsets - (mean / spread) @ first, second, straight / spread)
