"""Teaches the dynamic copy: the frozen network reads code in batches, and a step follows each batch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foretype_models.network.batch_reader import FileToRead, predict_files
from foretype_models.network.dynamic.descent import Examples, descend
from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.network.dynamic.passages import Unlearned
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.text.tokens import is_name

_BATCH_NAMES = 256
_NEARBY = 3  # chunks in memory. Reading them is most of what an edit costs, and more teach hardly better
_ROUND_TOKENS = 40_000  # a state is handed back after about this many


class Progress(NamedTuple):
    share: float  # of the work that is done
    state: LearnedState | None = None  # at the end of each round


def learn(weights: AttentiveWeights, state: LearnedState, parts: Sequence[Unlearned]) -> Iterator[Progress]:
    """Yields often, so that the caller can pause or stop. Stopping loses only the present round."""
    parts = [parts[at] for at in np.random.default_rng(0).permutation(len(parts))]  # no package comes last
    ends = np.cumsum([it.size for it in parts])
    rounds = (ends - 1) // _ROUND_TOKENS
    for number in np.unique(rounds):
        rows = np.flatnonzero(rounds == number)
        files = [_to_read(parts[row]) for row in rows]
        copy, batch, file = state.copy or DynamicCopy.blank(weights.config.width), list[Examples](), 0
        for predictions in predict_files(weights, files, _NEARBY):
            tokens = files[predictions.file].tokens
            batch.append(Examples(predictions, [tokens[at] for at in predictions.places.tolist()]))
            if sum(len(it.names) for it in batch) >= _BATCH_NAMES:
                copy, batch = descend(copy, batch), []
            if not batch or predictions.file != file:
                file = predictions.file
                yield Progress(float((ends[rows[file]] - parts[rows[file]].size) / ends[-1]))
        state = state.after(descend(copy, batch) if batch else copy, [parts[row] for row in rows])
        if number == rounds[-1]:
            state = replace(state, tokens_to_relearn=0)
        yield Progress(float(ends[rows[-1]] / ends[-1]), state)


def _to_read(part: Unlearned) -> FileToRead:
    """Each name is predicted with no code below it, which spares the backward LSTM."""
    numbers = part.numbers[: len(part.due)]
    places = np.flatnonzero(part.due & np.array([*map(is_name, part.words)])[numbers]).tolist()
    tokens = [part.words[number] for number in numbers.tolist()]
    return FileToRead(part.stem, tokens, places, [len(tokens)] * len(places))
