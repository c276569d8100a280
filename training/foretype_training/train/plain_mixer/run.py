"""Runs `foretype-train plain-mixer`: makes projects' changes again, fits the mixer, saves and measures it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from foretype_models.experts.context import Query
from foretype_models.languages.plain.language import PlainExperts
from foretype_models.languages.registry import language_of
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.features import FeatureLayout
from foretype_models.ranking.mixer import Mixer
from foretype_models.text.edit import Edit
from foretype_models.text.language import Language
from foretype_models.text.spacing import KINDS, TOUCHING
from foretype_training.data.versions import Versions
from foretype_training.train.mixer.batches import batched
from foretype_training.train.mixer.changes import commits_between
from foretype_training.train.mixer.examples import Example
from foretype_training.train.mixer.fitting import TorchMixer, fit_mixer
from foretype_training.train.mixer.scoring import score_mixer
from foretype_training.train.plain_mixer.examples import examples_of

LAYOUT = FeatureLayout(PlainExperts.experts)
_NO_GAPS = np.tile(np.eye(3, dtype=np.float32)[TOUCHING], (KINDS, KINDS, 1))  # blanks are tokens
_ENOUGH_FILES = 40  # of one language in one project; more changed ones earn it no more examples
_CHECKED_SHARE = 0.12


def fit_plain_mixer(
    projects: Sequence[Versions], checked: Sequence[Versions], count: int, passes: int, seed: int, out: Path
) -> Iterator[tuple[str, dict[str, float]]]:
    """Saves the mixer, and yields its scores in each language of `checked`."""
    examples = [it for each in gather(projects, count, seed).values() for it in each]
    mixer = fit_mixer(TorchMixer(seed, LAYOUT), batched(examples), passes, seed)
    Mixer(mixer.weights(), _NO_GAPS, LAYOUT).save(out)
    for language, found in gather(checked, round(_CHECKED_SHARE * count), seed).items():
        yield language.name, {"examples": len(found), **score_mixer(mixer, batched(found))}


def gather(projects: Sequence[Versions], count: int, seed: int) -> dict[Language, list[Example]]:
    """At most `count` examples. A language's share in a project grows with the root of its changed files."""
    changed = [Counter(map(_language, it.changed())) for it in projects]
    shares = [{it: math.sqrt(min(files, _ENOUGH_FILES)) for it, files in each.items()} for each in changed]
    scale = count / max(sum(sum(it.values()) for it in shares), 1)
    predictor, found = Predictor(), defaultdict[Language, list[Example]](list)
    with threadpool_limits(1):
        for project, own in zip(tqdm(projects, unit=" projects", disable=None), shares, strict=True):
            room = {language: scale * share for language, share in own.items()}
            for language, example in _examples(predictor, project, room, Random(seed)):
                found[language].append(example)
    return found


def _examples(
    predictor: Predictor, project: Versions, room: dict[Language, float], random: Random
) -> Iterator[tuple[Language, Example]]:
    texts, commits = commits_between(project, random)
    snapshot, unfitted = _with(ProjectSnapshot(), texts), Mixer({}, _NO_GAPS, LAYOUT)
    for keys in commits:
        edits: list[Edit] = []
        for key in keys:
            if room[language := _language(key)] <= 0:
                continue
            session = predictor.open(language, unfitted)
            start = Query(project.old[key], 0, key, snapshot, language=language)
            for example in examples_of(session, start, project.new[key], edits, random):
                room[language] -= 1
                yield language, example
            if key != keys[-1]:
                snapshot = _with(snapshot, {key: project.new[key]})


def _with(snapshot: ProjectSnapshot, texts: dict[str, str]) -> ProjectSnapshot:
    return snapshot.updated({key: FileRecord.of(text, _language(key)) for key, text in texts.items()})


def _language(key: str) -> Language:
    language = language_of(key)
    assert language
    return language
