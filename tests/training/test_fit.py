import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import FitConfig
from foretype_training.train.fit import TrainingRun
from support.runs import ROUNDING, distance, interrupt_at
from support.samples import random_checkpoint, write_project

RELEASED = Path(__file__).with_name("released")
CONFIG = """
lanes = 4
length = 24
save_every = 5
[model]
embedding = 16
hidden = 24
summary = 16
key = 8
window = 16
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, train):
    folder = tmp_path_factory.mktemp("fit")
    sources = [write_project(folder / name) for name in ("alpha", "beta", "gamma")]
    assert train("corpus", *sources, "--out", folder / "corpus").returncode == 0
    (folder / "tiny.toml").write_text("steps = 200\nvalidate_every = 100\nlearning_rate = 0.02" + CONFIG)
    return folder


def arguments(folder, run, config="tiny.toml"):
    return ["fit", folder / "corpus", "--config", folder / config, "--out", folder / run]


@pytest.fixture(scope="module")
def fitted(folder, train):
    result = train(*arguments(folder, "whole"))
    assert result.returncode == 0, result.stderr
    return folder / "whole" / "network.safetensors"


def test_a_fitted_checkpoint_serves_what_it_learned(fitted):
    predictor, text = Predictor(fitted), "class A { Receipt f(Route route, int n) { Audit.checkpoint(route)."
    completion = predictor.complete(
        predictor.open(), Query(text, len(text), dynamic_weight=0, language=JAVA), 1
    )
    assert [suggestion.word for suggestion in completion.suggestions] == ["stamp"]


def test_a_killed_run_resumes_to_the_same_weights(folder, fitted, train):
    command = [sys.executable, "-m", "foretype_training", *arguments(folder, "killed")]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (folder / "killed" / "resume.safetensors").exists():
            time.sleep(0.005)
        process.kill()
    assert process.returncode != 0
    assert train(*arguments(folder, "killed")).returncode == 0
    assert (
        PointerCheckpoint.load(folder / "killed" / "network.safetensors").digest
        == PointerCheckpoint.load(fitted).digest
    )


def curves_of(run):
    events = EventAccumulator(str(run / "curves")).Reload()
    return {
        tag: [(point.step, point.value) for point in events.Scalars(tag)] for tag in events.Tags()["scalars"]
    }


def test_tensorboard_shows_each_step_once_after_a_resume(folder, fitted):
    corpus, config = Corpus.open(folder / "corpus"), FitConfig.load(folder / "tiny.toml")
    with pytest.raises(KeyboardInterrupt):  # five steps after a save
        TrainingRun(corpus, config, folder / "curved").fit(interrupt_at(100))
    TrainingRun(corpus, config, folder / "curved").fit()
    curves = curves_of(folder / "curved")
    assert [step for step, _ in curves["train/loss"]] == list(range(1, 201))
    assert [step for step, _ in curves["held_out/names_mrr"]] == [100, 200]
    best = PointerCheckpoint.load(folder / "curved" / "network.safetensors").origin["validation"]["loss"]
    assert min(loss for _, loss in curves["held_out/loss"]) == pytest.approx(best)
    assert curves["train/learning_rate"] == curves_of(fitted.parent)["train/learning_rate"]


@pytest.mark.parametrize("resumed", [True, False])
def test_a_released_corpus_and_run_give_the_released_weights(tmp_path, resumed):
    if resumed:
        shutil.copytree(RELEASED / "halfway", tmp_path / "run")
    run = TrainingRun(
        Corpus.open(RELEASED / "corpus"), FitConfig.load(RELEASED / "config.toml"), tmp_path / "run"
    )
    assert run.progress.step == (10 if resumed else 0)
    result, finished = (
        PointerCheckpoint.load(run.fit()),
        PointerCheckpoint.load(RELEASED / "finished.safetensors"),
    )
    halfway = PointerCheckpoint.load(RELEASED / "halfway" / "network.safetensors")
    assert result.vocabulary.row_labels() == finished.vocabulary.row_labels()
    assert distance(result, finished) < ROUNDING * distance(halfway, finished)


def test_another_seed_cannot_overwrite_a_run(folder, fitted, train):
    result = train(*arguments(folder, "whole"), "--seed", "7")
    assert result.returncode == 1 and "another config" in result.stderr


def test_a_checkpoint_in_the_folder_is_not_overwritten(folder, train):
    (folder / "mine").mkdir()
    random_checkpoint().save(folder / "mine" / "network.safetensors")
    result = train(*arguments(folder, "mine"))
    assert result.returncode == 1 and "another run" in result.stderr
    assert PointerCheckpoint.load(folder / "mine" / "network.safetensors").shape == random_checkpoint().shape


def test_a_run_stops_when_the_held_out_loss_does(folder, train):
    (folder / "stuck.toml").write_text(
        "steps = 5000\nvalidate_every = 1\npatience = 1\nlearning_rate = 9.0" + CONFIG
    )
    result = train(*arguments(folder, "stuck", "stuck.toml"))
    assert result.returncode == 0 and 2 <= result.stdout.count("held-out loss") < 500


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("stepz = 3", "stepz: unknown key"),
        ("steps = -1", "steps:"),
        ("[model]\nhidden = 2880000", "model.hidden:"),
        ("steps =", "is not TOML"),
    ],
)
def test_a_bad_config_gets_one_line_before_any_work(folder, train, config, message):
    (folder / "bad.toml").write_text(config)
    result = train(*arguments(folder, "bad", "bad.toml"))
    assert result.returncode == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert not (folder / "bad").exists()
