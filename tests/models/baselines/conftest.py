import pytest

from foretype_models.baselines.committee import Committee, CommitteeMember
from foretype_models.baselines.storage import load_language_model
from foretype_training.data.corpus import Corpus, build_corpus
from foretype_training.data.line_corpus import build_line_corpus
from foretype_training.train.baselines.config import DamConfig, ElmanConfig, NgramConfig
from foretype_training.train.baselines.fitting import train
from foretype_training.train.config import FitConfig
from foretype_training.train.fit import TrainingRun
from support.token_texts import java_projects

POINTER = {"steps": 40, "lanes": 4, "length": 32, "learning_rate": 0.02, "validation_tokens": 200}
ELMAN = {"hidden": 12, "classes": 9, "lanes": 8, "epochs": 2, "direct": 20_000}
DAM = {"hidden": 24, "sentence_length": 20, "lanes": 8, "epochs": 5, "noise": 20, "dropout": 0.1}
CONFIGS = {
    "bigram": NgramConfig(order=2),
    "interpolated": NgramConfig(order=9),
    "backoff": NgramConfig(order=4, smoothing="backoff"),
    "fixed ngram": NgramConfig(order=3, sentence_length=20),
    "cached": NgramConfig(order=3, cache=10),
    "elman": ElmanConfig(**ELMAN),
    "stacked elman": ElmanConfig(
        **ELMAN | {"layers": 2, "direct": 0, "optimizer": "sgd", "epochs": 5, "learning_rate": 0.03}
    ),
    "lstm": DamConfig(kind="lstm", layers=2, **DAM),
    "rnn": DamConfig(kind="rnn", **DAM),
}


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    projects = java_projects(folder)
    corpus = build_line_corpus(projects, "java", [])
    vocabulary = corpus.vocabulary(2, None)
    made = {name: train(corpus, vocabulary, config, None, print) for name, config in CONFIGS.items()}
    members = [
        CommitteeMember(made["elman"], 2, static=True),
        CommitteeMember(made["elman"], 2),
        CommitteeMember(made["cached"], 1),
    ]
    build_corpus(projects, folder / "corpus", [], 6000)
    config = FitConfig(
        **POINTER, model={"embedding": 16, "hidden": 16, "summary": 16, "key": 8, "window": 16}
    )
    pointer = TrainingRun(Corpus.open(folder / "corpus"), config, folder / "run").fit()
    return made | {"committee": Committee(members), "pointer": load_language_model(pointer)}


@pytest.fixture(params=[*CONFIGS, "committee", "pointer"])
def model(request, models):
    return models[request.param]
