from pathlib import Path

import pytest

from foretype_models.baselines.committee import Committee, CommitteeMember
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.language_model import PointerModel
from foretype_training.data.line_corpus import build_line_corpus
from foretype_training.train.baselines.config import DamConfig, ElmanConfig, NgramConfig
from foretype_training.train.baselines.fitting import train
from support.token_texts import java_projects

RELEASED_POINTER = Path(__file__).parents[2] / "training" / "released" / "finished.safetensors"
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
    corpus = build_line_corpus(java_projects(tmp_path_factory.mktemp("java")), "java", [])
    vocabulary = corpus.vocabulary(2, None)
    made = {name: train(corpus, vocabulary, config, None, print) for name, config in CONFIGS.items()}
    members = [
        CommitteeMember(made["elman"], 2, static=True),
        CommitteeMember(made["elman"], 2),
        CommitteeMember(made["cached"], 1),
    ]
    return made | {
        "committee": Committee(members),
        "pointer": PointerModel(PointerCheckpoint.load(RELEASED_POINTER)),
    }


@pytest.fixture(params=[*CONFIGS, "committee", "pointer"])
def model(request, models):
    return models[request.param]
