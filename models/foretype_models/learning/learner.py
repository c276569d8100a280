"""Teaches the dynamic copy, round by round. The static network is its anchor and never changes."""

import math
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from foretype_models.learning.adaptation import Adaptation
from foretype_models.learning.ledger import PASSES, Lesson
from foretype_models.lexer import is_name
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.network.lanes import Lanes
from foretype_models.network.module import Network
from foretype_models.network.objective import Objective
from foretype_models.network.vocabulary import FIXED_INDEX, Vocabulary
from foretype_models.study import Study

ORDINARY_JAVA = Path(__file__).with_name("ordinary.java.txt")
_PROJECT_NAMES = 4096  # the project's commonest names get rows of their own
_LEAD_IN = 48  # tokens read before an edit, to give it context, and not taught
_ROUND_TOKENS = 80_000  # a snapshot is published after about this many
_MOST_LANES, _LENGTH = 16, 64
_TABLE_RATE_FACTOR = 10
_PULL = 0.5  # of the way back to the static weights, for each unit of learning rate
_MOST_FORGETTING = 0.25  # nats a token that the copy may lose on ordinary Java


@dataclass(frozen=True)
class Progress:
    done: int  # tokens, over all passes
    total: int
    snapshot: Adaptation | None = None  # at the end of each round


class Learner:
    def __init__(self, static: Checkpoint, adaptation: Adaptation, learning_rate: float = 0.001) -> None:
        torch.set_num_threads(1)
        self.adaptation = adaptation
        self._static, self._learning_rate = static, learning_rate
        self._ordinary = Study.of(ORDINARY_JAVA.read_text("utf-8"))
        self._static_loss = self._ordinary_loss(static)

    def learn(self, studies: Sequence[Study]) -> Iterator[Progress]:
        """Yields after every gradient step, so that the caller can pause or stop. Only the work since
        the last snapshot is lost by stopping. Studies are all the project's, most important first."""
        total, done = self.adaptation.tokens_owed(studies), 0
        vocabulary = self._vocabulary_for(studies)
        random = np.random.default_rng(self.adaptation.tokens_learned)
        while lessons := self.adaptation.ledger.lessons(studies):
            least = min(lesson.taught for lesson in lessons)
            lessons = [lessons[n] for n in random.permutation(len(lessons)) if lessons[n].taught == least]
            sizes = np.array([lesson.end - lesson.start for lesson in lessons])
            rounds = math.ceil(sizes.sum() / _ROUND_TOKENS)
            round_of = (np.cumsum(sizes) - sizes) * rounds // sizes.sum()
            for number in np.unique(round_of).tolist():
                batch = [lessons[row] for row in np.flatnonzero(round_of == number)]
                # The rate falls to nothing over a passage's passes, which settles the weights.
                pace = [1 - (least + (number + edge) / rounds) / PASSES for edge in (0, 1)]
                copy = yield from self._teach(batch, vocabulary, pace, Progress(done, total))
                size = int(sizes[round_of == number].sum())
                self.adaptation = replace(
                    self.adaptation,
                    copy=self._vetted(copy),
                    ledger=self.adaptation.ledger.after(batch).bounded(studies),
                    tokens_learned=self.adaptation.tokens_learned + (0 if least else size),
                )
                done = min(done + size, total)
                yield Progress(done, total, self.adaptation)

    def _teach(
        self, lessons: list[Lesson], vocabulary: Vocabulary, pace: list[float], progress: Progress
    ) -> Generator[Progress, None, Checkpoint]:
        anchor = _with_vocabulary(self._static, vocabulary)
        network = _network(_with_vocabulary(self.adaptation.copy or self._static, vocabulary), dropout=0.1)
        words, lanes = _lay_out(lessons)
        objective = Objective(network, vocabulary, words, name_dropout=0.1)
        parameters = dict(network.named_parameters())
        table, others = (
            [network.table],
            [value for value in parameters.values() if value is not network.table],
        )
        optimizer = torch.optim.Adam([{"params": table}, {"params": others}], betas=(0.9, 0.99), fused=True)
        carry = network.blank(len(lanes[0].fresh))
        for step in range(len(lanes)):
            chunk = lanes[step]
            # Adam moves as far for one token as for a thousand, so small and first steps are scaled down.
            fullness = math.sqrt(chunk.taught.sum() / (_MOST_LANES * _LENGTH)) * min((step + 1) / 4, 1)
            rate = self._learning_rate * fullness * (pace[0] + (pace[1] - pace[0]) * step / len(lanes))
            optimizer.param_groups[0]["lr"], optimizer.param_groups[1]["lr"] = _TABLE_RATE_FACTOR * rate, rate
            carry = objective.descend(chunk, carry, [optimizer], clip=1.0).reading.carry
            with torch.no_grad():
                for name, parameter in parameters.items():
                    parameter.lerp_(torch.from_numpy(anchor.weights[name]), min(_PULL * rate, 0.01))
            progress = replace(progress, done=min(progress.done + int(chunk.taught.sum()), progress.total))
            yield progress
        return replace(anchor, weights=network.weights())

    def _vetted(self, copy: Checkpoint) -> Checkpoint | None:
        """A copy that forgets Java is drawn back towards the static network. One that diverged is dropped."""
        anchor = _with_vocabulary(self._static, copy.vocabulary).weights
        for _ in range(3):
            if self._ordinary_loss(copy) <= self._static_loss + _MOST_FORGETTING:
                return copy
            copy = replace(copy, weights={k: v + 0.25 * (anchor[k] - v) for k, v in copy.weights.items()})
        return self.adaptation.copy

    @torch.no_grad()
    def _ordinary_loss(self, checkpoint: Checkpoint) -> float:
        """Names compete with the static vocabulary alone, so that losses can be compared."""
        size = len(self._ordinary.numbers)
        words, lanes = _lay_out([Lesson(self._ordinary, 0, size, np.zeros(0, np.uint64), 0)], length=size)
        network = _network(checkpoint).eval()
        objective = Objective(network, checkpoint.vocabulary, words)
        objective.lexicon = objective.lexicon[: len(self._static.vocabulary.names)]
        return float(objective.evaluate(lanes[0], network.blank(1)).loss) / size

    def _vocabulary_for(self, studies: Sequence[Study]) -> Vocabulary:
        static = self._static.vocabulary
        files_using = Counter(word for study in studies for word in study.words)
        own = (
            w
            for w, files in files_using.most_common()
            if files > 1 and is_name(w) and w not in static.name_index
        )
        return Vocabulary([*static.names, *list(own)[:_PROJECT_NAMES]], static.pieces)


