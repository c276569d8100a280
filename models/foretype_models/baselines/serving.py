"""The baselines behind the network interface, so that an editor can use one."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype_models.baselines.anchor import anchor_of
from foretype_models.baselines.language_model import END, UNKNOWN_ID, LanguageModel, State
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.storage import is_papers_model, load_language_model
from foretype_models.languages.java.lexer import lex
from foretype_models.network.interface import Prompt
from foretype_models.tensors.arrays import Floats
from foretype_models.text.spacing import NEW_LINE, gap_between
from foretype_models.text.tokens import NUMBER, PLACEHOLDERS
from foretype_models.text.word_list import WordList

_KEPT_STRIDE = 64  # tokens between the places whose state is kept for the next keystroke


def load_baseline(path: Path) -> "BaselineNetwork | PointerWeights":
    """One of the papers' models, or a pointer network."""
    if is_papers_model(path):
        return BaselineNetwork(load_language_model(path))
    return PointerWeights(PointerCheckpoint.load(path))


class BaselineNetwork:
    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        # A corpus of ready-made tokens can hold anything, and only Java's tokens may be typed.
        self.typable = WordList(
            it for it in model.vocabulary.words if it not in PLACEHOLDERS and lex(it) == [it]
        )
        self.typable_ids = model.vocabulary.ids(self.typable.words)

    def open(self) -> "BaselineSession":
        return BaselineSession(self)


@dataclass(frozen=True)
class BaselineDistribution:
    network: BaselineNetwork
    log_probabilities: Floats  # [vocabulary]

    @property
    def unknown(self) -> float:
        return float(np.exp(self.log_probabilities[UNKNOWN_ID]))

    def top(self, typed: str, count: int) -> list[str]:
        return self.network.typable.best(self.log_probabilities[self.network.typable_ids], typed, count)

    def score(self, tokens: list[str]) -> Floats:
        return self.log_probabilities[self.network.model.vocabulary.ids(tokens)]


class BaselineSession:
    def __init__(self, network: BaselineNetwork) -> None:
        self._network, self._model = network, network.model
        self._kept: tuple[list[str], State] = [], self._model.start()

    def prepare(self, prompt: Prompt) -> Generator[None, None, bool]:
        yield from ()
        return False

    def read(self, prompt: Prompt) -> BaselineDistribution:
        stream, (read, state) = self._stream_above(prompt), self._kept
        if stream[: len(read)] != read:
            read, state = [], self._model.start()
        settled = len(stream) - len(stream) % _KEPT_STRIDE
        for start in range(len(read), settled, _KEPT_STRIDE):
            state = self._model.read(state, stream[start : start + _KEPT_STRIDE])
        self._kept = stream[:settled], state
        state = self._model.read(state, [*stream[settled:], *map(self._as_trained, prompt.generated)])
        probabilities = self._model.distribution(state).astype(np.float64)
        return BaselineDistribution(self._network, np.log(probabilities + 1e-300))

    def _stream_above(self, prompt: Prompt) -> list[str]:
        """The tokens as the model saw them in training: a sentence's worth, with line ends if it had any."""
        buffer, above, preprocessing = prompt.buffer, prompt.cursor.above, self._model.preprocessing
        is_fixed = preprocessing.sentence == "fixed"
        first = max(above - preprocessing.length + 1, 0) if is_fixed else anchor_of(above)
        next_starts = [*buffer.starts[first:above].tolist(), prompt.cursor.start][1:]
        stream = []
        for token, end, start in zip(
            buffer.tokens[first:above], buffer.ends[first:above].tolist(), next_starts, strict=True
        ):
            stream.append(self._as_trained(token))
            if preprocessing.predicts_ends and gap_between(buffer.text, end, start) == NEW_LINE:
                stream.append(END)
        return stream

    def _as_trained(self, token: str) -> str:
        return NUMBER if token in ("0", "1") and token not in self._model.vocabulary.index else token
