"""The spellings of token ids, worked out when first needed and kept in a table of bounded size."""

from collections.abc import Sequence

import numpy as np

from foretype_models.network.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats, Integers

_MOST_SLOTS = 1 << 16


class Spellings:
    """Ids index `words`. Those of `names` that are not among the words get the ids after them."""

    def __init__(self, vocabulary: Vocabulary, words: Sequence[str], names: Sequence[str]) -> None:
        self._vocabulary, self._words = vocabulary, words
        wanted = set(names)
        ids = {word: number for number, word in enumerate(words) if word in wanted}
        self._absent = [name for name in names if name not in ids]
        ids.update((name, number) for number, name in enumerate(self._absent, len(words)))
        self.name_ids = [ids[name] for name in names]
        slots = min(len(words) + len(self._absent), _MOST_SLOTS)
        self._holder = np.full(slots, -1)  # an id's slot is its remainder, and the latest to come holds it
        columns = vocabulary.spell([])[0].shape[1]
        self._rows, self._weights = (
            np.zeros((slots, columns), np.int32),
            np.zeros((slots, columns), np.float32),
        )

    def of(self, ids: Integers) -> tuple[Integers, Floats]:
        """As `Vocabulary.spell`. The arrays are the caller's to change."""
        slots = ids % len(self._holder)
        rows, weights = self._rows[slots], self._weights[slots]
        missing = np.flatnonzero(self._holder[slots] != ids)
        rows[missing], weights[missing] = self._vocabulary.spell(list(map(self._word, ids[missing].tolist())))
        taken, first = np.unique(slots[missing], return_index=True)
        kept = missing[first]
        self._holder[taken], self._rows[taken], self._weights[taken] = ids[kept], rows[kept], weights[kept]
        return rows, weights

    def _word(self, number: int) -> str:
        return self._words[number] if number < len(self._words) else self._absent[number - len(self._words)]
