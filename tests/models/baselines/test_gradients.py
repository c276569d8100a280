import numpy as np
import pytest

from foretype_models.baselines.language_model import ClosedVocabulary, Preprocessing
from foretype_models.baselines.layers import Design, Window
from foretype_models.baselines.outputs import NoiseContrast, Softmax
from foretype_models.baselines.recurrent import Recurrent

WORDS = 9


def dense(gradient, like):
    whole = np.zeros_like(like)
    whole[gradient.rows] = gradient.values
    return whole


@pytest.mark.parametrize(
    "design",
    [Design("sigmoid", 3, 2, 0.1, (0, 1, 3, 9), 60, 2), Design("tanh", 3, 1, 0.1), Design("lstm", 3, 2, 0.1)],
    ids=lambda design: design.cell,
)
def test_backpropagation_agrees_with_finite_differences(design):
    random = np.random.default_rng(0)
    weights = {name: random.normal(size=shape) for name, shape in design.shapes(WORDS).items()}
    network = Recurrent(ClosedVocabulary("abcdefg"), Preprocessing(), design, weights)
    _, place = network.lane_probabilities(Window(network.start(2), random.integers(WORDS, size=(3, 2))))
    window, counted = Window(place, random.integers(WORDS, size=(6, 2))), random.random((6, 2)) < 0.8
    gradients, _ = network.gradients(window, counted, network.output)
    for name, array in weights.items():
        original, direction, losses = array.copy(), random.normal(size=array.shape), []
        for shift in (1e-6, -1e-6, 0):
            array[:] = original + shift * direction
            losses.append(-np.log(network.lane_probabilities(window)[0][counted]).sum())
        slope = (dense(gradients[name], array) * direction).sum()
        assert slope == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-4), name


def test_noise_contrast_approaches_the_true_gradient_with_many_samples():
    random = np.random.default_rng(0)
    weights = {"words": random.normal(size=(WORDS, 3)), "word_bias": np.zeros(WORDS)}
    hidden, targets = np.tile(random.normal(size=3), (60, 1)), random.integers(WORDS, size=60)
    weights["word_bias"] -= np.log(np.exp(weights["words"] @ hidden[0]).sum())  # NCE assumes a sum of one
    exact = Softmax(weights).backward(hidden, None, targets)
    noisy = NoiseContrast(weights, np.arange(1, 10) / 45, 50_000, random).backward(hidden, None, targets)
    np.testing.assert_allclose(noisy[0], exact[0], atol=0.05)
    for name, array in weights.items():
        np.testing.assert_allclose(dense(noisy[1][name], array), exact[1][name].values, rtol=0.05, atol=0.5)
