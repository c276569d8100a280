"""The encoded groups of a run, by their number."""

from collections.abc import Sequence

import numpy as np
from torch.utils.data import Dataset

from foretype_models.text.source_file import stem_of
from foretype_training.data.corpus import Corpus
from foretype_training.train.attentive.encoding import EncodedGroup, GroupEncoder
from foretype_training.train.config import RunConfig


class GroupDataset(Dataset[EncodedGroup]):
    """What is random in a group depends on its number and, in training, on the seed."""

    def __init__(
        self,
        corpus: Corpus,
        config: RunConfig,
        encoder: GroupEncoder,
        groups: Sequence[list[int]],
        training: bool,
    ) -> None:
        self._corpus, self._config, self._encoder = corpus, config, encoder
        self._groups, self._training = groups, training

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, index: int) -> EncodedGroup:
        corpus, files = self._corpus, []
        for document in map(
            (corpus.train if self._training else corpus.dev).__getitem__, self._groups[index]
        ):
            ids = corpus.tokens[document.start : min(document.end, document.start + self._config.length)]
            distinct, numbers = np.unique(ids, return_inverse=True)
            words = [corpus.words[it] for it in distinct.tolist()]
            files.append((stem_of(document.path), [words[it] for it in numbers.tolist()]))
        random = np.random.default_rng([self._config.seed, index] if self._training else [index])
        return self._encoder.encode(files, random, self._training)