def _with_vocabulary(checkpoint: Checkpoint, vocabulary: Vocabulary) -> Checkpoint:
    """A name that is new gets a row of zeros, so it is spelt by its pieces just as before."""
    old, table = checkpoint.vocabulary, checkpoint.weights["table"]
    rows = np.array([old.name_index.get(name, -1) for name in vocabulary.names], np.int64)
    names = table[old.name_row + rows] * (rows >= 0)[:, None]
    weights = {**checkpoint.weights, "table": np.concatenate([table[: old.name_row], names])}
    return Checkpoint(checkpoint.shape, vocabulary, weights)


def _network(checkpoint: Checkpoint, dropout: float = 0.0) -> Network:
    network = Network(checkpoint.shape, checkpoint.vocabulary.rows, dropout)
    network.load_weights(checkpoint.weights)
    return network


def _lay_out(lessons: list[Lesson], length: int = _LENGTH) -> tuple[list[str], Lanes]:
    index = dict(FIXED_INDEX)
    tokens, taught = [], []
    for lesson in lessons:
        ids = np.array([index.setdefault(word, len(index)) for word in lesson.study.words])
        first = max(lesson.start - _LEAD_IN, 0)
        tokens.append(ids[lesson.study.numbers[first : lesson.end]])
        taught.append(np.arange(first, lesson.end) >= lesson.start)
    ends = np.cumsum([len(row) for row in tokens]).tolist()
    # Long files are cut, and go first, so that no lane runs on alone.
    most = max(ends[-1] // _MOST_LANES // 2 // length, 6) * length
    spans = [
        (at, min(at + most, end))
        for start, end in zip([0, *ends], ends, strict=False)
        for at in range(start, end, most)
    ]
    spans.sort(key=lambda span: (span[1] - span[0]) < most // 4)
    lanes = Lanes(np.concatenate(tokens), spans, min(len(spans), _MOST_LANES), length, np.concatenate(taught))
    return list(index), lanes
