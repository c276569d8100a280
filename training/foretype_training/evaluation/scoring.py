"""Types the test files into the models, and records how each did on each token."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from foretype_models.languages.java.lexer import TOKEN
from foretype_models.text.tokens import is_name
from foretype_training.evaluation.interface import EvaluatedModel
from foretype_training.evaluation.plan import EvaluationPlan


@dataclass(frozen=True)
class Outcomes:
    """One model's columns, with a row for each scored token."""

    ranks: list[int] = field(default_factory=list)  # from 1; 0 is a miss
    bits: list[float] = field(default_factory=list)  # NaN outside the vocabulary
    named: list[bool] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)  # of the token's sentence

    @staticmethod
    def joined(parts: Sequence["Outcomes"]) -> "Outcomes":
        return Outcomes(
            *([row for part in parts for row in getattr(part, it.name)] for it in fields(Outcomes))
        )


def score(plan: EvaluationPlan, models: Sequence[EvaluatedModel]) -> list[Outcomes]:
    """Scores every model on one project.

    They go in step, file by file, so that they share what is learned.
    """
    results = [Outcomes() for _ in models]
    left = sum(map(len, plan.tests.values()))
    with threadpool_limits(1), tqdm(desc=plan.project, total=left, unit=" tokens", disable=None) as bar:
        for model in models:
            model.begin(plan.setup)
        for number, (file, positions) in enumerate(plan.tests.items()):
            lengths = np.bincount(file.lines).tolist()
            for position in positions:
                prefix, token, line = file.before(position), file.tokens[position], file.lines[position]
                for model, outcomes in zip(models, results, strict=True):
                    prediction = model.predict(prefix)
                    logarithm = prediction.log_probability(token)
                    outcomes.ranks.append(prediction.rank(token))
                    outcomes.bits.append(np.nan if logarithm is None else -logarithm / np.log(2))
                    outcomes.named.append(_is_identifier(token))
                    outcomes.files.append(f"{number} {plan.project}")
                    outcomes.sentences.append(f"{line} {number} {plan.project}")
                    outcomes.lengths.append(lengths[line])
                bar.update()
            left -= len(positions)
            if left and plan.setup.scenario == "dynamic":
                for model in models:
                    model.learn(file)
    return results


def _is_identifier(token: str) -> bool:
    """Whether a token is a Java identifier.

    `is_name` alone would pass any ready-made token that is not Java.
    """
    found = TOKEN.fullmatch(token)
    return bool(found and found["word"]) and is_name(token)
