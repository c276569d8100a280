"""Types a trial's files into models, and records how each of them did on each token."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from foretype_models.lexer import TOKEN, is_name
from foretype_training.evaluation.contestant import Contestant
from foretype_training.evaluation.trial import Trial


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


def score(trial: Trial, contestants: Sequence[Contestant]) -> list[Outcomes]:
    """The models go in step, file by file, so that they can share what they learn."""
    results = [Outcomes() for _ in contestants]
    left = sum(map(len, trial.tests.values()))
    with threadpool_limits(1), tqdm(desc=trial.project, total=left, unit=" tokens", disable=None) as bar:
        for contestant in contestants:
            contestant.begin(trial.briefing)
        for number, (file, positions) in enumerate(trial.tests.items()):
            lengths = np.bincount(file.lines).tolist()
            for position in positions:
                prefix, token, line = file.before(position), file.tokens[position], file.lines[position]
                for contestant, outcomes in zip(contestants, results, strict=True):
                    guess = contestant.guess(prefix)
                    chance = guess.log_chance(token)
                    outcomes.ranks.append(guess.rank(token))
                    outcomes.bits.append(np.nan if chance is None else -chance / np.log(2))
                    outcomes.named.append(_is_identifier(token))
                    outcomes.files.append(f"{number} {trial.project}")
                    outcomes.sentences.append(f"{line} {number} {trial.project}")
                    outcomes.lengths.append(lengths[line])
                bar.update()
            left -= len(positions)
            if left and trial.briefing.scenario == "dynamic":
                for contestant in contestants:
                    contestant.learn(file)
    return results


def _is_identifier(token: str) -> bool:
    """Ready-made tokens can be anything, and `is_name` takes all that is not Java for a name."""
    found = TOKEN.fullmatch(token)
    return bool(found and found["word"]) and is_name(token)
