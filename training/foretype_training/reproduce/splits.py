"""Training, development and test text for each paper. No file is in two of them, nor is a copy of it."""

from dataclasses import dataclass

import numpy as np

from foretype_models.baselines.language_model import END_ID, ClosedVocabulary
from foretype_models.errors import ForetypeError
from foretype_training.data.line_corpus import Files, LineCorpus, size_of, smallest
from foretype_training.reproduce.scale import Scale

_DEV, _TEST = 0.2, 0.27  # White's, relative to the training text
_DAM_VOCABULARY, _DAM_HELD_OUT = 1000, 0.15


@dataclass(frozen=True)
class Split:
    corpus: LineCorpus
    test: Files
    vocabulary: ClosedVocabulary
    projects: list[list[str]]  # those of each part

    @property
    def parts(self) -> dict[str, Files]:
        return {"training": self.corpus.train, "development": self.corpus.dev, "test": self.test}


def by_project(words: list[str], projects: dict[str, Files], scale: Scale) -> Split:
    """Splits as White does, by project. The smallest are held out, which leaves the largest to train on."""
    if len(projects) < 3:
        raise ForetypeError(
            "this needs three projects that are not copies: to train, to develop and to test on"
        )
    tokens = min(scale.tokens, sum(map(size_of, projects.values())) / (1 + _DEV + _TEST))
    dev = smallest(projects, _DEV * tokens, 2)
    rest = {name: files for name, files in projects.items() if name not in dev}
    test = smallest(rest, _TEST * tokens, 1)
    names = [sorted(set(rest) - set(test)), sorted(dev), sorted(test)]
    parts = [
        _drawn([file for name in own for file in projects[name]], share * scale.tokens)
        for own, share in zip(names, (1, _DEV, _TEST), strict=True)
    ]
    corpus = LineCorpus("java", words, parts[0], parts[1])
    return Split(corpus, parts[2], corpus.vocabulary(2, None), names)


def by_file(words: list[str], projects: dict[str, Files], scale: Scale) -> Split:
    """Splits as Dam does, by file, with every project in every part."""
    files = [file for name in sorted(projects) for file in projects[name]]
    files = [files[number] for number in _shuffled(files)]
    held = max(int(_DAM_HELD_OUT * len(files)), 1)
    dev, test = (
        leading(files[:held], 25 * scale.sentences),
        leading(files[held : 2 * held], 100 * scale.sentences),
    )
    corpus = LineCorpus("java", words, files[2 * held :], dev)
    return Split(corpus, test, corpus.vocabulary(2, _DAM_VOCABULARY), [sorted(projects)] * 3)


def leading(files: Files, tokens: float) -> Files:
    """The first files, with the last of them cut at the line that reaches `tokens`."""
    kept = files[: np.cumsum([len(file) for file in files]).searchsorted(tokens) + 1]
    room = tokens - size_of(kept[:-1])
    ends = np.flatnonzero(kept[-1] == END_ID) + 1
    return [*kept[:-1], kept[-1][: ends[min(int(ends.searchsorted(room)), len(ends) - 1)]]]


def _drawn(files: Files, tokens: float) -> Files:
    """Random files in their first order, so that a cache or a dynamic model meets one project at a time."""
    order = _shuffled(files)
    kept = leading([files[number] for number in order], tokens)
    return [kept[number] for number in np.argsort(order[: len(kept)])]


def _shuffled(files: Files) -> list[int]:
    return [int(number) for number in np.random.default_rng(0).permutation(len(files))]
