"""Records the features at the tokens that a simulated user types, each with the token that came."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import numpy as np

from foretype_models.experts.context import CompletionContext, Query
from foretype_models.languages.java.context import rules_at
from foretype_models.languages.java.language import JAVA
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.ranking.features import CandidateFeatures
from foretype_models.ranking.ranker import MixerRanker
from foretype_models.text.tokens import is_name, is_word
from foretype_training.train.dynamic_copies import fine_tune
from foretype_training.train.mixer.holes import Hole, TokenPlace
from foretype_training.train.mixer.project_states import Stage

_WORDS_KEPT = 0.6
PUNCTUATION_WEIGHT = 4  # it is easy and plentiful, so less is kept and it counts for more
_IMPORTS_KEPT = 0.2
_LEARNS_DRAFT = 0.4
_PAUSES_IN_FILE, _PAUSES_IN_LINE = 0.7, 0.85  # only in a pause are chunks of the project retrieved


class Keystroke(NamedTuple):
    """A token that is about to be typed, and the request that the editor would make there."""

    place: TokenPlace
    hole: Hole
    query: Query


@dataclass(frozen=True)
class Example:
    features: CandidateFeatures
    token: str
    typed: int  # letters
    stage: Stage
    hole: Hole
    in_import: bool

    @property
    def answer(self) -> int:
        """The token's row, or -1 if it was no candidate."""
        return self.features.words.index(self.token) if self.token in self.features.words else -1

    @property
    def weight(self) -> float:
        return 1 if is_word(self.token) else PUNCTUATION_WEIGHT


def examples_of(
    predictor: Predictor, keystrokes: Iterable[Keystroke], stage: Stage, random: Random, pauses: bool
) -> Iterator[Example]:
    """A sample of one file's keystrokes, some also after the word's first letters."""
    session, line_end = predictor.open(), -1
    pauses &= random.random() < _PAUSES_IN_FILE
    assert isinstance(session.ranker, MixerRanker)
    if stage != "changed" and random.random() < _LEARNS_DRAFT:  # a changed file has been learned whole
        keystrokes = _after_learning_the_draft(predictor, keystrokes)
    for place, hole, query in keystrokes:
        token = place.token
        kept = _WORDS_KEPT / (1 if is_word(token) else PUNCTUATION_WEIGHT)
        if random.random() >= kept * (_IMPORTS_KEPT if place.in_import else 1):
            continue
        if place.line_end != line_end and random.random() < _PAUSES_IN_LINE and pauses:
            predictor.catch_up(session, query)
        line_end = place.line_end
        if not (context := session.locate(query)):
            continue
        wanted = [(token, 0)]
        if is_word(token) and random.random() < (0.5 if is_name(token) else 0.2):
            wanted.append((token, _letters_typed(token, random)))
        if word := _shortcut(context, place):
            wanted.append((word, _letters_typed(word, random)))
        for word, length in wanted:
            if features := session.ranker.features(replace(context, typed=word[:length])):
                features = replace(features, columns=features.columns.astype(np.float16))
                yield Example(features, word, length, stage, hole, place.in_import)


def _letters_typed(word: str, random: Random) -> int:
    return 1 if random.random() < 0.65 else random.randint(1, len(word))


def _shortcut(context: CompletionContext, place: TokenPlace) -> str | None:
    """A later word that the user may type here instead, such as `HIGH` for `Level.HIGH`, or an override."""
    starts, tokens = rules_at(context).shortcuts(place.token), (place.token, *place.following)
    if tokens[:2] == ("@", "Override"):
        tokens = tokens[2:]
    return next((word for word in tokens[1:] if starts.get(word) == tokens[0]), None)


def _after_learning_the_draft(predictor: Predictor, keystrokes: Iterable[Keystroke]) -> Iterator[Keystroke]:
    """The dynamic copy, if there is one, learns the statements that are finished at the first keystroke."""
    snapshot = None
    for place, hole, query in keystrokes:
        if snapshot is None and (snapshot := query.snapshot).dynamic:
            state = replace(LearnedState.blank(predictor.weights), copy=snapshot.dynamic)
            draft = {query.key: FileRecord.of(query.text[: query.offset], JAVA)}
            snapshot = snapshot.with_dynamic(fine_tune(predictor.weights, state, draft).copy)
        yield Keystroke(place, hole, replace(query, snapshot=snapshot))
