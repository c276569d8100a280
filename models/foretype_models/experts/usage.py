"""The expert on how words are used: what comes after this receiver's type, in this call, after that member.

It needs no declarations, so it also knows the members of a type whose library is not on the disk.
"""

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.document_network import DocumentNetwork
from foretype_models.experts.expert import Expert
from foretype_models.project.record import FileRecord
from foretype_models.project.usage_counts import SHARED, TARGET_OF, TEMPLATES, entries_of, keys_and_targets
from foretype_models.project.usage_scanner import hashed
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.word_list import highest, word_hash

_TABLES = (*(f"file {it}" for it in TEMPLATES), *(f"project {it}" for it in list(TEMPLATES)[:SHARED]))
_TARGET_OF_TABLE = np.concatenate([TARGET_OF, TARGET_OF[:SHARED]])
_PROPOSES = np.array(["category" not in name and "this" not in name for name in _TABLES])
_PROPOSALS, _POOL_WHEN_TYPED = 12, 100
_NEAR = 200  # words from the cursor at which a use in the file counts half
_NO_ENTRIES = np.zeros(0, np.int64)
_NO_TARGET = 1 << 40


class Usage(Expert):
    name = "usage"
    description = "What is used on this receiver's type, in this argument, or after that member."
    feature_names = tuple(f"{measure} {table}" for measure in ("count", "share") for table in _TABLES)
    context_feature_names = tuple(f"total {table}" for table in _TABLES)

    def __init__(self, network: DocumentNetwork) -> None:
        super().__init__(network)
        self._saved_version: tuple[FileRecord | None, Integers] = None, _NO_ENTRIES

    def propose(self, context: CompletionContext) -> list[str]:
        if not context.typed:
            return self._likeliest(context, _PROPOSALS)
        initial = context.typed[0].lower()
        return [word for word in context.cached(self._pool) if word[0].lower() == initial][:_PROPOSALS]

    def _pool(self, context: CompletionContext) -> list[str]:
        return self._likeliest(context, _POOL_WHEN_TYPED)

    def _likeliest(self, context: CompletionContext, count: int) -> list[str]:
        targets, counts, totals = context.cached(self._counts)
        scores = counts @ (_PROPOSES / (totals + 1))
        best = highest(scores, count)
        best = best[np.argsort(-scores[best], kind="stable")]
        in_file, in_project = context.numbering.by_hash, context.query.snapshot.counts.by_hash
        words = (in_file.get(it) or in_project.get(it) for it in targets[best[scores[best] > 0]].tolist())
        return list(filter(None, words))

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        targets, counts, totals = context.cached(self._counts)
        uses = context.file_uses
        categories = [uses.scanner.category(word, uses.variables.get(word)) for word in candidates]
        wanted = np.fromiter(map(word_hash, candidates + categories), np.int64).reshape(2, -1)
        rows = targets.searchsorted(wanted)
        rows[targets[rows] != wanted] = -1
        own = np.where(_TARGET_OF_TABLE, counts[rows[1]], counts[rows[0]])
        return np.concatenate([np.log1p(own) / 2, np.sqrt(own / (totals + 0.5))], 1)

    def context_features(self, context: CompletionContext) -> Floats:
        return np.log1p(context.cached(self._counts)[2]) / 4

    def _counts(self, context: CompletionContext) -> tuple[Integers, Floats, Floats]:
        """The targets under this place's keys, their [targets, tables] counts, and each table's total.

        The targets are sorted, and end with one that no word has.
        """
        if context.follows_value:
            return np.array([_NO_TARGET]), np.zeros((1, len(_TABLES))), np.zeros(len(_TABLES))
        uses, project = context.file_uses, context.query.snapshot.usage
        use = uses.scanner.use_of("_")
        use = use._replace(receiver_type=context.semantics.receiver_type or use.receiver_type)
        [keys], _ = keys_and_targets(hashed([use]))

        places, templates = np.divmod(np.flatnonzero(uses.keys == keys), len(TEMPLATES))
        shared, shared_templates, other_files = project.under(keys[:SHARED], self._own_entries(context))
        found = np.concatenate([uses.targets[places, TARGET_OF[templates]], shared, [_NO_TARGET]])
        tables = np.concatenate([templates, len(TEMPLATES) + shared_templates, [0]])
        weights = np.concatenate([_NEAR / (_NEAR + np.abs(places - uses.above)), other_files, [0]])

        targets, numbers = np.unique(found, return_inverse=True)
        counts = np.bincount(numbers * len(_TABLES) + tables, weights, len(targets) * len(_TABLES))
        by_table = np.asarray(counts, np.float64).reshape(-1, len(_TABLES))
        return targets, by_table, np.ones(len(targets)) @ by_table

    def _own_entries(self, context: CompletionContext) -> Integers:
        """What this file's saved version adds to the project's counts, as the buffer replaces it."""
        record = context.query.snapshot.records.get(context.query.key)
        if record is not self._saved_version[0]:
            self._saved_version = record, entries_of(record) if record else _NO_ENTRIES
        return self._saved_version[1]
