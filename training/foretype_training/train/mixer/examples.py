"""Types files as people do, and records the features at each token with the token that came."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from foretype_models.experts.context import Query
from foretype_models.predictor import Predictor
from foretype_models.ranking.features import CandidateFeatures
from foretype_models.ranking.ranker import MixerRanker
from foretype_models.text.lexer import is_name, is_word
from foretype_training.train.mixer.holes import Hole, places_in, text_around
from foretype_training.train.mixer.project_states import ProjectState, Stage

_MOST_TOKENS = 4000  # of each file
_STRETCH = 320  # tokens that are typed in a row: fewer would not repay reading the file up to them
_WORDS_KEPT = 0.6
_PUNCTUATION_WEIGHT = 4  # it is easy and plentiful, so less is kept and it counts for more
_IMPORTS_KEPT = 0.2
_HOLES: dict[Hole, float] = {
    "file": 0.4,
    "method": 0.2,
    "line": 0.24,
    "line with closers": 0.1,
    "token": 0.06,
}
_WITHOUT_IMPORTS = 0.2  # people seldom type imports first
_PAUSES_IN_STRETCH, _PAUSES_IN_LINE = 0.7, 0.85  # only in a pause are chunks of the project retrieved
_IMPORT_LINE = re.compile(r"^import .*;", re.MULTILINE)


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
        return 1 if is_word(self.token) else _PUNCTUATION_WEIGHT


def examples_in(
    predictor: Predictor,
    texts: dict[str, str],
    state: ProjectState,
    count: float,
    random: Random,
    pauses: bool,
) -> list[Example]:
    """About `count` examples, from random stretches of the files that the project has not seen."""
    # Comments make the number of tokens a guess, so a stretch may lie past the end of its file.
    stretches = [
        (key, first)
        for key in state.unseen
        for first in range(0, min(len(texts[key]) // 4, _MOST_TOKENS), _STRETCH)
    ]
    examples: list[Example] = []
    random.shuffle(stretches)
    for key, first in stretches:
        for example in _type(predictor, key, texts[key], first, state, Random(random.random()), pauses):
            examples.append(example)
            if len(examples) >= count:
                return examples
    return examples


def _type(
    predictor: Predictor, key: str, text: str, first: int, state: ProjectState, random: Random, pauses: bool
) -> Iterator[Example]:
    if random.random() < _WITHOUT_IMPORTS:
        text = _IMPORT_LINE.sub("", text)
    [hole] = random.choices(list(_HOLES), list(_HOLES.values()))
    session, line_end = predictor.open(), -1
    pauses &= random.random() < _PAUSES_IN_STRETCH
    assert isinstance(session.ranker, MixerRanker)
    for place in places_in(text)[first : first + _STRETCH]:
        token = place.token
        kept = _WORDS_KEPT / (1 if is_word(token) else _PUNCTUATION_WEIGHT)
        if random.random() >= kept * (_IMPORTS_KEPT if place.in_import else 1):
            continue
        query = Query(*text_around(text, place, hole), key, state.snapshot)
        if place.line_end != line_end and random.random() < _PAUSES_IN_LINE and pauses:
            predictor.catch_up(session, query)
        line_end = place.line_end
        if not (context := session.locate(query)):
            continue
        lengths = [0]
        if is_word(token) and random.random() < (0.5 if is_name(token) else 0.2):
            lengths.append(1 if random.random() < 0.65 else random.randint(1, len(token)))
        for length in lengths:
            if features := session.ranker.features(replace(context, typed=token[:length])):
                features = replace(features, columns=features.columns.astype(np.float16))
                yield Example(features, token, length, state.stage, hole, place.in_import)
