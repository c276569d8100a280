"""The report's figures. Perplexities are ours alone, since the papers' are over other vocabularies."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foretype_training.evaluation.statistics import TOPS, hits
from foretype_training.reproduce import published
from foretype_training.reproduce.dam import DamResult
from foretype_training.reproduce.white import CACHE_SIZES, ORDERS, SMOOTHINGS, WhiteExperiments
from foretype_training.train.baselines.fitting import perplexity

_PERPLEXITY = "test perplexity, <unk> as a word"


def draw(white: WhiteExperiments, dam: tuple[list[DamResult], list[DamResult]], folder: Path) -> None:
    for name, plot in (("ngrams", _ngrams), ("networks", _networks), ("top-k", _top_k)):
        figure = Figure(figsize=(10, 3.8), layout="constrained")
        plot(white, *figure.subplots(1, 2, sharey=name != "ngrams"))
        _save(figure, folder / f"{name}.png")
    figure = Figure(figsize=(10, 7), layout="constrained")
    for rows, (above, below), varied in zip(dam, figure.subplots(2, 2).T, ("length", "width"), strict=True):
        _dam(rows, varied, above, below)
    _save(figure, folder / "lstm.png")


def _save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(path, dpi=100)


def _ngrams(white: WhiteExperiments, left: Axes, right: Axes) -> None:
    for smoothing in SMOOTHINGS:
        by_order = [perplexity(white.ngrams[smoothing, order]["test"]) for order in ORDERS]
        by_size = [perplexity(white.caches[smoothing, size]["test"]) for size in CACHE_SIZES]
        left.plot(ORDERS, by_order, "o-", label=smoothing)
        right.plot(CACHE_SIZES, by_size, "o-", label=f"{smoothing}, order {white.orders[smoothing]}")
    left.set(xlabel="order", ylabel=_PERPLEXITY)
    right.set(xlabel="tokens in the cache", xscale="log")


def _networks(white: WhiteExperiments, left: Axes, right: Axes) -> None:
    figures = {shape: perplexity(result["test"]) for shape, result in sorted(white.networks.items())}
    for depth in sorted({shape.depth for shape in figures}):
        shapes = [shape for shape in figures if shape.depth == depth and shape.layers == 1]
        left.plot(
            [each.width for each in shapes], [figures[each] for each in shapes], "o-", label=f"{depth} steps"
        )
    sizes = range(1, white.scale.seeds + 1)
    for number, shape in enumerate(white.best):
        for with_ngram, style, suffix in ((False, "o-", ""), (True, "s:", " and the n-gram")):
            by_size = [perplexity(white.committee(shape, size, with_ngram)) for size in sizes]
            right.plot(sizes, by_size, style, color=f"C{number + 4}", label=f"{shape}{suffix}")
    for axes in (left, right):
        axes.axhline(perplexity(white.baseline), color="grey", linestyle="--", label="n-gram with cache")
    left.set(xlabel="hidden units", xticks=sorted({shape.width for shape in figures}), ylabel=_PERPLEXITY)
    right.set(xlabel="networks in the committee", xticks=sizes)


def _top_k(white: WhiteExperiments, left: Axes, right: Axes) -> None:
    for name, result in white.suggestions.items():
        left.plot(TOPS, [100 * hits(result["ranks"], top).mean() for top in TOPS], "o-", label=name)
        right.plot(TOPS, published.TOP_K[name], "o-", label=name)
    left.set(title="ours", xlabel="k", xticks=TOPS, ylabel="Top-k (%), <unk> as a word")
    right.set(title="White et al.", xlabel="k", xticks=TOPS)


def _dam(rows: list[DamResult], varied: str, above: Axes, below: Axes) -> None:
    places = [getattr(row, varied) for row in rows]
    above.plot(places, [row.rnn for row in rows], "o-", label="RNN")
    above.plot(places, [row.lstm for row in rows], "o-", label="LSTM")
    below.plot(places, [100 * row.gain for row in rows], "o-", color="C2", label="ours")
    theirs = [DamResult(length, width, 0, *pair) for (length, width), pair in sorted(published.DAM.items())]
    theirs = [row for row in theirs if (row.width == 50 if varied == "length" else row.length == 100)]
    ticks = [getattr(row, varied) for row in theirs]
    below.plot(ticks, [100 * row.gain for row in theirs], "s--", color="grey", label="Dam et al.")
    for axes, label in ((above, _PERPLEXITY), (below, "the LSTM's lead (%)")):
        axes.set(xscale="log", xlabel="sentence length" if varied == "length" else "width", ylabel=label)
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()
