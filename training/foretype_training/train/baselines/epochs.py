"""A network's first weights, one pass of training, and its loss on held-out text."""

from collections.abc import Iterator

import numpy as np

from foretype_models.baselines.descent import Descent, Parameters
from foretype_models.baselines.language_model import END_ID, ClosedVocabulary, Preprocessing
from foretype_models.baselines.layers import Design, Window
from foretype_models.baselines.outputs import NoiseContrast
from foretype_models.baselines.recurrent import Recurrent
from foretype_models.baselines.word_classes import class_bounds
from foretype_models.tensors.arrays import Flags, Integers
from foretype_training.train.baselines.config import DamConfig, ElmanConfig, RecurrentConfig

_SHUFFLED_RUN = 1000  # tokens that stay together, so that an epoch does not end on one project
_SCORING_ROWS, _SCORING_STEPS = 64, 32


def untrained(
    config: RecurrentConfig, vocabulary: ClosedVocabulary, preprocessing: Preprocessing, train: Integers
) -> Recurrent:
    """Initialises a network, so that it predicts each word by its frequency."""
    counts = _counts(train, len(vocabulary), preprocessing)
    common = config.hidden, config.layers, config.dynamic_rate
    if isinstance(config, ElmanConfig):
        reach = config.direct_order - 1 if config.direct else 0
        design = Design("sigmoid", *common, class_bounds(counts, config.classes), config.direct, reach)
    else:
        design = Design("lstm" if config.kind == "lstm" else "tanh", *common)
    random = np.random.default_rng(config.seed)
    weights: Parameters = {}
    for name, shape in design.shapes(len(vocabulary)).items():
        weights[name] = np.zeros(shape, np.float32)
        if "bias" not in name and "direct" not in name:
            spread = 0.1 if name in ("table", "words", "classes") else config.hidden**-0.5
            gain = 1 if design.cell == "sigmoid" else 0.5
            weights[name] += gain * spread * random.standard_normal(shape, np.float32)
        elif name.startswith("bias") and design.cell == "lstm":
            weights[name][: config.hidden] = 1  # the forget gate starts open
    weights["word_bias"] += np.log(counts / counts.sum())
    if design.class_bounds:
        weights["class_bias"] += np.log(np.add.reduceat(counts, design.class_bounds[:-1]) / counts.sum())
    return Recurrent(vocabulary, preprocessing, design, weights)


def train_epoch(
    network: Recurrent, config: RecurrentConfig, train: Integers, descent: Descent, rate: float, epoch: int
) -> None:
    random = np.random.default_rng([config.seed, epoch])
    output, dropout = network.output, 0.0
    if isinstance(config, DamConfig):
        batches, dropout = _sentences(train, config.lanes, random), config.dropout
        if config.noise:
            counts = _counts(train, len(network.vocabulary), network.preprocessing)
            output = NoiseContrast(network.weights, counts / counts.sum(), config.noise, random)
    else:
        ends = np.flatnonzero(train == END_ID) + 1
        runs = np.split(train, ends[np.flatnonzero(np.diff(ends // _SHUFFLED_RUN))])
        shuffled = np.concatenate([runs[number] for number in random.permutation(len(runs))])
        batches = _rows(shuffled, config.lanes, config.bptt)
    state = network.start(config.lanes)
    for targets, counted in batches:
        masks = None
        if dropout:
            kept = random.integers(0, 1 << 16, (2, targets.size, config.hidden), np.uint16) >= dropout * 65536
            masks = kept * np.float32(1 / (1 - dropout))
        gradients, after = network.gradients(Window(state, targets), counted, output, masks)
        descent.step(network.weights, gradients, rate, int(counted.sum()))
        state = after if network.preprocessing.predicts_ends else state


def mean_loss(network: Recurrent, stream: Integers) -> float:
    """The loss in nats a token. A stream of lines is cut into batch rows, so there it is a close estimate."""
    is_continuous = network.preprocessing.predicts_ends
    rows = min(_SCORING_ROWS, len(stream) // _SHUFFLED_RUN + 1)
    state, total, tokens = network.start(rows), 0.0, 0
    for targets, counted in (
        _rows(stream, rows, _SCORING_STEPS) if is_continuous else _sentences(stream, rows)
    ):
        probabilities, after = network.lane_probabilities(Window(state, targets))
        total, tokens = total - float(np.log(probabilities[counted]).sum()), tokens + int(counted.sum())
        state = after if is_continuous else state
    return total / tokens


def _counts(train: Integers, words: int, preprocessing: Preprocessing) -> Integers:
    return np.bincount(train if preprocessing.predicts_ends else train[train != END_ID], minlength=words) + 1


def _rows(stream: Integers, rows: int, steps: int) -> Iterator[tuple[Integers, Flags]]:
    """Targets [time, rows], and which of them are no padding. Each row reads on where it left off."""
    grid = np.pad(stream, (0, -len(stream) % rows), constant_values=-1).reshape(rows, -1).T
    for start in range(0, len(grid), steps):
        yield np.maximum(grid[start : start + steps], 0), grid[start : start + steps] >= 0


def _sentences(
    stream: Integers, rows: int, random: np.random.Generator | None = None
) -> Iterator[tuple[Integers, Flags]]:
    """The same, with a whole sentence in each row."""
    ends = np.flatnonzero(stream == END_ID)
    starts = np.concatenate([[0], ends[:-1] + 1])
    order = random.permutation(len(ends)) if random else np.arange(len(ends))
    for first in range(0, len(order), rows):
        chosen = order[first : first + rows]
        lengths, origins = np.pad(
            [ends[chosen] - starts[chosen], starts[chosen]], ((0, 0), (0, rows - len(chosen)))
        )
        times = np.arange(lengths.max())[:, None]
        yield stream[origins + np.minimum(times, lengths)], times < lengths
