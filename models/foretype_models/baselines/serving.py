"""Completion from one of the papers' models.

The model is served alone: it knows nothing of the project, of types or of imports, and does not learn.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foretype_models.baselines.language_model import END, UNKNOWN_ID, State
from foretype_models.baselines.storage import is_papers_model, load_language_model
from foretype_models.completion.ghost.ahead import Ahead
from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.completion.ghost.line import Ghost, ghost_of
from foretype_models.completion.items import Completion, Suggestion
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.networks.pointer.inference import anchor_of
from foretype_models.predictor import GHOST_THRESHOLD, Predictor
from foretype_models.ranking.session import DocumentSession
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import NUMBER, PLACEHOLDERS, is_name, is_word, lex
from foretype_models.text.spacing import NEW_LINE, gap_between
from foretype_models.text.word_list import EXACT, HUMPS, WordList, match_score

_MOST_TOKENS = 20
_KEPT_STRIDE = 64  # tokens between the places whose state is kept for the next keystroke


def load_predictor(checkpoint: Path) -> Predictor:
    """For a file of any kind of model."""
    return PapersPredictor(checkpoint) if is_papers_model(checkpoint) else Predictor(checkpoint)


class PapersPredictor(Predictor):
    uses_the_project = False

    def __init__(self, checkpoint: Path) -> None:
        super().__init__()  # its contexts find the word under the cursor, and the spacing
        self.model = load_language_model(checkpoint)
        # A corpus of ready-made tokens can hold anything, and only Java's tokens may be typed.
        self._typable = {w for w in self.model.vocabulary.words if w not in PLACEHOLDERS and lex(w) == [w]}
        self._words = WordList(filter(is_word, self._typable))
        self._ids = self.model.vocabulary.ids(self._words.words)
        self._kept: tuple[list[str], State] = [], self.model.start()

    def prepare(self, session: DocumentSession, query: Query) -> Iterator[None]:
        return iter(())

    def complete(self, session: DocumentSession, query: Query, count: int) -> Completion:
        context = session.locate(query)
        if context is None:
            return Completion(query.offset, query.offset, [])
        row = self.model.distribution(self._state_at(session, context))
        chances = self._given(context.typed, row)
        scores = np.log(chances + 1e-300)
        words = self._words.best(scores, context.typed, len(scores) if context.typed else count)
        chance_of = {word: float(chances[self._words.index[word]]) for word in words}
        words.sort(key=lambda word: (match_score(context.typed, word) <= HUMPS, -chance_of[word]))
        listed = [Suggestion(w, chance_of[w], "name" if is_name(w) else "keyword") for w in words[:count]]
        return Completion(context.cursor.start, context.cursor.end, listed)

    def continue_line(
        self, session: DocumentSession, query: Query, threshold: float = GHOST_THRESHOLD, selected: str = ""
    ) -> Ghost | None:
        """`selected` is the text of the item selected in an open list. The ghost text starts with it."""
        context = session.locate(query)
        if context is None or (ahead := Ahead.of(context)) is None:
            return None
        steps = self._decode(session, context, threshold, lex(selected))
        return ghost_of(steps, ahead, session, context, threshold, selected)

    def _decode(
        self, session: DocumentSession, context: CompletionContext, threshold: float, given: list[str]
    ) -> list[DecodedToken]:
        layout, state = context.layout, self._state_at(session, context)
        steps: list[DecodedToken] = []
        confidence = 1.0
        while len(steps) < _MOST_TOKENS:
            if len(steps) < len(given):
                token = given[len(steps)]
            else:
                token, chance = self._likeliest(
                    "" if steps else context.typed, self.model.distribution(state)
                )
                confidence *= chance
                if token not in self._typable or confidence < threshold:
                    break
            steps.append(
                DecodedToken(token, layout.between(steps[-1].token, token) if steps else "", confidence)
            )
            state = self.model.read(state, [self._as_trained(token)])
            if token in (";", "{", "}") and not self.model.preprocessing.predicts_ends:
                break  # this model has never seen a line end
        return steps

    def _likeliest(self, typed: str, row: Floats) -> tuple[str, float]:
        if not typed:
            return self.model.vocabulary.words[int(row.argmax())], float(row.max())
        numbers, match_scores = self._words.matching(typed)
        numbers = numbers[match_scores == EXACT]
        if not len(numbers):
            return END, 0.0
        chances = self._given(typed, row)[numbers]
        return self._words.words[numbers[chances.argmax()]], float(chances.max())

    def _given(self, typed: str, row: Floats) -> Floats:
        """The chance of each listed word. What is typed rules words out, but could begin an unknown one."""
        chances = row[self._ids].astype(np.float64)
        if not typed:
            return chances
        numbers, match_scores = self._words.matching(typed)
        likelihoods = np.zeros(len(chances))
        likelihoods[numbers] = np.exp(match_scores)
        joint: Floats = chances * likelihoods
        return joint / float(joint.sum() + row[UNKNOWN_ID] + 1e-300)

    def _state_at(self, session: DocumentSession, context: CompletionContext) -> State:
        buffer, above, preprocessing = session.buffer, context.cursor.above, self.model.preprocessing
        first = (
            max(above - preprocessing.length + 1, 0)
            if preprocessing.sentence == "fixed"
            else anchor_of(above)
        )
        next_starts = [*buffer.starts[first:above].tolist(), context.cursor.start][1:]
        stream = []
        for token, end, start in zip(
            buffer.tokens[first:above], buffer.ends[first:above].tolist(), next_starts, strict=True
        ):
            stream.append(self._as_trained(token))
            if preprocessing.predicts_ends and gap_between(buffer.text, end, start) == NEW_LINE:
                stream.append(END)
        read, state = self._kept
        if stream[: len(read)] != read:
            read, state = [], self.model.start()
        settled = len(stream) - len(stream) % _KEPT_STRIDE
        for start in range(len(read), settled, _KEPT_STRIDE):
            state = self.model.read(state, stream[start : start + _KEPT_STRIDE])
        self._kept = stream[:settled], state
        return self.model.read(state, stream[settled:])

    def _as_trained(self, token: str) -> str:
        return NUMBER if token in ("0", "1") and token not in self.model.vocabulary.index else token
