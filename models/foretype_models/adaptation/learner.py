"""Fine-tunes the dynamic copy on a project, round by round, and rejects a round that does harm."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from foretype_models.adaptation.seen_spans import PASSES, Span
from foretype_models.adaptation.state import Adaptation, Progress
from foretype_models.adaptation.trainer import Trainer, lay_out, network_of
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.objective import Objective
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.project.record import FileRecord
from foretype_models.text.lexer import is_name

ORDINARY_JAVA = Path(__file__).with_name("ordinary.java.txt")
_PROJECT_NAMES = 4096  # the project's commonest names get rows of their own
_ROUND_TOKENS = 40_000  # a snapshot is published after about this many
_MOST_FORGETTING = 0.5  # nats a token that the copy may lose on ordinary Java


class Learner:
    def __init__(
        self, static: PointerCheckpoint, adaptation: Adaptation, learning_rate: float = 0.0012
    ) -> None:
        torch.set_num_threads(1)
        self.adaptation = adaptation
        self._static, self._learning_rate = static, learning_rate
        self._ordinary = FileRecord.of(ORDINARY_JAVA.read_text("utf-8"))
        self._static_loss = self._ordinary_loss(static)

    def learn(self, records: Sequence[FileRecord]) -> Iterator[Progress]:
        """Yields after every gradient step, so that the caller can pause or stop. Only the work since
        the last snapshot is lost by stopping. Records are all the project's, most important first."""
        total, done = self.adaptation.tokens_owed(records), 0
        trainer = Trainer(self._static, self._vocabulary_for(records), self._learning_rate)
        random = np.random.default_rng(self.adaptation.tokens_learned)
        torch.manual_seed(self.adaptation.tokens_learned)
        while spans := self.adaptation.seen_spans.spans(records):
            least = min(span.passes for span in spans)
            spans = [spans[n] for n in random.permutation(len(spans)) if spans[n].passes == least]
            sizes = np.array([span.end - span.start for span in spans])
            rounds = math.ceil(sizes.sum() / _ROUND_TOKENS)
            round_of = (np.cumsum(sizes) - sizes) * rounds // sizes.sum()
            for number in np.unique(round_of).tolist():
                batch = [spans[row] for row in np.flatnonzero(round_of == number)]
                # The rate falls to nothing over a passage's passes, which settles the weights.
                multiplier = [1 - (least + (number + edge) / rounds) / PASSES for edge in (0, 1)]
                size = int(sizes[round_of == number].sum())
                for trained in trainer.train(self.adaptation.copy or self._static, batch, *multiplier):
                    yield Progress(min(done + trained, total), total)
                self.adaptation = replace(
                    self.adaptation,
                    copy=self._checked(trainer.checkpoint(), trainer.anchor),
                    seen_spans=self.adaptation.seen_spans.after(batch).bounded(records),
                ).counting(0 if least else size)
                done = min(done + size, total)
                yield Progress(done, total, self.adaptation)

    def _checked(self, copy: PointerCheckpoint, anchor: PointerCheckpoint) -> PointerCheckpoint | None:
        """A copy that forgets Java is drawn back towards the static network. One that diverged is dropped."""
        for _ in range(3):
            if self._ordinary_loss(copy) <= self._static_loss + _MOST_FORGETTING:
                return copy
            copy = replace(
                copy, weights={k: v + 0.25 * (anchor.weights[k] - v) for k, v in copy.weights.items()}
            )
        return self.adaptation.copy

    @torch.no_grad()
    def _ordinary_loss(self, checkpoint: PointerCheckpoint) -> float:
        """Names compete with the static vocabulary alone, so that losses can be compared."""
        size = len(self._ordinary.numbers)
        words, batches = lay_out([Span(self._ordinary, 0, size, np.zeros(0, np.uint64), 0)], length=size)
        network = network_of(checkpoint).eval()
        objective = Objective(network, checkpoint.vocabulary, words)
        objective.lexicon = objective.lexicon[: len(self._static.vocabulary.names)]
        return float(objective.evaluate(batches[0], network.blank(1)).loss) / size

    def _vocabulary_for(self, records: Sequence[FileRecord]) -> Vocabulary:
        static = self._static.vocabulary
        files_using = Counter(word for record in records for word in record.words)
        own = (
            w
            for w, files in files_using.most_common()
            if files > 1 and is_name(w) and w not in static.name_index
        )
        return Vocabulary([*static.names, *list(own)[:_PROJECT_NAMES]], static.pieces)
