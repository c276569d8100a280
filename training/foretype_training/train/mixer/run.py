"""Runs `foretype-train mixer`: gathers examples from projects, fits the mixer, saves it and measures it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.experts.registry import LAYOUT
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.ranking.mixer import Mixer
from foretype_models.tensors.arrays import Floats
from foretype_models.text.spacing import KINDS, usual_gaps
from foretype_training.data.versions import Versions
from foretype_training.train.dynamic_copies import cached_state
from foretype_training.train.mixer.ablation import ablations
from foretype_training.train.mixer.batches import ExampleBatch, batched
from foretype_training.train.mixer.changes import commits_between, typed_commit
from foretype_training.train.mixer.examples import Example, Keystroke, examples_of
from foretype_training.train.mixer.fitting import TorchMixer, fit_mixer, fit_with_expert_dropout
from foretype_training.train.mixer.project_states import Stage, before_changes, project_states
from foretype_training.train.mixer.scoring import score_mixer
from foretype_training.train.mixer.stretches import typed_stretches

Project = dict[str, str] | Versions  # texts by path, to be typed again or changed
_CHANGES_SHARE = 0.4  # of the examples
_CHECKED_SHARE = 0.12
_ABLATION_BATCHES = 800  # of the short fit after an expert is taken out
# It makes a predictor ask every expert.
_UNFITTED = Mixer({}, np.full((KINDS, KINDS, 3), 1 / 3, np.float32), LAYOUT)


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
        self,
        projects: Sequence[Project],
        checked: Sequence[Project],
        ablate: bool,
        out: Path,
        init: Mixer | None = None,
    ) -> Iterator[tuple[str, dict[str, float]]]:
        """Saves the mixer. Yields its scores on `checked`, then those that it has without each expert."""
        batches, gap_counts = self.gather(projects, self.examples)
        if init:
            mixer = fit_with_expert_dropout(TorchMixer.of(init), batches, self.passes, self.seed)
        else:
            mixer = fit_mixer(TorchMixer(self.seed), batches, self.passes, self.seed)
        Mixer(mixer.weights(), init.usual_gaps if init else usual_gaps(gap_counts), LAYOUT).save(out)
        if not checked:
            return
        batches = Random(self.seed).sample(batches, min(len(batches), _ABLATION_BATCHES))
        count = round(_CHECKED_SHARE * self.examples)
        checks, _ = self.gather(checked, count)
        yield "saved", score_mixer(mixer, checks)
        if not ablate:
            return
        yield "saved, no retrieval", score_mixer(mixer, replace(self, pauses=False).gather(checked, count)[0])
        yield from ablations(mixer, [(batches, checks)], self.seed)

    def ablate(
        self, mixer: Mixer, first: Sequence[Project], second: Sequence[Project]
    ) -> Iterator[tuple[str, dict[str, float]]]:
        """Scores a mixer without each expert. Each group of projects is scored after a fit on the other."""
        one, other = (self.gather(projects, self.examples // 2)[0] for projects in (first, second))
        return ablations(TorchMixer.of(mixer), [(one, other), (other, one)], self.seed)

    def gather(self, projects: Sequence[Project], count: int) -> tuple[list[ExampleBatch], Floats]:
        """The examples, and counts of how the projects space their tokens.

        A project's share grows with the root of its size, so that no large one sets the tone.
        """
        changes = np.array([isinstance(it, Versions) for it in projects])
        shares = np.sqrt([len(it.changed() if isinstance(it, Versions) else it) for it in projects])
        for kind, share in ((changes, _CHANGES_SHARE), (~changes, 1 - _CHANGES_SHARE)):
            shares[kind] *= share / max(shares[kind].sum(), 1)
        counts = (count * shares / shares.sum()).tolist()
        with ProcessPoolExecutor(self.jobs, get_context("spawn")) as pool:
            work = pool.map(self._batches, projects, counts)
            batches, gaps = zip(*tqdm(work, total=len(projects), unit=" projects", disable=None), strict=True)
        if not any(batches):
            raise ForetypeError("the projects hold too little code to type")
        return [batch for part in batches for batch in part], np.sum(gaps, 0)

    def project_examples(self, project: Project, count: float) -> tuple[list[Example], Floats]:
        """About `count` examples, over all the states that the project can be in, and its counts of gaps."""
        predictor, library = Predictor(self.checkpoint, _UNFITTED), ArchiveLibrary(self.libraries)
        # Each project draws its own numbers, and its states do not depend on `count`.
        seed = f"{self.seed} {min(project.new if isinstance(project, Versions) else project)}"
        random, examples = Random(f"{seed} typing"), list[Example]()

        def fine_tune(records: Mapping[str, FileRecord]) -> DynamicCopy | None:
            return cached_state(predictor.weights, records, self.cache).copy

        def record(files: Iterable[Iterable[Keystroke]], stage: Stage, share: float) -> None:
            found = (examples_of(predictor, it, stage, Random(random.random()), self.pauses) for it in files)
            examples.extend(islice(chain.from_iterable(found), ceil(share * count)))

        with threadpool_limits(1):
            if isinstance(project, Versions):
                texts, commits = commits_between(project, Random(seed))
                snapshot = before_changes(texts, [*chain(*commits)], library, fine_tune)
                files = (file for keys in commits for file in typed_commit(project, keys, snapshot, random))
                record(files, "changed", 1)
            else:
                for state in project_states(project, library, fine_tune, Random(seed)):
                    record(typed_stretches(project, state, random), state.stage, state.share)
                    snapshot = state.snapshot
        return examples, snapshot.counts.gap_counts

    def _batches(self, project: Project, count: float) -> tuple[list[ExampleBatch], Floats]:
        examples, gap_counts = self.project_examples(project, count)
        return batched(examples), gap_counts
