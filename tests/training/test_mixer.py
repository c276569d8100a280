import json

import numpy as np
import pytest
import torch

from foretype_models.ranking.features import LAYOUT
from foretype_models.ranking.mixer import Mixer
from foretype_models.text.lexer import NAME_CLASS
from foretype_training.train.mixer.batches import batched
from foretype_training.train.mixer.examples import project_examples
from foretype_training.train.mixer.fitting import TorchMixer
from support.samples import java_class, random_checkpoint, write_project


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    path = tmp_path_factory.mktemp("mixer") / "network.safetensors"
    random_checkpoint().save(path)
    return path


@pytest.fixture(scope="module")
def examples(checkpoint):
    texts = {f"Depot{number}.java": java_class(f"Depot{number}", 2) for number in range(4)}
    return project_examples(texts, 50, checkpoint, [], seed=0)


def test_punctuation_that_touches_a_name_is_among_the_examples(examples):
    after_names = {example.token for example in examples if example.evidence.kinds_before[-1] == NAME_CLASS}
    assert after_names >= {"(", ")", ",", "."}


def test_serving_weighs_as_fitting_does(examples):
    torch.manual_seed(0)
    fitted = TorchMixer()
    served = Mixer(fitted.weights(), np.zeros(0))
    for batch in batched(examples):
        for example, chances in zip(batch.examples, fitted(batch).softmax(1).detach().numpy(), strict=True):
            expected = chances[: len(example.evidence.words)]
            assert served.probabilities(example.evidence) == pytest.approx(expected, abs=1e-4)


def test_a_mixer_learns_to_trust_the_counts_over_a_random_network(checkpoint, tmp_path, train):
    fitted, checked = write_project(tmp_path / "alpha", 6), write_project(tmp_path / "beta", 6)
    options = ["--checkpoint", checkpoint, "--examples", "700", "--passes", "10", "--ablate"]
    result = train("mixer", fitted, "--check", checked, "--out", tmp_path / "mixer", *options)
    rows = {row["experts"]: row for row in map(json.loads, result.stdout.splitlines())}
    assert list(rows) == ["saved", "everything", *(f"no {expert}" for expert in LAYOUT.expert_names)]
    assert rows["saved"]["counted names"] > 0.6
    assert rows["everything"]["counted names"] > rows["no project counts"]["counted names"]
    assert Mixer.load(tmp_path / "mixer").usual_gaps.sum(-1) == pytest.approx(1, abs=1e-4)
