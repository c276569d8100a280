"""The report's tables, in Markdown: our figures beside the papers'."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from foretype_models.baselines.language_model import END_ID, UNKNOWN_ID
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import STRING
from foretype_training.data.line_corpus import size_of
from foretype_training.evaluation.statistics import TOPS, Comparison, hits
from foretype_training.reproduce import published
from foretype_training.reproduce.dam import DamResult
from foretype_training.reproduce.findings import Finding
from foretype_training.reproduce.result_store import Result
from foretype_training.reproduce.splits import Split
from foretype_training.reproduce.white import SMOOTHINGS, Smoothing, WhiteExperiments
from foretype_training.train.baselines.fitting import perplexity

_VERDICTS = {True: "**holds**", False: "**does not hold**", None: "undecided"}


def findings(judged: list[Finding]) -> str:
    return _table("their finding|here|measured", ([f.claim, _VERDICTS[f.holds], f.evidence] for f in judged))


def data(split: Split, with_whites: bool) -> str:
    rows, ids = [], split.vocabulary.ids(split.corpus.words)
    for (part, files), projects in zip(split.parts.items(), split.projects, strict=True):
        text = ids[np.concatenate(files)]
        text = text[text != END_ID]
        names = ", ".join(re.sub(r"[^\w .-]|_", lambda found: f"&#{ord(found[0])};", n) for n in projects)
        sizes = [f"{n:,}" for n in (len(files), size_of(files) - len(text), len(text))]
        rows.append([part, names, *sizes, f"{(text == UNKNOWN_ID).mean():.1%}"])
        if with_whites:
            rows[-1].append("{1:,} in {0} projects".format(*published.WHITE_DATA[part]))
    return _table("part|projects|files|lines|tokens|`<unk>`" + "|their tokens" * with_whites, rows)


def counts(
    setting: str, ours: dict[tuple[Smoothing, int], Result], theirs: dict[tuple[str, int], float]
) -> str:
    rows = (
        [
            value,
            *(cell for s in SMOOTHINGS for cell in _beside(ours[s, value]["test"], theirs.get((s, value)))),
        ]
        for value in sorted({value for _, value in ours})
    )
    return _table(f"{setting}|back-off|theirs|interpolated|theirs", rows)


def networks(white: WhiteExperiments) -> str:
    rows = (
        [
            *shape,
            f"{result['dev']:.2f}",
            *_beside(result["test"], published.NETWORKS.get(shape[:2]) if shape.layers == 1 else None),
        ]
        for shape, result in sorted(white.networks.items())
    )
    return _table("units|steps back|layers|development|test|theirs", rows)


def committees(white: WhiteExperiments) -> str:
    seeds = white.scale.seeds
    rows = [
        _pairs(
            str(size), [white.committee(shape, size) for shape in white.best], published.COMMITTEES.get(size)
        )
        for size in range(2, seeds + 1)
    ]
    mixed = [white.committee(shape, seeds, with_ngram=True) for shape in white.best]
    rows.append(
        _pairs(f"{seeds} (theirs 5) and the n-gram with cache", mixed, published.COMMITTEE_WITH_NGRAM)
    )
    return _table(_shapes("networks", white), rows)


def online(white: WhiteExperiments) -> str:
    rows = (
        _pairs(kind, [white.online(shape)[kind] for shape in white.best], theirs)
        for kind, theirs in published.ONLINE.items()
    )
    return _table(_shapes("model", white), rows)


def top_k(white: WhiteExperiments) -> str:
    counted = ~np.isin(white.ids[white.ranked], [END_ID, white.split.vocabulary.index.get(STRING, END_ID)])
    rows = []
    for name, result in white.suggestions.items():
        ours = (
            [100 * hits(r, top).mean() for top in TOPS]
            for r in (result["ranks"], result["strict_ranks"][counted])
        )
        rows.append(
            [name, *(" / ".join(f"{n:.1f}" for n in each) for each in (*ours, published.TOP_K[name]))]
        )
    return _table("Top-1 / 5 / 10 (%)|`<unk>` as a word|`<unk>` as a miss|theirs, `<unk>` as a word", rows)


def tests(by_length: dict[int, dict[int, Comparison]]) -> str:
    rows = []
    for length, by_k in by_length.items():
        for top, test in by_k.items():
            large = "large" if (length, top) in published.LARGE_EFFECTS else "less than large"
            shares = f"{test.first:.1%}", f"{test.second:.1%}"
            p = f"{test.p:.2g}" if test.p > 1e-16 else "< 1e-16"
            effects = f"{test.delta:.2f}, {test.magnitude}", large if length else published.EFFECTS[top]
            rows.append([length or "any", f"{test.units:,}", top, *shares, p, *effects])
    return _table("tokens in the line|lines|k|network|n-gram|p|Cliff's delta|their effect", rows)


def dam(rows: list[DamResult]) -> str:
    def cells(row: DamResult) -> list[str]:
        return [f"{row.rnn:.2f}", f"{row.lstm:.2f}", f"{row.gain:.1%}"]

    lines = []
    for row in rows:
        pair = published.DAM.get((row.length, row.width))
        theirs = cells(DamResult(row.length, row.width, 0, *pair)) if pair else [""] * 3
        lines.append([row.length, row.width, f"{row.tokens:,}", *cells(row), *theirs])
    return _table("length|width|training tokens|RNN|LSTM|lead|their RNN|their LSTM|their lead", lines)


def _beside(probabilities: Floats, theirs: float | None) -> list[str]:
    return [f"{perplexity(probabilities):.2f}", f"{theirs:.2f}" if theirs else ""]


def _pairs(label: str, ours: list[Floats], theirs: tuple[float, float] | None) -> list[str]:
    first, second = theirs or (None, None)
    return [label, *_beside(ours[0], first), *_beside(ours[1], second)]


def _shapes(label: str, white: WhiteExperiments) -> str:
    return f"{label}|{white.best[0]}|their (300, 20)|{white.best[1]}|their (400, 5)"


def _table(heading: str, rows: Iterable[Sequence[object]]) -> str:
    columns = heading.split("|")
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [columns, ["---"] * len(columns), *rows])
