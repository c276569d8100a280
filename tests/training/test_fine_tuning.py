import numpy as np
import pytest

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.errors import ForetypeError
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import AttentiveFitConfig, FitConfig
from foretype_training.train.fit import TrainingRun
from foretype_training.train.start import config_for
from support.samples import java_class, random_attentive_checkpoint, random_checkpoint, write_project

SHORT = {"steps": 4, "lanes": 2, "length": 24, "validate_every": 2}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, train):
    folder = tmp_path_factory.mktemp("team")
    assert train("corpus", write_project(folder / "depot"), "--out", folder / "corpus").returncode == 0
    return folder / "corpus"


def test_the_shipped_model_learns_one_project_and_serves_it(corpus, tmp_path, train, start_server):
    (tmp_path / "short.toml").write_text(
        'kind = "attentive"\nsteps = 40\nlength = 300\nlearning_rate = 0.004\nvalidation_tokens = 600'
    )
    result = train(
        "fit", corpus, "--start", "shipped", "--config", tmp_path / "short.toml", "--out", tmp_path
    )
    assert result.returncode == 0 and result.stdout.startswith("step 0: held-out loss"), result.stderr
    text = java_class("Unseen").partition("return ")[0] + "return ¦"
    client = start_server()
    assert client.complete(text)[0] != "Receipt"
    client.configure(checkpoint=str(tmp_path / "network.safetensors"))
    assert client.complete(text)[0] == "Receipt" and client.messages() == []


@pytest.mark.parametrize("new_vocabulary", [False, True])
def test_a_run_that_only_does_harm_gives_back_its_start(corpus, tmp_path, capsys, new_vocabulary):
    random_checkpoint().save(tmp_path / "start")
    start = PointerCheckpoint.load(tmp_path / "start")
    config = FitConfig(**SHORT, learning_rate=30.0, table_learning_rate=30.0, new_vocabulary=new_vocabulary)
    result = PointerCheckpoint.load(TrainingRun(Corpus.open(corpus), config, tmp_path / "run", start).fit())
    assert result.vocabulary.names == start.vocabulary.names
    assert all(np.array_equal(array, start.weights[name]) for name, array in result.weights.items())
    assert "the result has the starting weights" in capsys.readouterr().out


def test_the_shape_is_the_checkpoints_and_the_vocabulary_can_be_new(corpus, tmp_path):
    config = FitConfig(**SHORT, learning_rate=0.02, new_vocabulary=True, model={"names": 9, "hidden": 16})
    result = PointerCheckpoint.load(
        TrainingRun(Corpus.open(corpus), config, tmp_path, random_checkpoint()).fit()
    )
    assert result.shape == random_checkpoint().shape
    assert len(result.vocabulary.names) == 9 and "Dispatcher" in result.vocabulary.names
    assert result.vocabulary.pieces == random_checkpoint().vocabulary.pieces


@pytest.mark.parametrize("key", ["hidden", "window", "names", "pieces"])
def test_a_model_that_contradicts_the_checkpoint_is_refused(corpus, tmp_path, key):
    with pytest.raises(ForetypeError, match=rf"model.{key} is 77 in the config but \d+ in the checkpoint"):
        TrainingRun(Corpus.open(corpus), FitConfig(model={key: 77}), tmp_path / "run", random_checkpoint())
    assert not (tmp_path / "run").exists()


def test_a_config_without_a_kind_is_for_the_network_that_it_starts_from(capsys):
    table = {"steps": 9, "lanes": 16, "dropout": 0.1}
    assert (
        config_for(None, table, "old.toml")
        == config_for(random_checkpoint(), table, "")
        == FitConfig(**table)
    )
    assert config_for(random_attentive_checkpoint(), table, "old.toml") == AttentiveFitConfig(steps=9)
    assert capsys.readouterr().err.startswith("old.toml: ignoring lanes, dropout")
    with pytest.raises(ForetypeError, match="--start holds a pointer network"):
        config_for(random_checkpoint(), {"kind": "attentive"}, "new.toml")


def test_a_file_that_is_no_checkpoint_is_refused(corpus, tmp_path, train):
    result = train("fit", corpus, "--start", corpus / "index.safetensors", "--out", tmp_path / "run")
    assert "is not a Foretype checkpoint" in result.stderr and result.stderr.count("\n") == 1
    assert not (tmp_path / "run").exists()


def test_a_run_resumes_only_from_its_own_start(corpus, tmp_path):
    for seed in (0, 1):
        random_checkpoint(seed).save(tmp_path / f"{seed}.safetensors")
    own, other = (PointerCheckpoint.load(tmp_path / f"{seed}.safetensors") for seed in (0, 1))
    opened, config = Corpus.open(corpus), FitConfig(**SHORT)
    TrainingRun(opened, config, tmp_path / "run", own).fit()
    assert TrainingRun(opened, config, tmp_path / "run", own).progress.step == 4
    for start in (other, None):
        with pytest.raises(ForetypeError, match="another start"):
            TrainingRun(opened, config, tmp_path / "run", start)
