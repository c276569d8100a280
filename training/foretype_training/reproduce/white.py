"""The experiments of White et al. Every choice among models is made on the development text."""

from collections.abc import Callable
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np

from foretype_models.baselines.cache import Cached
from foretype_models.baselines.language_model import END_ID, LanguageModel, Preprocessing
from foretype_models.tensors.arrays import Floats
from foretype_training.data.line_corpus import size_of
from foretype_training.reproduce.result_store import Result, ResultStore, scored
from foretype_training.reproduce.scale import Scale
from foretype_training.reproduce.splits import Split
from foretype_training.reproduce.suggesting import suggest
from foretype_training.train.baselines.config import ElmanConfig, NgramConfig
from foretype_training.train.baselines.fitting import train

Smoothing = Literal["backoff", "interpolated"]
SMOOTHINGS: tuple[Smoothing, ...] = ("backoff", "interpolated")
ORDERS, CACHE_SIZES = range(2, 10), (10, 100, 1000, 10_000)
CACHE_WEIGHT, NETWORKS_WEIGHT = 0.05, 0.6
_WIDTHS, _DEPTH, _OTHER_DEPTHS = range(50, 501, 50), 10, (5, 15, 20)
_TOKENS_A_STEP, _DIRECT_A_TOKEN = 640, 16
_RANKED_EVERY = 4  # sentences are ranked in one stretch out of this many: a whole distribution is costly
_STRETCH = 50  # sentences


class NetworkSize(NamedTuple):
    width: int
    depth: int
    layers: int = 1

    def __str__(self) -> str:
        return f"({self.width}, {self.depth})"


class WhiteExperiments:
    """Runs the experiments when it is created. Each result holds the probability of every test token."""

    def __init__(self, split: Split, scale: Scale, store: ResultStore) -> None:
        self.split, self.scale, self._store = split, scale, store
        self.ids = split.corpus.stream(split.test, split.vocabulary, Preprocessing())
        self.files = np.repeat(np.arange(len(split.test)), [len(file) for file in split.test])
        self.sentences = np.cumsum(self.ids == END_ID) - (self.ids == END_ID)
        self.ranked = self.sentences // _STRETCH % _RANKED_EVERY == 0
        self._count()
        self._train_networks()
        self.seeded = {
            shape: [self._tested(shape, seed)["test"] for seed in range(1, scale.seeds + 1)]
            for shape in self.best
        }
        self.dynamic = {
            shape: self._suggesting(
                f"{_name(shape, 1)}-dynamic", partial(self._network, shape, 1), learns=True
            )
            for shape in self.best
        }
        best = self.best[0]
        self.suggestions["static network"] = self._suggesting(
            f"{_name(best, 1)}-static", partial(self._network, best, 1)
        )
        self.suggestions["dynamic network"] = self.dynamic[best]

    def committee(self, shape: NetworkSize, size: int, with_ngram: bool = False) -> Floats:
        mean: Floats = np.mean(self.seeded[shape][:size], 0)
        return NETWORKS_WEIGHT * mean + (1 - NETWORKS_WEIGHT) * self.baseline if with_ngram else mean

    def online(self, shape: NetworkSize) -> dict[str, Floats]:
        static, dynamic = self.networks[shape]["test"], self.dynamic[shape]["test"]
        return {"static": static, "dynamic": dynamic, "interpolated": (static + dynamic) / 2}

    def _count(self) -> None:
        split = self.split

        def ngram(smoothing: Smoothing, order: int) -> LanguageModel:
            config = NgramConfig(order=order, smoothing=smoothing)
            return train(split.corpus, split.vocabulary, config, None, self._store.log)

        @cache
        def chosen(smoothing: Smoothing) -> LanguageModel:
            return ngram(smoothing, self.orders[smoothing])

        def cached(smoothing: Smoothing, size: int) -> LanguageModel:
            return Cached(chosen(smoothing), size, CACHE_WEIGHT)

        self.ngrams = {
            (smoothing, order): self._scored(f"{smoothing}-{order}", partial(ngram, smoothing, order))
            for smoothing in SMOOTHINGS
            for order in ORDERS
        }
        self.orders = {s: min((self.ngrams[s, n]["dev"].item(), n) for n in ORDERS)[1] for s in SMOOTHINGS}
        self.caches = {
            (smoothing, size): self._scored(f"{smoothing}-cache-{size}", partial(cached, smoothing, size))
            for smoothing in SMOOTHINGS
            for size in CACHE_SIZES
        }
        self.baseline_cache = min(self.caches, key=lambda key: self.caches[key]["dev"].item())
        self.baseline: Floats = self.caches[self.baseline_cache]["test"]
        self.suggestions = {
            "n-gram": self._suggesting("ngram-ranks", partial(chosen, self.baseline_cache[0])),
            "n-gram with cache": self._suggesting("cache-ranks", partial(cached, *self.baseline_cache)),
        }

    def _train_networks(self) -> None:
        def dev(shape: NetworkSize) -> float:
            return float(self.networks[shape]["dev"])

        shapes = [NetworkSize(width, _DEPTH) for width in self.scale.widths(_WIDTHS)]
        self.networks = {shape: self._tested(shape, 1) for shape in shapes}
        for width in [each.width for each in shapes if 200 <= each.width <= 400] or [
            min(shapes, key=dev).width
        ]:
            self.networks |= {
                NetworkSize(width, n): self._tested(NetworkSize(width, n), 1) for n in _OTHER_DEPTHS
            }
        self.best = sorted(self.networks, key=dev)[:2]
        stacked = self.best[0]._replace(layers=2)
        self.networks[stacked] = self._tested(stacked, 1)

    def _network(self, shape: NetworkSize, seed: int) -> LanguageModel:
        tokens = size_of(self.split.corpus.train)
        config = ElmanConfig(
            seed=seed,
            hidden=shape.width,
            bptt=shape.depth,
            layers=shape.layers,
            lanes=max(min(_TOKENS_A_STEP, tokens // 50) // shape.depth, 1),
            epochs=self.scale.epochs,
            direct=_DIRECT_A_TOKEN * tokens,
        )
        return self._store.network(_name(shape, seed), self.split, config)

    def _tested(self, shape: NetworkSize, seed: int) -> Result:
        return self._scored(_name(shape, seed), partial(self._network, shape, seed))

    def _scored(self, name: str, model: Callable[[], LanguageModel]) -> Result:
        return self._store.result(name, lambda: scored(model(), self.split))

    def _suggesting(self, name: str, model: Callable[[], LanguageModel], learns: bool = False) -> Result:
        return self._store.result(name, lambda: suggest(model(), self.ids, self.ranked, learns))


def _name(shape: NetworkSize, seed: int) -> str:
    return f"elman-{shape.layers}x{shape.width}-bptt{shape.depth}-seed{seed}"
