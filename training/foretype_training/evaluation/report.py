"""Runs the trials, and gathers all that is reported."""

from collections.abc import Sequence

from foretype_training.evaluation.figures import Figures, contrast, summarise
from foretype_training.evaluation.lineup import Lineup
from foretype_training.evaluation.scoring import Outcomes, score
from foretype_training.evaluation.trial import Design, Trial

REPORT_VERSION = 1


def evaluate(trials: Sequence[Trial], lineup: Lineup, design: Design) -> Figures:
    contestants = lineup.contestants
    by_model = list(zip(*(score(trial, contestants) for trial in trials), strict=True))
    pooled = [Outcomes.joined(parts) for parts in by_model]
    first, *others = (
        {
            **summarise(whole),
            "model": contestant.name,
            "vocabulary": contestant.vocabulary,
            "projects": {trial.project: summarise(part) for trial, part in zip(trials, parts, strict=True)},
        }
        for contestant, whole, parts in zip(contestants, pooled, by_model, strict=True)
    )
    report = {
        **first,
        "scenario": design.scenario,
        "unk_as_word": lineup.unk_as_word,
        "imports": design.imports,
        "libraries": [str(path) for path in lineup.libraries_used],
        "seed": design.seed,
        "samples": {trial.project: _sample(trial) for trial in trials},
        "version": REPORT_VERSION,
    }
    if others:
        report["against"] = others[0]
        report["comparison"] = contrast(pooled[0], pooled[1], first["vocabulary"] == others[0]["vocabulary"])
    return report


def _sample(trial: Trial) -> Figures:
    return {
        "tokens": sum(map(len, trial.tests.values())),
        "of_tokens": trial.test_tokens,
        "files": len(trial.tests),
        "of_files": trial.test_files,
        "known_files": len(trial.briefing.known),
        "duplicates": trial.duplicates,
    }
