"""Writes the report in Markdown."""

from dataclasses import asdict

from foretype_training.reproduce import published, tables
from foretype_training.reproduce.dam import DamResult
from foretype_training.reproduce.findings import dam_findings, suggestion_tests, white_findings
from foretype_training.reproduce.scale import SIZES
from foretype_training.reproduce.splits import Split
from foretype_training.reproduce.suggesting import DYNAMIC_RUN
from foretype_training.reproduce.white import WhiteExperiments


def report(
    white: WhiteExperiments,
    dam_split: Split,
    dam: tuple[list[DamResult], list[DamResult]],
    left_out: int,
    seconds: float,
) -> str:
    tests, (smoothing, cache) = suggestion_tests(white), white.baseline_cache
    limits = ", ".join(
        f"{name} {value:,} ({getattr(SIZES['full'], name):,})" for name, value in asdict(white.scale).items()
    )
    return f"""\
# Two papers, rerun

The limits of this run, with those of the full size in brackets: {limits}.
A network stops at the limit on epochs, which for Dam's is four times as high, even if it is still improving.
The experiments took {seconds / 60:.1f} minutes of CPU. Files left out as copies of others, generated code,
tables of data or empty: {left_out:,}.

Every perplexity here scores `<unk>` as an ordinary word, as the papers do, which flatters a model. Theirs are
over other text and another vocabulary, so they show a pattern and cannot be ranked against ours. Nor can
those of this report's two parts be ranked against each other.

## White et al. 2015

{tables.findings(white_findings(white, tests))}

Plain figures are test perplexities. One model beats another if the whole 95% interval of the change, in
brackets, is below zero, and an interval that spans zero leaves it undecided. The interval comes from
resampling test files, so it covers neither other projects nor other seeds. "Level off" and "alike" allow 2%.
RQ1 and RQ2 hold if the network wins every test with p below 0.05, and fail if it loses one so. The best width
is judged only if widths above 400 were tried. Models are chosen on the development text.

### Data

{tables.data(white.split, with_whites=True)}

No project is in two parts. Files are drawn at random, and read by project and path.
A sentence is a line, and its end is scored. The vocabulary is the
{len(white.split.vocabulary):,} words seen twice in training, with the two markers;
theirs had {published.WHITE_VOCABULARY:,}. Our strings and characters are placeholders.
They also turned the words seen once in the test text into `<unk>`, and we do not.

### N-grams and the cache

{tables.counts("order", white.ngrams, published.NGRAMS)}

{tables.counts("tokens in the cache", white.caches, published.CACHES)}

![Perplexity by order and by cache size](ngrams.png)

The baseline is the {smoothing} {white.orders[smoothing]}-gram with a cache of {cache:,} tokens.

### Networks and committees

{tables.networks(white)}

The paper proposes stacked layers but does not measure them. Below, a shape is (units, steps back), and ours
are the two best of one layer.

{tables.committees(white)}

![Perplexity by width and depth, and of committees](networks.png)

### Learning during the test

{tables.online(white)}

A dynamic network learns each {DYNAMIC_RUN} tokens after it has predicted them, and is never reset.

### Code suggestion

{tables.top_k(white)}

Ranks are taken on {white.ranked.sum():,} of the {len(white.ids):,} test tokens and line ends,
in evenly spaced runs of lines.
The column with `<unk>` as a miss leaves out line ends and strings, and a number's or a character's
placeholder can still be a hit there. The paper prints 4.8 for the
cache's Top-1 and does not explain it.

![Top-k accuracy, ours and theirs](top-k.png)

The Wilcoxon test compares the dynamic network with the plain n-gram, line by line, with `<unk>` as a word.
Each of their tests had p below 2.2e-16.

{tables.tests(tests)}

## Dam et al. 2016

{tables.findings(dam_findings(*dam))}

The lead is how far the LSTM's perplexity is below the RNN's. It grows if it is positive at the last setting
and larger there than at the first. Each figure is from one seed.

### Data

{tables.data(dam_split, with_whites=False)}

Files are dealt out at random, so every project can be in every part.
Their corpus had {published.DAM_TOKENS:,} tokens from ten projects.
The vocabulary is the {len(dam_split.vocabulary) - 2:,} commonest training words.
Each row trains on at most {white.scale.sentences:,} sentences drawn from the training files,
so longer sentences also mean more text, as in the paper.
All rows are tested on the same tokens.

### Perplexity

{tables.dam([*dam[0], *dam[1]])}

![Perplexity and the LSTM's lead, by sentence length and by width](lstm.png)
"""
