"""The experiment of Dam et al.: an LSTM against a simple RNN, by sentence length and by width."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from foretype_training.data.line_corpus import cut, size_of
from foretype_training.reproduce.result_store import Result, ResultStore
from foretype_training.reproduce.scale import Scale
from foretype_training.reproduce.splits import Split
from foretype_training.train.baselines.config import DamConfig
from foretype_training.train.baselines.fitting import perplexity, token_probabilities

_LENGTHS, _WIDTHS, _LENGTH, _WIDTH = (10, 20, 50, 100, 200, 500), (20, 50, 100, 200), 100, 50
_LANES = 16


@dataclass(frozen=True)
class DamResult:
    length: int
    width: int
    tokens: int  # trained on
    rnn: float
    lstm: float

    @property
    def gain(self) -> float:
        return 1 - self.lstm / self.rnn


def run_dam(split: Split, scale: Scale, store: ResultStore) -> tuple[list[DamResult], list[DamResult]]:
    """Measures both halves of their table.

    The number of sentences is fixed, so longer ones mean more training.
    """

    def measure(name: str, own: Split, config: DamConfig) -> Result:
        model = store.network(name, own, config)
        return {"perplexity": np.array(perplexity(token_probabilities(model, own.corpus, own.test)))}

    def row(length: int, width: int) -> DamResult:
        pool = [sentence for file in split.corpus.train for sentence in cut(file, length)]
        sample = [pool[n] for n in np.random.default_rng(0).permutation(len(pool))[: scale.sentences]]
        own = replace(split, corpus=replace(split.corpus, train=sample))
        figures = []
        for kind in ("rnn", "lstm"):
            name = f"{kind}-{width}-length{length}"
            keys = {"sentence_length": length, "hidden": width, "epochs": 4 * scale.epochs, "lanes": _LANES}
            config = DamConfig.model_validate({"kind": kind, **keys})
            figures.append(float(store.result(name, partial(measure, name, own, config))["perplexity"]))
        return DamResult(length, width, size_of(sample), *figures)

    by_length = [row(length, min(_WIDTH, scale.widest)) for length in _LENGTHS]
    return by_length, [row(_LENGTH, width) for width in scale.widths(_WIDTHS)]
