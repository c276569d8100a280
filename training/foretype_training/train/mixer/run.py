"""Runs `foretype-train mixer`: gathers examples from projects, fits the mixer, saves it and measures it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from foretype_models.errors import ForetypeError
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.predictor import Predictor
from foretype_models.ranking.features import LAYOUT
from foretype_models.ranking.mixer import Mixer
from foretype_models.tensors.arrays import Floats
from foretype_models.text.spacing import KINDS, usual_gaps
from foretype_training.train.dynamic_copies import cached_copy
from foretype_training.train.mixer.batches import ExampleBatch, batched
from foretype_training.train.mixer.examples import Example, examples_in
from foretype_training.train.mixer.fitting import TorchMixer, fit_mixer
from foretype_training.train.mixer.project_states import project_states
from foretype_training.train.mixer.scoring import score_mixer

Project = dict[str, str]  # texts by path
_CHECKED_SHARE = 0.12
_ABLATION_BATCHES, _ABLATION_RATE = 800, 0.3  # of the short fit after an expert is taken out
_UNFITTED = Mixer({}, np.full((KINDS, KINDS, 3), 1 / 3, np.float32))  # it makes a predictor ask every expert


@dataclass(frozen=True)
class MixerRun:
    checkpoint: Path
    libraries: list[Path]
    cache: Path  # of dynamic copies
    examples: int
    passes: int
    seed: int
    jobs: int
    pauses: bool = True  # whether the typist ever pauses, which retrieval needs

    def fit(
        self, projects: Sequence[Project], checked: Sequence[Project], ablate: bool, out: Path
    ) -> Iterator[tuple[str, dict[str, float]]]:
        """Saves the mixer. Yields its scores on `checked`, then those that it has without each expert."""
        batches, gap_counts = self.gather(projects, self.examples)
        mixer = fit_mixer(TorchMixer(self.seed), batches, self.passes, self.seed)
        Mixer(mixer.weights(), usual_gaps(gap_counts)).save(out)
        if not checked:
            return
        batches = Random(self.seed).sample(batches, min(len(batches), _ABLATION_BATCHES))
        count = round(_CHECKED_SHARE * self.examples)
        checks, _ = self.gather(checked, count)
        yield "saved", score_mixer(mixer, checks)
        if not ablate:
            return
        yield "saved, no retrieval", score_mixer(mixer, replace(self, pauses=False).gather(checked, count)[0])
        for without in [[], *([expert] for expert in LAYOUT.expert_names)]:
            ablated = fit_mixer(deepcopy(mixer), batches, 1, self.seed, without, _ABLATION_RATE)
            yield f"no {without[0]}" if without else "everything", score_mixer(ablated, checks, without)

    def gather(self, projects: Sequence[Project], count: int) -> tuple[list[ExampleBatch], Floats]:
        """The examples, and counts of how the projects space their tokens.

        A project's share grows with the root of its size, so that no large one sets the tone.
        """
        shares = np.sqrt([len(project) for project in projects])
        counts = (count * shares / shares.sum()).tolist()
        with ProcessPoolExecutor(self.jobs, get_context("spawn")) as pool:
            work = pool.map(self._batches, projects, counts)
            batches, gaps = zip(*tqdm(work, total=len(projects), unit=" projects", disable=None), strict=True)
        if not any(batches):
            raise ForetypeError("the projects hold too little code to type")
        return [batch for part in batches for batch in part], np.sum(gaps, 0)

    def project_examples(self, texts: Project, count: float) -> tuple[list[Example], Floats]:
        """About `count` examples, over all the states that the project can be in, and its counts of gaps."""
        predictor = Predictor(self.checkpoint, _UNFITTED)
        # Each project draws its own numbers, and its states do not depend on `count`, so their copies keep.
        seed, examples = f"{self.seed} {min(texts)}", list[Example]()
        states = project_states(
            texts,
            ArchiveLibrary(self.libraries),
            lambda records: cached_copy(predictor.checkpoint, records, self.cache, quiet=True).copy,
            Random(seed),
        )
        with threadpool_limits(1):
            for number, state in enumerate(states):
                random = Random(f"{seed} {number}")
                examples += examples_in(predictor, texts, state, state.share * count, random, self.pauses)
        return examples, state.snapshot.counts.gap_counts

    def _batches(self, texts: Project, count: float) -> tuple[list[ExampleBatch], Floats]:
        examples, gap_counts = self.project_examples(texts, count)
        return batched(examples), gap_counts
