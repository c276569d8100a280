"""Groups of related files. A step reads a whole group, so that its files are each other's project."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import PurePosixPath

import numpy as np

from foretype_models.text.tokens import NAME_CLASS
from foretype_training.data.corpus import Corpus
from foretype_training.data.split import CorpusFile
from foretype_training.train.config import RunConfig
from foretype_training.train.sampling import emphases

_MOST_FILES = 2500  # compared with one another at a time, which bounds the memory
_MOST_PASSES = 16  # that are grouped from one such comparison
_BUCKETS = 4096
_SAME_FOLDER = 0.05  # added to the cosine of two files


def training_groups(corpus: Corpus, config: RunConfig) -> list[list[int]]:
    """A group for each batch row of each step: shuffled passes, each group as often as its emphasis says."""
    emphasis, random = emphases(corpus, config), np.random.default_rng(config.seed)
    groups: list[list[int]] = []
    passes = min(config.steps * config.lanes * config.length // len(corpus.tokens) + 1, _MOST_PASSES)
    while len(groups) < config.steps * config.lanes:
        for related in _related_groups(corpus, corpus.train, config.length, random, passes):
            groups += [
                related[number]
                for number in random.permutation(len(related))
                if random.random() * emphasis.max() < emphasis[related[number]].mean()
            ]
    return groups


def validation_groups(corpus: Corpus, config: RunConfig) -> list[list[int]]:
    """Groups of held-out files. They are the same whatever the seed, so that runs can be compared."""
    random = np.random.default_rng(0)
    [groups] = _related_groups(corpus, corpus.dev, config.length, random, 1)
    return [
        groups[it]
        for it in random.permutation(len(groups))[: max(config.validation_tokens // config.length, 1)]
    ]


def _related_groups(
    corpus: Corpus, documents: Sequence[CorpusFile], tokens: int, random: np.random.Generator, passes: int
) -> list[list[list[int]]]:
    """For each pass, every document's index once, in groups of one project and about `tokens` tokens."""
    groups: list[list[list[int]]] = [[] for _ in range(passes)]
    for _, project in groupby(enumerate(documents), lambda it: it[1].project):
        while part := list(islice(project, _MOST_FILES)):
            indexes, files = zip(*part, strict=True)
            similarity = _similarity(corpus, files)
            for of_pass in groups:
                of_pass += (
                    [indexes[it] for it in group] for group in _grouped(files, similarity, tokens, random)
                )
    return groups


def _grouped(
    files: Sequence[CorpusFile], similarity: np.ndarray, tokens: int, random: np.random.Generator
) -> Iterator[list[int]]:
    taken = np.zeros(len(files), np.float32)  # minus infinity once a file has its group
    for first in random.permutation(len(files)).tolist():
        group, size, pull, chosen = [], 0, np.zeros_like(taken), first
        while not taken[chosen] and size < tokens:
            group.append(chosen)
            size += files[chosen].end - files[chosen].start
            taken[chosen] = -np.inf
            pull = 0.5 * pull + similarity[chosen]
            chosen = int(np.argmax(pull + taken))
        if group:
            yield group


def _similarity(corpus: Corpus, files: Sequence[CorpusFile]) -> np.ndarray:
    """[files, files]: the cosine of their names' TF-IDF."""
    names = np.zeros((len(files), _BUCKETS), np.float32)
    for row, file in zip(names, files, strict=True):
        tokens = corpus.tokens[file.start : file.end]
        row[tokens[tokens >= NAME_CLASS] % _BUCKETS] = 1
    folders = np.unique([str(PurePosixPath(file.path).parent) for file in files], return_inverse=True)[1]
    vectors = tf_idf(names)
    similarity: np.ndarray = vectors @ vectors.T + np.float32(_SAME_FOLDER) * (folders[:, None] == folders)
    return similarity


def tf_idf(holds: np.ndarray) -> np.ndarray:
    """Rows that mark which terms each text holds, weighted by rarity and scaled to unit length."""
    weighted: np.ndarray = holds * np.log((1 + len(holds)) / (0.5 + holds.sum(0)))
    weighted /= np.linalg.norm(weighted, axis=1, keepdims=True) + 1e-9
    return weighted
