"""Recognises a file that a model has learned under another name."""

from collections.abc import Sequence
from pathlib import Path

from foretype_models.baselines.language_model import END_ID
from foretype_models.text.tokens import NUMBER
from foretype_training.data import line_corpus
from foretype_training.data.corpus import Corpus, fingerprint

_TAIL = 16  # tokens


class DuplicateIndex:
    """Finds the training file that a test file duplicates, by fingerprint."""

    def __init__(self) -> None:
        self._names: dict[bytes, str] = {}
        self._tails_of_cut: set[tuple[str, ...]] = set()

    @staticmethod
    def of_corpus(folder: Path) -> "DuplicateIndex":
        if (folder / line_corpus.FILE).exists():
            return DuplicateIndex._of_lines(line_corpus.LineCorpus.open(folder))
        corpus = Corpus.open(folder)
        originals, words = DuplicateIndex(), list(corpus.words)
        cap = max(document.end - document.start for document in (*corpus.train, *corpus.dev))
        for document in corpus.train:
            tokens = [words[word] for word in corpus.tokens[document.start : document.end].tolist()]
            originals.add(f"{document.project}/{document.path} in the corpus", tokens, len(tokens) == cap)
        return originals

    @staticmethod
    def _of_lines(corpus: line_corpus.LineCorpus) -> "DuplicateIndex":
        originals = DuplicateIndex()
        for file in corpus.train:
            originals.add(
                "a file in the corpus", [corpus.words[word] for word in file[file != END_ID].tolist()]
            )
        return originals

    def add(self, name: str, tokens: Sequence[str], cut: bool = False) -> None:
        """Records a training file. `cut` says that the tokens may be only its start."""
        tokens = _without_digits(tokens)
        self._names.setdefault(fingerprint(tokens), name)
        if cut:
            self._tails_of_cut.add(tuple(tokens[-_TAIL:]))

    def original_of(self, tokens: Sequence[str]) -> str | None:
        tokens = _without_digits(tokens)
        # A copy with other imports would have been cut elsewhere, so the place is found by its last tokens.
        places = range(_TAIL, len(tokens)) if self._tails_of_cut else ()
        cuts = [end for end in places if tuple(tokens[end - _TAIL : end]) in self._tails_of_cut]
        found = (self._names.get(fingerprint(tokens[:end])) for end in (len(tokens), *cuts))
        return next(filter(None, found), None)


def _without_digits(tokens: Sequence[str]) -> list[str]:
    """Replaces 0 and 1 as other numbers are, since only some corpora keep them apart."""
    return [NUMBER if token in ("0", "1") else token for token in tokens]
