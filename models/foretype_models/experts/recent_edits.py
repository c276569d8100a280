"""The expert on the change in progress: what was just deleted here, and typed or deleted elsewhere."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.tensors.arrays import Floats
from foretype_models.text.edit import ChangedLines
from foretype_models.text.lexer import is_name, is_word
from foretype_models.text.pieces import pieces_of
from foretype_models.text.word_list import NO_MATCH, match_score

_OF_SOURCE = ("recency", "count", "follows the last token", "tokens matched", "recency of the match")
_SOURCES = _HERE, _ADDED, _REMOVED = "deleted here", "typed elsewhere", "deleted elsewhere"
_FEATURES = (
    *(f"{source}, {feature}" for source in _SOURCES for feature in _OF_SOURCE),
    "deleted and not typed again",
    "first token deleted",
    "first word not typed again",
    "typed in this edit",
    "new in its edit",
    "gone in its edit",
    "replaced the same before",
    "came at this point of an edit",
    "pieces deleted here",
    "pieces typed elsewhere",
)
_COLUMN = {name: column for column, name in enumerate(_FEATURES)}
_LONGEST_MATCH, _PROPOSALS = 8, 14


class RecentEdits(Expert):
    name = "recent edits"
    description = "what you have just deleted here, and typed or deleted elsewhere"
    feature_names = _FEATURES
    context_feature_names = (
        "edits",
        "the latest is in this file",
        "tokens deleted",
        "one token deleted",
        "at the start of the deleted",
        "nothing typed",
        "tokens typed",
        *(f"{source}, longest match" for source in _SOURCES),
    )

    def propose(self, context: CompletionContext) -> list[str]:
        typed, evidence = context.typed, context.cached(_Evidence)
        # One replaced word may be a typo. What other edits hold may be from a comment or an ignored file.
        deleted = context.edits.deleted.changed
        words = [
            word
            for word in evidence.rows
            if (not typed or match_score(typed, word) > NO_MATCH)
            and (not is_name(word) or context.is_in_use(word) or (len(deleted) > 1 and word in deleted))
        ]
        return sorted(words, key=lambda word: -sum(evidence.rows[word]))[:_PROPOSALS]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        evidence, features = (
            context.cached(_Evidence),
            np.zeros((len(candidates), len(_FEATURES)), np.float32),
        )
        for row, word in enumerate(candidates):
            if word in evidence.rows:
                features[row] = evidence.rows[word]
        for name, pieces in evidence.pieces.items():
            features[:, _COLUMN[name]] = [_overlap(word, pieces) for word in candidates]
        return features

    def context_features(self, context: CompletionContext) -> list[float]:
        edits, rows = context.edits, context.cached(_Evidence).rows.values()
        typed, deleted = edits.typed + len(context.generated), len(edits.deleted.changed)
        return [
            math.log1p(len(edits.finished)) / 2,
            bool(edits.finished) and edits.finished[0].key == context.query.key,
            math.log1p(deleted) / 2,
            deleted == 1,
            edits.is_at_start and not context.generated,
            not typed,
            math.log1p(typed) / 2,
            *(max((row[_COLUMN[f"{it}, tokens matched"]] for row in rows), default=0) for it in _SOURCES),
        ]


class _Evidence:
    """The features of each token that the recent edits hold."""

    def __init__(self, context: CompletionContext) -> None:
        self.rows: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(_FEATURES))
        self.pieces: dict[str, dict[str, float]] = defaultdict(dict)
        self._above, edits = context.above, context.edits
        count = edits.typed + len(context.generated)
        typed, deleted = context.above[max(len(context.above) - count, 0) :], edits.deleted.changed
        self._add_source(_HERE, edits.deleted, 1)
        self._add_pieces("pieces deleted here", deleted, 1)
        left = [token for token in deleted if token not in typed]
        self._set("typed in this edit", typed)
        self._set("deleted and not typed again", left)
        self._set("first token deleted", deleted[: not typed])
        self._set("first word not typed again", [*filter(is_word, left)][:1])
        for age, edit in enumerate(edits.finished):
            (old, new), recency = edit.tokens, 2 / (2 + age)
            self._add_source(_ADDED, new, recency)
            self._add_source(_REMOVED, old, recency)
            added, gone = _only_in(new, old), _only_in(old, new)
            self._add_pieces("pieces typed elsewhere", added, recency)
            self._set("new in its edit", added, recency)
            self._set("gone in its edit", gone, recency)
            if any(is_word(token) and token in deleted for token in gone):
                self._set("replaced the same before", added, recency)
            if list(new.changed[:count]) == typed:
                self._set("came at this point of an edit", new.changed[count : count + 1], recency)

    def _add_source(self, source: str, lines: ChangedLines, recency: float) -> None:
        first = _COLUMN[f"{source}, recency"]
        for token, matched in _matches(lines, self._above):
            row = self.rows[token]
            row[first] = max(row[first], recency)
            row[first + 1] += (2 - row[first + 1]) / 4  # it grows ever more slowly
            if (length := math.log1p(matched) / 2) > row[first + 3]:
                row[first + 2 : first + 5] = 1, length, recency

    def _add_pieces(self, feature: str, tokens: Sequence[str], weight: float) -> None:
        for name in filter(is_name, tokens):
            for piece in pieces_of(name):
                self.pieces[feature].setdefault(piece, weight)

    def _set(self, feature: str, tokens: Sequence[str], value: float = 1) -> None:
        column = _COLUMN[feature]
        for token in tokens:
            row = self.rows[token]
            row[column] = max(row[column], value)


def _matches(lines: ChangedLines, above: list[str]) -> Iterator[tuple[str, int]]:
    """Each changed token, with how many of those before it equal the last ones above the cursor."""
    tokens = lines.tokens
    for at in range(lines.start, lines.end):
        matched, most = 0, min(at, len(above), _LONGEST_MATCH)
        while matched < most and tokens[at - 1 - matched] == above[-1 - matched]:
            matched += 1
        yield tokens[at], matched


def _only_in(lines: ChangedLines, other: ChangedLines) -> list[str]:
    held = set(other.changed)
    return [token for token in lines.changed if token not in held]


def _overlap(word: str, weights: dict[str, float]) -> float:
    pieces = pieces_of(word)
    return sum(weights.get(piece, 0) for piece in pieces) / len(pieces)
