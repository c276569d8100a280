"""The expert on the change in progress: what was just deleted here, and typed or deleted elsewhere."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.document_network import DocumentNetwork
from foretype_models.experts.expert import Expert
from foretype_models.tensors.arrays import Floats
from foretype_models.text.edit import ChangedLines, Edit
from foretype_models.text.pieces import pieces_of
from foretype_models.text.tokens import PLAIN_MARKS, is_name, is_word
from foretype_models.text.typed_tokens import TypedTokens
from foretype_models.text.word_list import NO_MATCH, match_score

_SOURCES = _HERE, _ADDED, _REMOVED = "deleted here", "typed elsewhere", "deleted elsewhere"
_OF_SOURCE = ("recency", "count", "follows the last token", "tokens matched", "recency of the match")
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


class _Evidence(dict[str, dict[int, float]]):
    """For each token, its features that are not zero, by column."""

    def add(self, feature: str, tokens: Iterable[str], value: float = 1) -> None:
        """The first value stays, which is that of the latest edit."""
        for token in tokens:
            self.setdefault(token, {}).setdefault(_COLUMN[feature], value)


class _EditIndex:
    """What the edits say wherever the cursor is in the text being typed."""

    def __init__(self, deleted: ChangedLines, finished: Sequence[Edit]) -> None:
        self.evidence = _Evidence()
        self.pieces: dict[str, dict[str, float]] = defaultdict(dict)
        self.followers: dict[str, list[tuple[str, tuple[str, ...], int, float]]] = defaultdict(list)
        self._add_source(_HERE, deleted, 1)
        self._add_pieces("pieces deleted here", deleted.changed, 1)
        for age, edit in enumerate(finished):
            old, new = edit.tokens
            self._add_source(_ADDED, new, _recency(age))
            self._add_source(_REMOVED, old, _recency(age))
            added, gone = {*new.changed} - {*old.changed}, {*old.changed} - {*new.changed}
            self._add_pieces("pieces typed elsewhere", added, _recency(age))
            self.evidence.add("new in its edit", added, _recency(age))
            self.evidence.add("gone in its edit", gone, _recency(age))
            if any(map(is_word, gone.intersection(deleted.changed))):
                self.evidence.add("replaced the same before", added, _recency(age))

    def _add_source(self, source: str, lines: ChangedLines, recency: float) -> None:
        self.evidence.add(f"{source}, recency", lines.changed, recency)
        column = _COLUMN[f"{source}, count"]
        for at, token in enumerate(lines.changed, lines.start):
            row = self.evidence[token]
            row[column] = 0.5 + 0.75 * row.get(column, 0)  # it grows ever more slowly
            if at:
                self.followers[lines.tokens[at - 1]].append((source, lines.tokens, at, recency))

    def _add_pieces(self, feature: str, tokens: Iterable[str], weight: float) -> None:
        for name in filter(is_name, tokens):
            for piece in pieces_of(name):
                self.pieces[feature].setdefault(piece, weight)


class RecentEdits(Expert):
    name = "recent edits"
    description = "What you have just deleted here, and typed or deleted elsewhere."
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

    def __init__(self, network: DocumentNetwork) -> None:
        super().__init__(network)
        self._index_of = lru_cache(1)(_EditIndex)

    def propose(self, context: CompletionContext) -> list[str]:
        typed, weights = context.typed, defaultdict[str, float](float)
        foreign = () if context.query.language.is_plain else PLAIN_MARKS  # from an edit in a plain file
        for evidence in context.cached(self._evidence):
            for word, row in evidence.items():
                if word not in foreign and (not typed or match_score(typed, word) > NO_MATCH):
                    weights[word] += sum(row.values())
        # What other edits hold may be from a comment or an ignored file.
        return [
            word
            for word in sorted(weights, key=lambda word: (-weights[word], word))[:_PROPOSALS]
            if not is_name(word) or word in context.cached(_retypable) or context.is_in_use(word)
        ]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), len(_FEATURES)), np.float32)
        for evidence in context.cached(self._evidence):
            for row, word in enumerate(candidates):
                for column, value in evidence.get(word, {}).items():
                    features[row, column] = value
        for feature, weights in self._index(context).pieces.items():
            features[:, _COLUMN[feature]] = [
                sum([weights.get(it, 0) for it in pieces]) / len(pieces)
                for pieces in map(pieces_of, candidates)
            ]
        return features

    def context_features(self, context: CompletionContext) -> list[float]:
        edits, rows = context.edits, context.cached(self._evidence)[1].values()
        typed, deleted = edits.typed + len(context.generated), len(edits.deleted.changed)
        matched = [_COLUMN[f"{source}, tokens matched"] for source in _SOURCES]
        return [
            math.log1p(len(edits.finished)) / 2,
            bool(edits.finished) and edits.finished[0].key == context.query.key,
            math.log1p(deleted) / 2,
            deleted == 1,
            edits.is_at_start and not context.generated,
            not typed,
            math.log1p(typed) / 2,
            *(max((row.get(column, 0) for row in rows), default=0) for column in matched),
        ]

    def _index(self, context: CompletionContext) -> _EditIndex:
        return self._index_of(context.edits.deleted, context.edits.finished)

    def _evidence(self, context: CompletionContext) -> tuple[_Evidence, _Evidence]:
        """The index's, and that which depends on the tokens just above the cursor."""
        index, edits, above, evidence = self._index(context), context.edits, context.above, _Evidence()
        count = edits.typed + len(context.generated)
        typed, deleted = tuple(above[max(len(above) - count, 0) :]), edits.deleted.changed
        left = [token for token in deleted if token not in typed]
        evidence.add("typed in this edit", typed)
        evidence.add("deleted and not typed again", left)
        evidence.add("first token deleted", deleted[: not typed])
        evidence.add("first word not typed again", [*filter(is_word, left)][:1])
        for age, edit in enumerate(edits.finished):
            if (added := edit.tokens[1].changed)[:count] == typed:
                evidence.add("came at this point of an edit", added[count : count + 1], _recency(age))
        matches = [
            (_matched(tokens, at, above), recency, source, tokens[at])
            for source, tokens, at, recency in index.followers.get(above[-1] if above else "", ())
        ]
        for length, recency, source, token in sorted(matches, reverse=True):
            for feature, value in zip(_OF_SOURCE[2:], (1, math.log1p(length) / 2, recency), strict=True):
                evidence.add(f"{source}, {feature}", [token], value)
        return index.evidence, evidence


def _retypable(context: CompletionContext) -> set[str]:
    """The deleted words that may come again here, though nothing else holds them."""
    deleted = context.edits.deleted.changed
    words = set(deleted if len(deleted) > 1 else ())  # one replaced word may be a typo
    if not words or context.query.language.is_plain or context.semantics.is_new_name:
        return words
    return words - {deleted[it.at] for it in TypedTokens(deleted).declarations if it}


def _recency(age: int) -> float:
    return 2 / (2 + age)


def _matched(tokens: Sequence[str], at: int, above: list[str]) -> int:
    """How many tokens before index `at` equal the last ones above the cursor."""
    length, most = 0, min(at, len(above), _LONGEST_MATCH)
    while length < most and tokens[at - 1 - length] == above[-1 - length]:
        length += 1
    return length
