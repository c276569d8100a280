"""Chooses a run's vocabulary, and the spans of the corpus that it trains and validates on."""

from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.network.base_checkpoint import BaseCheckpoint
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats
from foretype_models.text.pieces import pieces_of
from foretype_models.text.tokens import NAME_CLASS
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import AttentiveFitConfig, FitConfig, RunConfig


def run_vocabulary(
    corpus: Corpus, config: FitConfig | AttentiveFitConfig, start: BaseCheckpoint[Any] | None
) -> Vocabulary:
    """The start's vocabulary, or its pieces with names from this corpus, or a new one."""
    if start and not config.new_vocabulary:
        return start.vocabulary
    return choose_vocabulary(
        corpus, config.model.names, start.vocabulary.pieces if start else config.model.pieces
    )


def choose_vocabulary(corpus: Corpus, most_names: int, pieces: int | list[str]) -> Vocabulary:
    """Chooses the names and pieces that get embeddings. `pieces` is how many, or those to keep.

    It prefers names that many projects use, since only those are of use in the next one.
    """
    spread = _spread(corpus)
    used = np.argsort(-spread, kind="stable")[: np.count_nonzero(spread)]
    if isinstance(pieces, int):
        counts: Counter[str] = Counter()
        for index in used:
            for piece in pieces_of(corpus.words[index]):
                counts[piece] += spread[index]
        pieces = [piece for piece, _ in counts.most_common(pieces)]
    return Vocabulary([corpus.words[index] for index in used[:most_names]], pieces)


def _spread(corpus: Corpus) -> Floats:
    """Scores how widely each name is used: a sum over projects, sublinear in the files that use it."""
    spread, files_using = np.zeros(len(corpus.words)), np.zeros(len(corpus.words), np.int32)
    for _, documents in groupby(corpus.train, lambda document: document.project):
        met = array("i")
        for document in documents:
            used = np.unique(corpus.tokens[document.start : document.end])
            used = used[used >= NAME_CLASS]
            met.extend(used[files_using[used] == 0].tolist())
            files_using[used] += 1
        spread[met] += files_using[met] ** 0.75
        files_using[met] = 0
    return spread


def emphases(corpus: Corpus, config: RunConfig) -> Floats:
    """How often each training file is read, relative to the others."""
    emphasis = np.fromiter((config.emphasis_of(file.project, file.path) for file in corpus.train), float)
    if not emphasis.any():
        raise ForetypeError("the config's emphasis leaves no file to train on")
    return emphasis


def training_spans(corpus: Corpus, config: FitConfig) -> Iterator[tuple[int, int]]:
    """Shuffled passes over the training files, each as often as its emphasis says, to fill every step."""
    emphasis = emphases(corpus, config)
    random = np.random.default_rng(config.seed)
    phase = random.random(len(emphasis))
    chunks_left = config.steps * config.lanes
    while True:
        phase += emphasis / emphasis.max()
        for index in random.permutation(np.flatnonzero(phase >= 1)):
            document = corpus.train[index]
            yield document.start, document.end
            chunks_left -= -((document.start - document.end) // config.length)
            if chunks_left <= 0:
                return
        phase %= 1


def validation_spans(corpus: Corpus, config: RunConfig) -> Iterator[tuple[int, int]]:
    """Yields spans of held-out files. They are the same whatever the seed, so that runs can be compared."""
    tokens_left = config.validation_tokens
    for index in np.random.default_rng(0).permutation(len(corpus.dev)):
        document = corpus.dev[index]
        end = min(document.end, document.start + 2000)  # so that no row runs long after the others
        yield document.start, end
        tokens_left -= end - document.start
        if tokens_left <= 0:
            return
