"""From projects to a mixer file."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from tqdm import tqdm

from foretype_models.ranking.features import LAYOUT
from foretype_models.ranking.mixer import Mixer
from foretype_models.tensors.arrays import Floats
from foretype_models.text.spacing import count_gaps, gaps_before, kind_of, usual_gaps
from foretype_models.text.token_buffer import TokenBuffer
from foretype_training.train.mixer.batches import batched
from foretype_training.train.mixer.examples import Example, project_examples
from foretype_training.train.mixer.fitting import fit_mixer
from foretype_training.train.mixer.scoring import score_mixer

Project = dict[str, str]  # texts by path
_CHECKED_SHARE = 0.15
_ABLATION_STRIDE = 4  # the seven mixers of an ablation are each fitted on a quarter of the examples


@dataclass(frozen=True)
class MixerRun:
    checkpoint: Path
    libraries: list[Path]
    examples: int
    passes: int
    seed: int
    jobs: int

    def fit(
        self, projects: Sequence[Project], checked: Sequence[Project], ablate: bool, out: Path
    ) -> Iterator[tuple[str, dict[str, float]]]:
        """Saves the mixer. Yields its scores on `checked`, then those of one fitted without each expert."""
        batches = batched(self.gather(projects, self.examples))
        mixer = fit_mixer(batches, self.passes, self.seed)
        texts = (text for project in projects for text in project.values())
        Mixer(mixer.weights(), _usual_gaps(texts)).save(out)
        if checked:
            checks = batched(self.gather(checked, round(_CHECKED_SHARE * self.examples)))
            yield "saved", score_mixer(mixer, checks)
            for without in [[], *([expert] for expert in LAYOUT.expert_names)] if ablate else ():
                ablated = fit_mixer(batches[::_ABLATION_STRIDE], self.passes, self.seed, without)
                yield f"no {without[0]}" if without else "everything", score_mixer(ablated, checks, without)

    def gather(self, projects: Sequence[Project], count: int) -> list[Example]:
        """A project's share grows with the root of its size, so that no large one sets the tone."""
        largest_first = sorted(projects, key=len, reverse=True)
        shares = np.sqrt([len(project) for project in largest_first])
        counts = (count * shares / shares.sum()).round().tolist()
        with ProcessPoolExecutor(self.jobs, get_context("spawn")) as pool:
            work = [
                pool.submit(project_examples, project, wanted, self.checkpoint, self.libraries, self.seed)
                for project, wanted in zip(largest_first, counts, strict=True)
            ]
            return [example for job in tqdm(work, unit=" projects", disable=None) for example in job.result()]


def _usual_gaps(texts: Iterable[str]) -> Floats:
    counts = count_gaps(np.zeros(0, np.int64), np.zeros(0, np.int64))
    for text in texts:
        buffer = TokenBuffer()
        buffer.update(text)
        kinds = np.array([kind_of(token) for token in buffer.tokens], np.int64)
        counts += count_gaps(kinds, gaps_before(text, buffer.starts, buffer.ends))
    return usual_gaps(counts)
