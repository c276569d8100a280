"""Finds the chunks of a project's other files that are most like the code just written."""

from typing import NamedTuple

import numpy as np

from foretype_models.project.project_counts import ProjectCounts
from foretype_models.project.project_view import ProjectView
from foretype_models.text.tokens import is_name
from foretype_models.text.word_list import highest

_FILES = 12  # the most similar ones are searched
_MOST_TOKENS = 8192  # of each
_HALF_LIFE = 96  # tokens
_FOLLOWING = 0.7  # what comes after a like chunk is also likely to be needed


class RetrievedChunk(NamedTuple):
    key: str
    start: int  # an index into the file's tokens


def similar_files(view: ProjectView) -> list[int]:
    """The numbers of the files that are worth searching."""
    return sorted(file for file in highest(view.similar, _FILES).tolist() if view.similar[file])


def similar_chunks(
    counts: ProjectCounts, files: list[int], recent: list[str], size: int
) -> list[RetrievedChunk]:
    """Ranks chunks of `size` tokens by the rare names that they share with the `recent` code, best first."""
    ages = {token: len(recent) - at for at, token in enumerate(recent) if is_name(token)}
    ids = counts.ids(list(ages))
    wanted = np.zeros(len(counts.rarity))
    wanted[ids[ids > 0]] = 0.5 ** (np.array(list(ages.values())) / _HALF_LIFE)[ids > 0]

    chunks, scores = [], []
    for file in files:
        tokens = counts.stream[counts.starts[file] : counts.starts[file + 1] - 1][:_MOST_TOKENS]
        words = np.sort(np.pad(tokens, (0, -len(tokens) % size)).reshape(-1, size))  # [chunks, size]
        weights = counts.rarity[words] ** 2 * (np.diff(words, prepend=0) > 0)  # each word once
        alike = (weights * wanted[words]).sum(1) / (np.sqrt(weights.sum(1)) + 3)
        scores += np.convolve(alike, [1, _FOLLOWING])[:-1].tolist()
        chunks += [RetrievedChunk(counts.keys[file], start) for start in range(0, len(tokens), size)]
    return [chunks[at] for at in np.argsort(np.negative(scores), kind="stable") if scores[at] > 0]
