"""On random tokens, a score above chance can only come from a leak."""

import math
from dataclasses import replace
from random import Random
from typing import get_args

import pytest

from foretype_models.baselines.storage import save_language_model
from foretype_training.data.line_corpus import build_line_corpus
from foretype_training.evaluation.closed_model import ClosedModel
from foretype_training.evaluation.duplicates import DuplicateIndex
from foretype_training.evaluation.figures import summarise
from foretype_training.evaluation.files import File
from foretype_training.evaluation.model_set import ModelSet
from foretype_training.evaluation.nested_counts import NestedCounts
from foretype_training.evaluation.plan import EvaluationConfig, Scenario, make_plan
from foretype_training.evaluation.scoring import score
from foretype_training.evaluation.spelling import SpellingModel
from foretype_training.train.baselines.config import DamConfig, ElmanConfig, NgramConfig
from foretype_training.train.baselines.fitting import train

WORDS = [f"{first}{second}" for first in ("red", "blue", "green", "grey") for second in "ABCDE"]
OPENERS = WORDS[:10]  # these start a line and the others never do, so the layout gives a bit away
KEYS = ["R4.java", "R5.java", "R6.java", "R7.java"]  # maintenance holds out the first and the last
CONFIGS = {
    "ngram": NgramConfig(order=3, cache=100),
    "elman": ElmanConfig(hidden=12, classes=4, lanes=4, epochs=3, direct=2000),
    "lstm": DamConfig(kind="lstm", hidden=12, sentence_length=20, lanes=4, epochs=3, noise=10),
}


def random_text(seed, length=120):
    """A list of arguments, since without a grammar around them a model of Java would guess no names."""
    words = Random(seed).choices(WORDS, k=length)
    arguments = ",".join(("\n" if word in OPENERS else " ") + word for word in words)
    return f"class R {{ void run() {{ take({arguments}); }} }}"


@pytest.fixture(scope="module")
def files():
    return [File.of_java(key, random_text(key)) for key in KEYS]


def trial_of(files, scenario):
    plan = make_plan("random", files, EvaluationConfig(scenario, files=2, tokens=10**6), DuplicateIndex())
    drawn = {file: [at for at in places if file.tokens[at] in WORDS] for file, places in plan.tests.items()}
    return replace(plan, tests=drawn)


def beats_chance(figures):
    """By three standard errors for a share, and by a fifth of a bit."""
    chances = {f"top{top}": top / len(WORDS) for top in (1, 5, 10)}
    limits = {key: it + 3 * math.sqrt(it * (1 - it) / figures["tokens"]) for key, it in chances.items()}
    too_sure = figures["bits_per_token"] < math.log2(len(WORDS)) - 0.2
    return too_sure or any(figures[key] > limit for key, limit in limits.items())


@pytest.fixture(scope="module")
def papers_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    for project, length in (("train", 1000), ("dev", 100)):
        (folder / project).mkdir()
        (folder / project / "R.java").write_text(random_text(project, length))
    corpus = build_line_corpus([folder / "train", folder / "dev"], "java", ["dev"])
    for name, config in CONFIGS.items():
        save_language_model(train(corpus, corpus.vocabulary(1, None), config, None, print), folder / name)
    return [str(folder / name) for name in CONFIGS]


@pytest.mark.parametrize("scenario", get_args(Scenario))
def test_every_model_scores_at_chance(scenario, files, papers_models, tmp_path):
    model_set = ModelSet([], tmp_path)
    for name in ("shipped", "counts", *papers_models):
        model_set.add(name)
    results = score(trial_of(files, scenario), model_set.models)
    for model, outcomes in zip(model_set.models, results, strict=True):
        figures = summarise(outcomes)["all"]
        assert figures["tokens"] == 240
        assert not beats_chance(figures), (model.name, figures)
        assert figures["top10"] > 0.3, (model.name, figures)  # it is guessing, and not silent


@pytest.mark.parametrize("scenario", get_args(Scenario))
def test_a_cache_that_has_seen_the_future_is_caught(scenario, files):
    class Leaking(NestedCounts):
        def begin(self, setup):
            super().begin(setup)
            for file in files:
                self.learn(file)

    [outcomes] = score(trial_of(files, scenario), [Leaking(SpellingModel(WORDS))])
    assert beats_chance(summarise(outcomes)["all"])


def test_a_model_that_is_told_where_lines_end_is_caught(files, ngram):
    class Leaking(ClosedModel):
        def predict(self, prefix):
            prediction, lines = super().predict(prefix), files[KEYS.index(prefix.key)].lines
            opens = [lines[len(prefix.lines)]] != prefix.lines[-1:]
            prediction.probabilities[prediction.model.vocabulary.ids(WORDS[10:] if opens else OPENERS)] *= (
                1e-3
            )
            return prediction

    [outcomes] = score(trial_of(files, "static"), [Leaking("told", ngram([random_text(0, 2000)]))])
    assert beats_chance(summarise(outcomes)["all"])
