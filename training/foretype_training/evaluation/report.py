"""Runs an evaluation and assembles its JSON report."""

from collections.abc import Sequence

from foretype_training.evaluation.figures import Figures, contrast, summarise
from foretype_training.evaluation.model_set import ModelSet
from foretype_training.evaluation.plan import EvaluationConfig, EvaluationPlan
from foretype_training.evaluation.scoring import Outcomes, score

REPORT_VERSION = 1


def evaluate(plans: Sequence[EvaluationPlan], model_set: ModelSet, config: EvaluationConfig) -> Figures:
    models = model_set.models
    by_model = list(zip(*(score(plan, models) for plan in plans), strict=True))
    pooled = [Outcomes.joined(parts) for parts in by_model]
    first, *others = (
        {
            **summarise(whole),
            "model": model.name,
            "vocabulary": model.vocabulary,
            "projects": {plan.project: summarise(part) for plan, part in zip(plans, parts, strict=True)},
        }
        for model, whole, parts in zip(models, pooled, by_model, strict=True)
    )
    report = {
        **first,
        "scenario": config.scenario,
        "unk_as_word": model_set.unk_as_word,
        "imports": config.imports,
        "libraries": [str(path) for path in model_set.libraries_used],
        "seed": config.seed,
        "samples": {plan.project: _sample(plan) for plan in plans},
        "version": REPORT_VERSION,
    }
    if others:
        report["against"] = others[0]
        report["comparison"] = contrast(pooled[0], pooled[1], first["vocabulary"] == others[0]["vocabulary"])
    return report


def _sample(plan: EvaluationPlan) -> Figures:
    return {
        "tokens": sum(map(len, plan.tests.values())),
        "of_tokens": plan.test_tokens,
        "files": len(plan.tests),
        "of_files": plan.test_files,
        "known_files": len(plan.setup.known),
        "duplicates": plan.duplicates,
    }
