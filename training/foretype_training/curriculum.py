"""What a run reads, in which order, and the vocabulary that this gives it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.network.vocabulary import NAME_CLASS, Vocabulary
from foretype_models.pieces import pieces_of
from foretype_training.config import FitConfig
from foretype_training.corpus import Corpus


def choose_vocabulary(corpus: Corpus, config: FitConfig) -> Vocabulary:
    """Prefers names that many projects use, since only those are of use in the next one."""
    files_using: dict[str, Counter[int]] = {}
    for document in corpus.train:
        used = np.unique(corpus.tokens[document.start : document.end])
        files_using.setdefault(document.project, Counter()).update(used[used >= NAME_CLASS].tolist())
    spread = np.zeros(len(corpus.words))
    for counts in files_using.values():
        spread[list(counts)] += np.array(list(counts.values())) ** 0.75
    ranked = [index for index in np.argsort(-spread, kind="stable") if spread[index]]
    pieces: Counter[str] = Counter()
    for index in ranked:
        for piece in pieces_of(corpus.words[index]):
            pieces[piece] += spread[index]
    return Vocabulary(
        [corpus.words[index] for index in ranked[: config.model.names]],
        [piece for piece, _ in pieces.most_common(config.model.pieces)],
    )


def training_spans(corpus: Corpus, config: FitConfig) -> Iterator[tuple[int, int]]:
    """Shuffled passes over the training files, each as often as its emphasis says, to fill every step."""
    emphasis = np.array([config.emphasis_of(document.project, document.path) for document in corpus.train])
    if not emphasis.any():
        raise ForetypeError("the config's emphasis leaves no file to train on")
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


def validation_spans(corpus: Corpus, config: FitConfig) -> Iterator[tuple[int, int]]:
    """The same files whatever the seed, so that runs can be compared."""
    tokens_left = config.validation_tokens
    for index in np.random.default_rng(0).permutation(len(corpus.dev)):
        document = corpus.dev[index]
        end = min(document.end, document.start + 2000)  # so that no lane runs long after the others
        yield document.start, end
        tokens_left -= end - document.start
        if tokens_left <= 0:
            return
