"""Candidates for the next token, and a row of numbers about each from every expert."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from foretype_models.experts import neural, resemblance, structure
from foretype_models.experts.experts import Experts
from foretype_models.experts.name_generation import generate_names, stem_of
from foretype_models.project import file_counts, project_counts
from foretype_models.project.followers import Followers
from foretype_models.ranking.candidates import may_offer, propose
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.lexer import START
from foretype_models.text.spacing import kind_of
from foretype_models.text.word_list import NO_MATCH, match_score

_WIDTHS = {
    "static": neural.COLUMNS,
    "dynamic": neural.COLUMNS,
    "file counts": file_counts.COLUMNS,
    "project counts": project_counts.COLUMNS,
    "structure": structure.COLUMNS,
    "resemblance": resemblance.COLUMNS,
}
_CONTEXT_WIDTHS = {
    "static": neural.CONTEXT_COLUMNS,
    "dynamic": neural.CONTEXT_COLUMNS + 2,
    "file counts": 3 * 6 + 2,
    "project counts": project_counts.TABLES * 6 + 1,
    "structure": structure.CONTEXT_COLUMNS,
    "typed": 4,
}
EXPERTS = tuple(_WIDTHS)
COLUMNS, CONTEXT_COLUMNS = sum(_WIDTHS.values()), sum(_CONTEXT_WIDTHS.values())
KINDS_BEFORE = 3


def _slices(widths: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(widths.values())
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}


COLUMNS_OF, CONTEXT_COLUMNS_OF = _slices(_WIDTHS), _slices(_CONTEXT_WIDTHS)


@dataclass(frozen=True, eq=False)
class CandidateFeatures:
    words: list[str]
    columns: Floats  # [words, COLUMNS]
    kinds: Integers  # [words]
    match_scores: Floats  # [words]: how well each fits what is typed
    proposers: Integers  # [words]: a bit for each of EXPERTS that proposed it
    context: Floats  # [CONTEXT_COLUMNS]
    kinds_before: Integers  # [KINDS_BEFORE]
    static: Floats  # [words] log-probabilities
    dynamic: Floats


class FeatureExtractor:
    """The evidence on one next token. What holds whatever is typed of it is worked out only once."""

    def __init__(self, experts: Experts) -> None:
        self.experts, above = experts, experts.above
        self._generated_names = generate_names(experts.semantics, above, experts.key)
        self._nearby = resemblance.NearbyNames(above, experts.semantics, stem_of(experts.key))
        self._context = _describe_context(experts)
        before = ([START] * KINDS_BEFORE + above[-KINDS_BEFORE:])[-KINDS_BEFORE:]
        self._kinds_before = np.array([kind_of(token) for token in before])
        self._row_of: dict[str, int] = {}
        self._columns: Floats = np.zeros((0, COLUMNS), np.float32)
        self._likelihoods: Floats = np.zeros((0, 2), np.float32)  # static and dynamic
        self._kinds: Integers = np.zeros(0, np.int64)
        self._latest: tuple[str, CandidateFeatures | None] | None = None

    def evidence(self, typed: str) -> CandidateFeatures | None:
        """None if no candidate fits what is typed."""
        if not self._latest or self._latest[0] != typed:
            self._latest = typed, self._gather(typed)
        return self._latest[1]

    def _gather(self, typed: str) -> CandidateFeatures | None:
        experts, proposers = self.experts, dict[str, int]()
        for expert, proposed in propose(experts, self._generated_names, typed).items():
            bit = 1 << EXPERTS.index(expert)
            for word in proposed:
                proposers[word] = proposers.get(word, 0) | bit
        match_scores = {word: match_score(typed, word) if typed else 0.0 for word in sorted(proposers)}
        words = [
            word
            for word, fit in match_scores.items()
            if fit > NO_MATCH and may_offer(word, experts.above, experts.semantics)
        ]
        if not words:
            return None
        if new := [word for word in words if word not in self._row_of]:
            self._describe(new)
        rows = np.array([self._row_of[word] for word in words])
        columns, (static, dynamic) = self._columns[rows], self._likelihoods[rows].T
        neural.compare(static, columns[:, COLUMNS_OF["static"]])
        if experts.dynamic:
            neural.compare(dynamic, columns[:, COLUMNS_OF["dynamic"]])
        context = self._context.copy()
        context[CONTEXT_COLUMNS_OF["typed"]] = [
            len(typed) > 0,
            len(typed) > 1,
            math.log1p(len(typed)),
            typed[:1].isupper(),
        ]
        return CandidateFeatures(
            words,
            columns,
            self._kinds[rows],
            np.array([match_scores[word] for word in words], np.float32),
            np.array([proposers[word] for word in words]),
            context,
            self._kinds_before,
            static,
            dynamic,
        )

    def _describe(self, words: list[str]) -> None:
        experts, columns = self.experts, np.zeros((len(words), COLUMNS), np.float32)
        static = dynamic = neural.describe_likelihood(experts.static, words, columns[:, COLUMNS_OF["static"]])
        if experts.dynamic:
            dynamic = neural.describe_likelihood(experts.dynamic, words, columns[:, COLUMNS_OF["dynamic"]])
        columns[:, COLUMNS_OF["file counts"]] = experts.file.describe(words)
        if experts.project:
            columns[:, COLUMNS_OF["project counts"]] = experts.project.describe(words)
        columns[:, COLUMNS_OF["structure"]] = structure.describe_declared(
            words, experts.semantics, experts.types, self._generated_names
        )
        columns[:, COLUMNS_OF["resemblance"]] = self._nearby.describe(words)
        self._row_of.update((word, row) for row, word in enumerate(words, len(self._row_of)))
        self._columns = np.concatenate([self._columns, columns])
        self._likelihoods = np.concatenate([self._likelihoods, np.array([static, dynamic]).T])
        self._kinds = np.concatenate([self._kinds, [kind_of(word) for word in words]])


def _describe_context(experts: Experts) -> Floats:
    context = np.zeros(CONTEXT_COLUMNS, np.float32)
    context[CONTEXT_COLUMNS_OF["static"]] = neural.describe_distribution(experts.static)
    if experts.dynamic:
        gain = math.tanh(5 * experts.dynamic_gain)
        context[CONTEXT_COLUMNS_OF["dynamic"]] = [*neural.describe_distribution(experts.dynamic), 1, gain]
    lengths = [len(experts.above), experts.file.tokens_below]
    context[CONTEXT_COLUMNS_OF["file counts"]] = _describe_sizes(lengths, experts.file.tables)
    if matches := experts.project:
        files = min(len(matches.view.counts.keys), 500)
        context[CONTEXT_COLUMNS_OF["project counts"]] = _describe_sizes([files], matches.tables)
    context[CONTEXT_COLUMNS_OF["structure"]] = structure.describe_semantics(experts.semantics, experts.above)
    return context


def _describe_sizes(sizes: list[int], tables: list[Followers]) -> Floats:
    described: Floats = np.log1p(np.concatenate([sizes, *(table.totals.ravel() for table in tables)])) / 5
    return described
