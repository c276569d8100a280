"""How well a mixer ranks held-out examples."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import torch

from foretype_models.text.lexer import is_name, is_word
from foretype_training.train.mixer.batches import Batch
from foretype_training.train.mixer.examples import Example
from foretype_training.train.mixer.fitting import TorchMixer


@torch.no_grad()
def score_mixer(mixer: TorchMixer, batches: Sequence[Batch], without: Sequence[str] = ()) -> dict[str, float]:
    """MRR@10 in a list of words, by stage of the project and kind of token. Import lines are left out."""
    reciprocals: defaultdict[str, list[float]] = defaultdict(list)
    for whole in batches:
        batch = whole.without(without)
        logits = mixer(batch)
        own = logits.gather(1, batch.answers[:, None])
        ranks = ((logits[:, :-1] >= own) & batch.listed).sum(1)
        found = (batch.answers < batch.listed.shape[1]) & (ranks <= 10)
        for example, reciprocal in zip(batch.examples, (found / ranks.clamp(min=1)).tolist(), strict=True):
            if measure := _measure(example):
                reciprocals[f"{example.stage} {measure}"].append(reciprocal)
    return {measure: fmean(values) for measure, values in sorted(reciprocals.items())}


def _measure(example: Example) -> str | None:
    if example.in_import or not is_word(example.token):
        return None
    if not example.typed:
        return "names" if is_name(example.token) else "keywords"
    return "names_typed" if example.typed == 1 and is_name(example.token) else None
