"""Counts n-grams and uses of words in the open file, above the cursor and below it."""

from functools import cached_property

import numpy as np

from foretype_models.project import followers, roles
from foretype_models.project.followers import match_depths, tally
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.spacing import kind_of
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.tokens import FIXED_INDEX, FIXED_TOKENS, NAME_CLASS
from foretype_models.text.word_list import NO_MATCH, highest, match_score, word_hash

REACH = 4000  # tokens counted on each side of the cursor
TABLES = ("tokens", "near tokens", "names")
FEATURE_NAMES = (
    *followers.feature_names(TABLES),
    *roles.FEATURE_NAMES,
    *(f"uses {where}" for where in ("above", "just above", "just below")),
    *(f"{it} {side}" for it in ("log nearness", "nearness", "used") for side in ("above", "below")),
)
_NEAR = 150  # tokens at which a match counts half in the table that favours close ones
_CURSOR = 0  # the start marker's id stands in for the token being predicted


class Numbering:
    """Ids for the words of one file, kept between keystrokes because looking them all up is slow."""

    def __init__(self) -> None:
        self.words = list(FIXED_TOKENS)
        self.index = dict(FIXED_INDEX)
        self.kinds: Integers = np.arange(NAME_CLASS)
        self.by_initial: dict[str, list[int]] = {}
        self.by_hash: dict[int, str] = {}
        self._index_from(0)
        self._latest: dict[str, tuple[list[str], Integers]] = {}

    def ids(self, side: str, tokens: list[str]) -> Integers:
        earlier, earlier_ids = self._latest.get(side, ([], np.zeros(0, np.int64)))
        if tokens is earlier:
            return earlier_ids
        kept = shared_prefix(earlier, tokens)
        if new := [token for token in dict.fromkeys(tokens[kept:]) if token not in self.index]:
            self.index.update((word, number) for number, word in enumerate(new, len(self.words)))
            self.words += new
            self._index_from(len(self.words) - len(new))
            self.kinds = np.append(self.kinds, [kind_of(word) for word in new])
        tail = np.fromiter(map(self.index.__getitem__, tokens[kept:]), np.int64, len(tokens) - kept)
        self._latest[side] = tokens, np.concatenate([earlier_ids[:kept], tail])
        return self._latest[side][1]

    def _index_from(self, first: int) -> None:
        for number, word in enumerate(self.words[first:], first):
            self.by_initial.setdefault(word[0].lower(), []).append(number)
            self.by_hash[word_hash(word)] = word


class FileCounts:
    def __init__(self, numbering: Numbering, above: list[str], below: list[str]) -> None:
        above_ids, below_ids = numbering.ids("above", above), numbering.ids("below", below)
        # The numbering goes on growing, so only the words that it has by now count here.
        self._index, self._words = numbering.index, numbering.words[:]
        self._by_initial = numbering.by_initial
        self.stream = stream = np.concatenate([[-1], above_ids, [_CURSOR], below_ids])
        self.kinds = numbering.kinds[stream]  # of each token in the stream
        self.kinds[0] = 0
        self.at = at = len(above) + 1

        positions, depths = _matches(stream, at)
        distance = np.abs(positions - at)
        weightings: list[Floats] = [np.ones(len(positions)), _NEAR / (_NEAR + distance)]
        all_tokens = tally(stream[positions], depths, weightings)
        named = np.flatnonzero((self.kinds >= NAME_CLASS) | (stream <= _CURSOR))
        names = stream[named]
        positions, depths = _matches(names, int(named.searchsorted(at)))
        self.tables = [all_tokens, tally(names[positions], depths, [np.ones(len(positions))])]

        # Tokens back to each word's last use and on to its next. The extra row is for words not here.
        self._back, self._ahead = np.full((2, len(numbering.words) + 1), np.inf)
        np.minimum.at(self._back, above_ids, np.arange(len(above), 0, -1.0))
        np.minimum.at(self._ahead, below_ids, np.arange(1.0, len(below) + 1))
        self._nearness = -np.log(np.minimum(self._back, self._ahead + 0.5))

    def has(self, word: str) -> bool:
        number = min(self._index.get(word, -1), len(self._words))
        return bool(min(self._back[number], self._ahead[number]) < np.inf)

    def propose(self, typed: str) -> list[str]:
        """Words that followed this context, and the nearest names. Ties go to the nearer word."""
        words, nearness = self._words, self._nearness
        if typed:
            pool = [number for number in self._by_initial.get(typed[0].lower(), ()) if number < len(words)]
            fit = np.full(len(nearness), NO_MATCH)
            fit[pool] = [match_score(typed, words[number]) for number in pool]
            nearness = nearness + fit
        chosen = [highest(nearness[NAME_CLASS:], 14) + NAME_CLASS]
        for table, count in zip(self.tables, (10, 4), strict=True):
            scores = np.log(table.smoothed[:-1, 0]) + 1e-3 * nearness[table.ids[:-1]]
            chosen.append(table.ids[highest(scores, count)])
        return [words[number] for number in np.concatenate(chosen).tolist()]

    def unqualified(self, typed: str) -> list[str]:
        """Names that fit `typed`, are used without a receiver and never follow a type, the nearest first."""
        kinds = self.kinds
        tokens, before = self.stream[1:], roles.PRECEDED[kinds[:-1]]
        is_use = (kinds[1:] == NAME_CLASS) & np.isin(before, roles.BEFORE_A_USE)
        ids = np.setdiff1d(tokens[is_use], tokens[before == roles.TYPE])
        ids = ids[np.argsort(np.minimum(self._back[ids], self._ahead[ids] + 0.5))]
        words = (self._words[number] for number in ids.tolist())
        return [word for word in words if not typed or match_score(typed, word) > NO_MATCH]

    def roles_of(self, words: list[str]) -> tuple[Integers, Floats]:
        ids = np.minimum([self._index.get(word, -1) for word in words], len(self._words))
        return ids, self._roles[ids]

    @cached_property
    def _roles(self) -> Floats:
        kinds = np.append(self.kinds, 0)
        counted = roles.count_roles(self.stream[1:], kinds[:-2], kinds[2:], len(self._back))
        counted[_CURSOR] = 0
        return counted

    @cached_property
    def _presence(self) -> Floats:
        """[3, all words]: uses above, just above and just below."""
        stream, at = self.stream, self.at
        spans = (stream[1:at], stream[max(at - 150, 1) : at], stream[at + 1 : at + 100])
        return np.array([np.bincount(span, minlength=len(self._back)) for span in spans])

    def describe(self, words: list[str]) -> Floats:
        """[words, FEATURE_NAMES]"""
        ids, used_as = self.roles_of(words)
        distances = np.array([self._back[ids], self._ahead[ids]])
        columns = [
            np.log1p(self._presence[:, ids]) / 3,
            np.maximum(1 - np.log(distances) / 10, 0),
            4 / (3 + distances),
            distances < np.inf,
        ]
        previous_kind = int(self.kinds[self.at - 1])
        tables = [table.describe(ids) for table in self.tables]
        used = roles.describe_roles(used_as, previous_kind)
        return np.concatenate([*tables, used, np.concatenate(columns).T], 1)


def _matches(stream: Integers, at: int) -> tuple[Integers, Integers]:
    """Positions other than the cursor's that follow the same token, and how far back each matches."""
    positions = np.flatnonzero(stream[:-1] == stream[at - 1]) + 1 if at > 1 else np.zeros(0, np.int64)
    positions = positions[positions != at]
    return positions, match_depths(stream, positions, stream[1:at], 1)
