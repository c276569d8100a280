"""Turns a group of files into the network's inputs. Each token is read once, and is memory for the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from foretype_models.java.syntax.declared_types import TypedTokens
from foretype_models.network.inputs import (
    BELOW,
    DISTANCE,
    ELSEWHERE,
    FARTHEST,
    MATCH_DEPTHS,
    MATCHES,
    RELATIONS,
    header_of,
    match_keys,
)
from foretype_models.network.module import Inputs
from foretype_models.tensors.arrays import Integers
from foretype_models.text.lexer import FIXED_TOKENS, NAME_CLASS, START
from foretype_training.train.attentive.groups import tf_idf
from foretype_training.train.attentive.holes import draw_holes

ROW = 256  # tokens that an LSTM reads from a blank state
CHUNK = 64  # names
_NEARBY, _RETRIEVED, _UNDER = 6, 6, 3  # chunks in memory: up to the cursor's, retrieved, and from it on
_WITHOUT_IMPORTS = 0.4  # the share of files read without their imports
_WITHOUT_PROJECT = 0.25  # the share of chunks that see no other file


@dataclass(frozen=True)
class GroupBatch:
    words: list[str]  # the fixed tokens, then the group's names; the inputs index this
    inputs: Inputs
    loss_mask: Tensor  # [tokens]: not a header, nor padding
    name_mask: Tensor  # [names]: the same
    slots: Tensor  # [chunks, slots]: the word in each
    random: np.random.Generator  # for what the objective still has to draw


def batch_of(
    files: Sequence[tuple[str, list[str]]],
    random: np.random.Generator,
    device: torch.device,
    dtype: torch.dtype,
) -> GroupBatch:
    """Each file is its name without `.java`, and its tokens."""
    ids = {token: number for number, token in enumerate(FIXED_TOKENS)}
    parts, keys, start = [], [], 0
    for number, (stem, tokens) in enumerate(files):
        header, skipped = header_of(stem, tokens)
        if random.random() < _WITHOUT_IMPORTS:
            header = header_of(stem, [])[0]
        typed = TypedTokens([*header, *tokens[skipped:]])
        words = [ids.setdefault(token, len(ids)) for token in typed.tokens]
        types = np.array([(ids[name], ids[argument]) for name, argument in typed.types]).T
        resumes, size = draw_holes(typed.tokens, random), len(words)
        resumes = np.where(resumes < size, start + resumes, -1)
        parts.append(
            np.vstack([words, types, resumes, np.arange(size) >= len(header), np.full(size, number)])
        )
        keys += [match_keys(typed, at) for at, word in enumerate(words) if word >= NAME_CLASS]
        start += size
    columns = np.pad(np.hstack(parts), [(0, 0), (0, -start % ROW)], constant_values=ids[START])
    words, _, _, resumes, loss_mask, file = columns
    resumes[resumes <= 0] = len(words)

    # The last chunk is filled up with names that nothing sees, of a file of their own.
    names: Integers = np.flatnonzero(words >= NAME_CLASS)
    filling = (0, -len(names) % CHUNK)
    owners = np.pad(file[names], filling, constant_values=-1).reshape(-1, CHUNK)
    name_mask = np.pad(loss_mask[names], filling)
    numbered_keys = np.unique(keys, return_inverse=True)[1].reshape(len(keys), -1)
    names = np.pad(names, filling, mode="edge").reshape(-1, CHUNK)
    above, below = _memory(words[names], owners)

    def tensor(array: np.ndarray, kind: torch.dtype = torch.long) -> Tensor:
        return torch.from_numpy(array).to(device, kind)

    chunks = np.hstack([above, below])
    relations, hidden = _relations(
        tensor(names, torch.int32),
        tensor(resumes[names], torch.int32),
        tensor(owners, torch.int32),
        tensor(np.pad(numbered_keys, [filling, (0, 0)]), torch.int32),
        tensor(chunks),
        tensor(random.random(len(names)) < _WITHOUT_PROJECT, torch.bool),
        dtype,
    )
    inputs = Inputs(
        tensor(columns[:3]).view(3, -1, ROW),
        tensor(resumes),
        tensor(names),
        tensor(above).clamp(min=0),
        tensor(below).clamp(min=0),
        relations,
        hidden,
    )
    masks = tensor(loss_mask, torch.bool), tensor(name_mask, torch.bool)
    slots = tensor(words[names][chunks]).flatten(1)
    return GroupBatch(list(ids), inputs, masks[0], masks[1], slots, random)


def _memory(words: Integers, owners: Integers) -> tuple[Integers, Integers]:
    """For each chunk, the chunks that it sees as read forwards and as read backwards; -1 for none.

    The retrieved ones are its file's first, and those most like the names above it, or that follow such.
    """
    count, own = len(words), np.arange(len(words))[:, None]
    holds = np.zeros((count, words.max() + 1), np.float32)
    holds[own, words] = 1
    vectors = tf_idf(holds)
    alike = vectors @ vectors.T
    asked = sum(0.5**back * np.pad(alike, [(back, 0), (0, 0)])[:count] for back in (1, 2, 3))
    scores = asked + np.roll(asked, 1, 1)
    scores[own[:, 0], (owners[:, -1] >= owners[:, :1]).argmax(1)] += 100
    is_below = (own < own.T) & (owners.max(1) == owners[:, -1:])
    scores[is_below | ((own >= own.T) & (own - _NEARBY < own.T))] = -np.inf
    scores = np.pad(scores, [(0, 0), (0, _RETRIEVED)], constant_values=-np.inf)
    best = np.argsort(-scores, 1, kind="stable")[:, :_RETRIEVED]
    retrieved = np.where(np.isfinite(scores[own, best]), best, -1)
    under = own + np.arange(_UNDER)
    return np.hstack([np.maximum(own - np.arange(_NEARBY), -1), retrieved]), np.where(
        under < count, under, -1
    )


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

    above, below = slice(-_UNDER * CHUNK), slice(-_UNDER * CHUNK, None)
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
    for number, key in enumerate(keys.T.reshape(-1, *names.shape)):
        same = key[..., None] == of_slots(key)
        same[..., below] &= past_hole >= MATCH_DEPTHS[number] if number < len(MATCH_DEPTHS) else False
        relations[:, :, MATCHES + number] = same
    return relations, hidden
