"""The one interface of the papers' models and of the pointer network. `storage.py` loads any of them.

The caller owns the state: no call changes one, so a state can be kept and continued in many ways. Scoring
never learns. A model reads one stream of tokens, as its `preprocessing` gives it, and itself decides what to
forget at the end of a sentence. Each distribution covers a closed vocabulary, where `<unk>` stands for every
other token.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from foretype_models.languages.java.lexer import scan
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.lines import end_of_line
from foretype_models.text.tokens import NUMBER

UNKNOWN, END = "<unk>", "</s>"
UNKNOWN_ID, END_ID = 0, 1
State = Any  # opaque, and only for the model that made it


class ClosedVocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys([UNKNOWN, END, *words]))
        self.index = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, tokens: Sequence[str]) -> Integers:
        return np.array([self.index.get(token, UNKNOWN_ID) for token in tokens], np.int64)

    @staticmethod
    def commonest(counts: Mapping[str, int], least: int = 1, most: int | None = None) -> "ClosedVocabulary":
        """At most `most` words besides the two markers, each seen `least` times, the commonest first."""
        words = [word for word, count in counts.items() if count >= least and word not in (UNKNOWN, END)]
        return ClosedVocabulary(sorted(words, key=lambda word: (-counts[word], word))[:most])


@dataclass(frozen=True)
class Preprocessing:
    """How a text becomes a stream. Java's tokens are the lexer's, one for one, with `END` among them."""

    sentence: Literal["line", "fixed", "file"] = "line"
    length: int = 100  # of a fixed sentence
    language: Literal["java", "tokens"] = "java"  # `tokens` are ready-made, between whitespace
    keeps_digits: bool = False  # whether 0 and 1 stay apart from other numbers, as for the pointer network

    @property
    def predicts_ends(self) -> bool:
        """Whether `END` is a token to score. Otherwise it only marks where we cut."""
        return self.sentence == "line"

    def lines(self, text: str) -> list[list[str]]:
        if self.language == "tokens":
            rows = ([token for token in row.split() if token != END] for row in text.splitlines())
            return [row for row in rows if row]
        text = without_doubtful_quoting(text)
        lines: list[list[str]] = []
        line_end = -1
        for token, start, end in scan(text):
            if start > line_end:
                lines.append([])
            if end > line_end:
                line_end = end_of_line(text, end)
            lines[-1].append(NUMBER if token in ("0", "1") and not self.keeps_digits else token)
        return lines

    def sentences(self, text: str) -> list[list[str]]:
        lines = self.lines(text)
        if self.sentence == "line" or not lines:
            return lines
        tokens = [token for line in lines for token in line]
        length = self.length if self.sentence == "fixed" else len(tokens)
        return [tokens[start : start + length] for start in range(0, len(tokens), length)]

    def stream(self, text: str) -> list[str]:
        return [token for sentence in self.sentences(text) for token in (*sentence, END)]


class LanguageModel(ABC):
    vocabulary: ClosedVocabulary
    preprocessing: Preprocessing

    @abstractmethod
    def start(self) -> State:
        """The state before the first token of a file."""

    @abstractmethod
    def read(self, state: State, tokens: Sequence[str]) -> State:
        """The state after these tokens."""

    @abstractmethod
    def distribution(self, state: State) -> Floats:
        """[vocabulary]: the probability that each word comes next."""

    @abstractmethod
    def adaptable(self) -> "AdaptiveModel":
        """A copy that can learn, and predicts the same until it does. Begin at the copy's own `start()`."""

    def score(self, state: State, token: str) -> tuple[float, State]:
        """A token's probability, which for an unknown one is that of `<unk>`, and the state after it."""
        chance = self.distribution(state)[self.vocabulary.index.get(token, UNKNOWN_ID)]
        return float(chance), self.read(state, [token])

    def probabilities(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        """[tokens]: `score` over a sequence of any length. Most models do this much faster."""
        chances = np.empty(len(tokens))
        for position, token in enumerate(tokens):
            chances[position], state = self.score(state, token)
        return chances, state

    def distributions(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        """[tokens, vocabulary]: the distribution before each token. Pass a few hundred at a time."""
        rows = np.empty((len(tokens), len(self.vocabulary)), np.float32)
        for position, token in enumerate(tokens):
            rows[position], state = self.distribution(state), self.read(state, [token])
        return rows, state


class AdaptiveModel(LanguageModel):
    @abstractmethod
    def learn(self, state: State, tokens: Sequence[str]) -> None:
        """Learns that `tokens`, of any number, followed `state`. States made earlier stay usable.

        A dynamic scenario scores a short run, such as a line, and then learns it from the same state.
        """
