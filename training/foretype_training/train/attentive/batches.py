"""Joins encoded groups into the network's inputs, on its device."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from foretype_models.network.inputs import (
    BELOW,
    DISTANCE,
    ELSEWHERE,
    FARTHEST,
    MATCH_DEPTHS,
    MATCHES,
    RELATIONS,
)
from foretype_models.network.module import Inputs
from foretype_models.tensors.arrays import Integers
from foretype_models.text.tokens import NAME_CLASS
from foretype_training.train.attentive.encoding import CHUNK, ROW, UNDER, EncodedGroup


@dataclass(frozen=True)
class GroupBatch:
    """Its words are the fixed tokens, then the candidates of each group in turn."""

    groups: Sequence[EncodedGroup]
    rows: Tensor  # [words, columns]: how each word is spelt
    weights: Tensor  # [words, columns]
    offsets: Tensor  # [words]: added to a word's logit
    inputs: Inputs
    loss_mask: Tensor  # [tokens]: not a header, nor padding
    name_mask: Tensor  # [names]: the same
    targets: Tensor  # [chunks, chunk]: each name's index among its group's candidates
    slots: Tensor  # [chunks, slots]: the same for the name in each slot


def batch_of(groups: Sequence[EncodedGroup], device: torch.device, dtype: torch.dtype) -> GroupBatch:
    def joined(arrays: Iterable[np.ndarray], kind: torch.dtype = torch.long, axis: int = 0) -> Tensor:
        return torch.from_numpy(np.concatenate(list(arrays), axis)).to(device).to(kind)

    def of_words(arrays: list[np.ndarray], kind: torch.dtype) -> Tensor:
        return joined([arrays[0][:NAME_CLASS], *(it[NAME_CLASS:] for it in arrays)], kind)

    words = [len(it.rows) - NAME_CLASS for it in groups]
    lengths = [len(it.resumes) for it in groups]
    tokens = joined(_shifted([it.tokens for it in groups], words, NAME_CLASS), axis=1)
    names = joined(_shifted([it.names for it in groups], lengths))
    resumes = joined(_shifted([it.resumes for it in groups], lengths))
    resumes = resumes.where(resumes >= 0, len(resumes))
    memory = joined(_shifted([it.memory for it in groups], [len(it.memory) for it in groups]))
    owners = joined((it.owners for it in groups), torch.int32)
    relations, hidden = _relations(
        names.int(),
        resumes[names].int(),
        owners,
        joined((it.keys for it in groups), torch.int32),
        memory,
        joined((it.alone for it in groups), torch.bool),
        dtype,
    )
    above, below = memory.clamp(min=0).tensor_split([-UNDER], 1)
    loss_mask = joined((it.loss_mask for it in groups), torch.bool)
    targets = joined(it.tokens[0, it.names] - NAME_CLASS for it in groups)
    return GroupBatch(
        groups,
        of_words([it.rows for it in groups], torch.long),
        of_words([it.weights for it in groups], torch.float32),
        of_words([it.offsets for it in groups], torch.float32),
        Inputs(tokens.view(3, -1, ROW), resumes, names, above, below, relations, hidden),
        loss_mask,
        (loss_mask[names] & (owners >= 0)).flatten(),
        targets,
        targets[memory].flatten(1),
    )


def _shifted(indexes: list[Integers], sizes: list[int], first: int = 0) -> list[Integers]:
    """Each group's indexes from `first` up, moved past the sizes of the groups before it."""
    starts = np.cumsum([0, *sizes])
    return [it + start * (it >= first) for it, start in zip(indexes, starts, strict=False)]


def _relations(
    names: Tensor,
    resumes: Tensor,
    owners: Tensor,
    keys: Tensor,
    chunks: Tensor,
    alone: Tensor,
    dtype: torch.dtype,
) -> tuple[Tensor, Tensor]:
    """`Inputs.relations` and `Inputs.hidden`. Nothing of a name or its hole shows in either."""

    def of_slots(values: Tensor) -> Tensor:
        return values[chunks].flatten(1)[:, None]  # [chunks, 1, slots]

    above, below = slice(-UNDER * CHUNK), slice(-UNDER * CHUNK, None)
    order = torch.arange(names.numel(), device=names.device, dtype=torch.int32).view_as(names)
    back = order[..., None] - of_slots(order)  # names from the slot to the cursor
    past_hole = of_slots(names)[..., below] - resumes[..., None]  # tokens from the hole's end to the slot
    elsewhere = owners[..., None] != of_slots(owners)
    hidden = (chunks < 0).repeat_interleave(CHUNK, 1)[:, None] | (of_slots(owners) < 0)
    hidden = hidden | torch.cat(
        [
            torch.where(elsewhere[..., above], alone[:, None, None], back[..., above] <= 0),
            elsewhere[..., below] | (past_hole < 0),
        ],
        -1,
    )

    relations = torch.zeros(*names.shape, RELATIONS, hidden.shape[-1], device=names.device, dtype=dtype)
    relations[:, :, ELSEWHERE], relations[:, :, BELOW, below] = elsewhere, 1
    distance = torch.cat([back[..., above], past_hole + 1], -1).masked_fill_(elsewhere, FARTHEST)
    relations[:, :, DISTANCE] = 0.25 * distance.clamp_(1, FARTHEST).float().log_()
    for number, key in enumerate(keys.unbind(-1)):
        same = key[..., None] == of_slots(key)
        same[..., below] &= past_hole >= MATCH_DEPTHS[number] if number < len(MATCH_DEPTHS) else False
        relations[:, :, MATCHES + number] = same
    return relations, hidden
