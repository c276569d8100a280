"""A network's prediction of the next token: first a class, then a generated or copied name."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from foretype_models.network.embeddings import Embeddings
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import FIXED_INDEX, FIXED_TOKENS, NAME_CLASS, PLACEHOLDERS
from foretype_models.text.word_list import WordList

_FIXED = WordList(FIXED_TOKENS[len(PLACEHOLDERS) :])
_FIXED_ORDER = np.array([FIXED_INDEX[token] for token in _FIXED.words])
_SHARES = (10, 14, 12)  # of the top tokens: fixed ones, generated names, copied names


@dataclass(frozen=True)
class TokenDistribution:
    """`generated` and `copied` are conditional on a name coming next, and together sum to one."""

    weights: Embeddings
    classes: Floats  # [classes] log-probabilities
    query: Floats  # [embedding]: its product with a name's vector is the logit of generating that name
    normaliser: float
    generated: Floats  # [lexicon] log-probabilities
    copied: dict[str, float]  # probabilities, the highest first
    state: Floats | None  # [width]: what the attentive network's output layer read, if a name may come
    retrieved: int  # how many names of other files it saw
    unknown = 0.0  # any name can be generated

    @staticmethod
    def of(
        weights: Embeddings,
        classes: Floats,
        query: Floats,
        names: list[str],
        copies: Floats,
        state: Floats | None = None,
        retrieved: int = 0,
    ) -> "TokenDistribution":
        """Takes one softmax over generating each name of the lexicon and the logits of copying `names`."""
        lexicon = weights.lexicon_vectors
        generated = lexicon @ query if query.any() else np.zeros(len(lexicon), np.float32)
        top = max(generated.max(initial=-1e4), copies.max(initial=-1e4))
        normaliser = float(top + np.log(np.exp(generated - top).sum() + np.exp(copies - top).sum()))
        copied: dict[str, float] = {}
        for name, probability in zip(names, np.exp(copies - normaliser).tolist(), strict=True):
            copied[name] = copied.get(name, 0.0) + probability
        copied = dict(sorted(copied.items(), key=itemgetter(1), reverse=True))
        return TokenDistribution(
            weights, classes, query, normaliser, generated - normaliser, copied, state, retrieved
        )

    def summary(self) -> list[float]:
        """The probabilities that a name comes, that a literal does, and that a name is copied."""
        classes = np.exp(self.classes)
        return [classes[NAME_CLASS], classes[: len(PLACEHOLDERS)].sum(), sum(self.copied.values())]

    def top(self, typed: str, count: int) -> list[str]:
        fixed, generated, copied = (count * share // sum(_SHARES) for share in _SHARES)
        names = list(self.copied)
        if typed:
            initial = typed[0].lower()
            names = [name for name in names if name[0].lower() == initial]
        return [
            *_FIXED.best(self.classes[_FIXED_ORDER], typed, fixed),
            *self.weights.lexicon.best(self.generated, typed, generated),
            *names[:copied],
        ]

    def score(self, tokens: list[str]) -> Floats:
        return self.score_in_parts(tokens)[0]

    def score_in_parts(self, tokens: list[str]) -> tuple[Floats, Floats, Floats]:
        """Log-probabilities of each token; and, given that a name comes, of generating and of copying it."""
        classes = np.array([FIXED_INDEX.get(token, NAME_CLASS) for token in tokens])
        generated = self.score_generated(tokens)
        copied = np.log(np.array([self.copied.get(token, 0.0) for token in tokens], np.float32) + 1e-12)
        total = self.classes[classes] + (classes == NAME_CLASS) * np.logaddexp(generated, copied)
        return total, generated, copied

    def score_generated(self, names: list[str]) -> Floats:
        """The log-probability of generating each name, in the lexicon or not, given that a name comes."""
        index = self.weights.lexicon.index
        rows = np.array([index.get(name, -1) for name in names], np.int64)
        generated = np.zeros(len(names), np.float32)
        generated[rows >= 0] = self.generated[rows[rows >= 0]]
        if others := [name for name in names if name not in index]:
            generated[rows < 0] = self.weights.vectors(others) @ self.query - self.normaliser
        return np.minimum(generated, 0)
