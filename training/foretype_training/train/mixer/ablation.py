"""Measures what each expert adds to a mixer, by taking it out and fitting on for a short while."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from statistics import fmean

from foretype_models.languages.java.experts.registry import LAYOUT
from foretype_training.train.mixer.batches import ExampleBatch
from foretype_training.train.mixer.fitting import TorchMixer, fit_mixer
from foretype_training.train.mixer.scoring import score_mixer

Fold = tuple[Sequence[ExampleBatch], Sequence[ExampleBatch]]  # to fit on, and to measure on
_RATE = 0.3  # times that of a full fit


def ablations(mixer: TorchMixer, folds: Sequence[Fold], seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    """The scores with every expert and then without each, as means over the folds that have them."""
    for without in [[], *([expert] for expert in LAYOUT.expert_names)]:
        scores = [
            score_mixer(fit_mixer(deepcopy(mixer), fitted, 1, seed, without, _RATE), checked, without)
            for fitted, checked in folds
        ]
        measures = dict.fromkeys(measure for it in scores for measure in it)
        means = {measure: fmean(it[measure] for it in scores if measure in it) for measure in measures}
        yield f"no {without[0]}" if without else "everything", means
