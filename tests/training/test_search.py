import re
import tomllib

import pytest

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.errors import ForetypeError
from foretype_training.data.corpus import Corpus, build_corpus
from foretype_training.train.config import FitConfig
from foretype_training.train.fit import TrainingRun
from foretype_training.train.search.space import Space, default_space
from foretype_training.train.search.trials import search
from support.samples import random_attentive_checkpoint, random_checkpoint, write_project

BASE = """
seed = 1
steps = 6
validate_every = 3
lanes = 2
length = 32
validation_tokens = 1
model = { embedding = 8, hidden = 8, summary = 8, key = 4, window = 8 }
emphasis = { 'shop/"größe"\\*' = 0.5 }
"""
SPACE = """
learning_rate = { low = 0.00001, high = 0.1, log = true }
dropout = { low = 0, high = 0.3 }
optimizer = ["muon", "adam"]
model.hidden = { low = 8, high = 16, step = 4 }
"""
TRIALS = 8


def space_of(text, start=None):
    return Space.parse(tomllib.loads(text), "space.toml", FitConfig(**tomllib.loads(BASE)), start)


def trials_in(output):
    return re.findall(r"^trial .*", output, re.MULTILINE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    build_corpus([write_project(folder / "shop")], folder / "corpus", [], 100)
    (folder / "base.toml").write_text(BASE, "utf-8")
    (folder / "space.toml").write_text(SPACE)
    return folder


@pytest.fixture(scope="module")
def output(folder, train):
    files = [
        "--config",
        folder / "base.toml",
        "--space",
        folder / "space.toml",
        "--out",
        folder / "whole %20#",
    ]
    result = train("search", folder / "corpus", *files, "--trials", TRIALS)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_best_config_gives_fit_the_best_loss(folder, output):
    losses = [float(loss) for loss in re.findall(r"trial \d+: held-out loss (\S+)", output)]
    assert "learning_rate = 0.003," in trials_in(output)[0] and min(losses) < losses[0]
    config = FitConfig.load(folder / "whole %20#" / "best.toml")
    assert config.emphasis == {'shop/"größe"\\*': 0.5}
    fitted = PointerCheckpoint.load(TrainingRun(Corpus.open(folder / "corpus"), config, folder / "run").fit())
    assert fitted.origin["validation"]["loss"] == pytest.approx(min(losses), abs=1e-4)


def test_a_search_from_an_attentive_start_gives_fit_its_config(folder, train):
    random_attentive_checkpoint().save(folder / "start")
    (folder / "short.toml").write_text("steps = 2\nvalidation_tokens = 1")
    shared = folder / "corpus", "--start", folder / "start", "--config"
    searched = train("search", *shared, folder / "short.toml", "--out", folder / "tuning", "--trials", 2)
    assert searched.returncode == 0, searched.stderr
    fitted = train("fit", *shared, folder / "tuning" / "best.toml", "--out", folder / "tuned")
    assert fitted.returncode == 0 and "ignoring" not in fitted.stderr, fitted.stderr
    assert re.search(r"best: trial \d, (held-out loss \d+\.\d\d)", searched.stdout)[1] in fitted.stdout


def test_poor_trials_are_pruned(output):
    assert len(trials_in(output)) == TRIALS and "pruned at step 3" in output


def test_an_interrupted_search_makes_the_same_trials(folder, output, capsys, monkeypatch):
    corpus, save = Corpus.open(folder / "corpus"), TrainingRun._save

    def save_and_stop(run):
        save(run)
        raise KeyboardInterrupt

    search(corpus, space_of(SPACE), folder / "stopped", None, 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TrainingRun, "_save", save_and_stop)
        search(corpus, space_of(SPACE), folder / "stopped", None, TRIALS)
    search(corpus, space_of(SPACE), folder / "stopped", None, TRIALS)
    assert trials_in(capsys.readouterr().out) == trials_in(output)


def test_a_diverged_trial_does_not_end_the_search(folder, capsys):
    space = space_of("learning_rate = [0.003, 1e30]")
    search(Corpus.open(folder / "corpus"), space, folder / "wild", None, 4)
    assert "diverged" in capsys.readouterr().out
    assert FitConfig.load(folder / "wild" / "best.toml").learning_rate == 0.003


def test_a_folder_that_holds_something_else_is_refused(folder, output):
    corpus, space = (
        Corpus.open(folder / "corpus"),
        Space.parse(default_space(FitConfig()), "", space_of(SPACE).base, None),
    )
    for name, message in (("whole %20#", "another space"), ("shop", "holds no search")):
        with pytest.raises(ForetypeError, match=message):
            search(corpus, space, folder / name, None, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no key"),
        ("stepz = [1, 2]", "stepz: unknown key"),
        ("dropout = 0.1", "needs a list of choices"),
        ("dropout = { low = 0, high = 1 }", "dropout: Input should be less than 1"),
        ("dropout = { low = 0, hihg = 0.5 }", "dropout.high: Field required"),
        ("dropout = { low = 0.5, high = 0.1 }", "dropout: .*low"),
        ("lanes = { low = 1.5, high = 4 }", "lanes: Input should be a valid integer"),
        ("model.names = [10, 20]", "changes what the held-out loss measures"),
    ],
)
def test_a_bad_space_is_refused(text, message):
    with pytest.raises(ForetypeError, match=f"^space.toml.*{message}"):
        space_of(text)


def test_the_shape_of_a_start_cannot_vary():
    with pytest.raises(ForetypeError, match="hidden is 32 in the config but 16 in the checkpoint"):
        Space.parse({"model": {"hidden": [16, 32]}}, "space.toml", FitConfig(), random_checkpoint())
