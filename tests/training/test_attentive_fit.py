from random import Random

import pytest
import torch

from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.module import AttentiveModule
from foretype_training.data.corpus import Corpus, build_corpus
from foretype_training.train.attentive.batches import batch_of
from foretype_training.train.attentive.dataset import GroupDataset
from foretype_training.train.attentive.encoding import GroupEncoder
from foretype_training.train.attentive.objective import AttentiveLoss
from foretype_training.train.config import AttentiveFitConfig
from foretype_training.train.fit import TrainingRun
from support.runs import distance, interrupt_at
from support.samples import TINY_ATTENTIVE, write_project


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("attentive")
    projects = write_project(folder / "alpha"), write_project(folder / "beta", 3)
    build_corpus(projects, folder / "corpus", ["beta"], 6000)
    (folder / "tiny.toml").write_text("steps = 60\nvalidate_every = 30\nsave_every = 20\n" + TINY_ATTENTIVE)
    return folder


def run_in(folder, name, corpus="corpus"):
    config = AttentiveFitConfig.load(folder / "tiny.toml")
    return TrainingRun(Corpus.open(folder / corpus), config, folder / name)


@pytest.fixture(scope="module")
def fitted(folder):
    return AttentiveCheckpoint.load(run_in(folder, "whole").fit())


def test_it_learns_a_house_style(fitted):
    assert fitted.origin["validation"]["names_mrr"] > 0.6


def test_the_command_resumes_a_run_to_the_same_weights(folder, fitted, train):
    with pytest.raises(KeyboardInterrupt):
        run_in(folder, "resumed").fit(interrupt_at(60))
    result = train("fit", folder / "corpus", "--config", folder / "tiny.toml", "--out", folder / "resumed")
    assert result.returncode == 0 and "step 30:" not in result.stdout
    assert distance(AttentiveCheckpoint.load(folder / "resumed" / "network.safetensors"), fitted) == 0


def test_groups_joined_for_a_gpu_have_the_loss_that_they_have_apart(folder, fitted):
    corpus, encoder = Corpus.open(folder / "corpus"), GroupEncoder(fitted.vocabulary, 0)
    groups = list(GroupDataset(corpus, AttentiveFitConfig(), encoder, [[0, 1], [2], [3, 4]], training=True))
    network = AttentiveModule(fitted.shape, fitted.vocabulary.rows)
    network.load_weights(fitted.weights)

    def loss(*batches):
        return AttentiveLoss(network)(
            [batch_of(it, torch.device("cpu"), torch.float32) for it in batches]
        ).item()

    # Only the backward LSTM's first rows differ, as they run on from the next group.
    assert loss(groups) == pytest.approx(loss(*([it] for it in groups)), rel=0.01)


def test_a_new_vocabulary_takes_the_names_of_the_corpus(folder, fitted):
    table = {"kind": "attentive", "steps": 1, "length": 256, "new_vocabulary": True, "model": {"names": 7}}
    run = TrainingRun(
        Corpus.open(folder / "corpus"), AttentiveFitConfig.parse(table, ""), folder / "few", fitted
    )
    vocabulary = run.task.checkpoint().vocabulary
    assert (vocabulary.names, vocabulary.pieces) == (fitted.vocabulary.names[:7], fitted.vocabulary.pieces)


def test_random_names_are_predicted_no_better_than_by_chance(folder):
    random, names = Random(0), [f"name{letter}{other}" for letter in "ABCDEFGHIJ" for other in "ABCDEFGHIJ"]
    for project in ("left", "right"):
        (folder / project).mkdir()
        for file in range(30):
            statements = ("{}.{}({});".format(*random.choices(names, k=3)) for _ in range(25))
            (folder / project / f"F{file}.java").write_text("\n".join(statements))
    build_corpus([folder / "left", folder / "right"], folder / "random", ["right"], 6000)
    checkpoint = AttentiveCheckpoint.load(run_in(folder, "chance", "random").fit())
    assert checkpoint.origin["validation"]["names_mrr"] < 0.05  # chance is 0.03


def test_fine_tuning_goes_on_from_a_checkpoint_and_keeps_its_shape(folder, fitted, train):
    (folder / "tune.toml").write_text('kind = "attentive"\nsteps = 2\nlength = 256\n')
    arguments = folder / "corpus", "--start", folder / "whole" / "network.safetensors", "--config"
    assert train("fit", *arguments, folder / "tune.toml", "--out", folder / "tuned").returncode == 0
    tuned = AttentiveCheckpoint.load(folder / "tuned" / "network.safetensors")
    assert (tuned.shape, tuned.origin["start"]) == (fitted.shape, fitted.digest)
    assert tuned.origin["validation"]["names_mrr"] > 0.5
    (folder / "wider.toml").write_text('kind = "attentive"\nmodel.hidden = 32\n')
    result = train("fit", *arguments, folder / "wider.toml", "--out", folder / "refused")
    assert (
        result.returncode == 1 and "leave [model] out" in result.stderr and not (folder / "refused").exists()
    )
