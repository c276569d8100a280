"""Counts n-grams over a project. They depend on its present files alone, so a deletion leaves no trace."""

from collections.abc import Mapping
from copy import copy
from itertools import count, repeat

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.project import roles
from foretype_models.project.id_stream import IdStream, Renumbering
from foretype_models.project.ngram_index import MOST_WORDS, NgramIndex
from foretype_models.project.record import FileRecord
from foretype_models.tensors.arrays import Floats, Integers, with_rows_replaced
from foretype_models.text.spacing import KINDS, count_gaps, kind_of
from foretype_models.text.tokens import NAME_CLASS
from foretype_models.text.word_list import WordList, word_hash

_MOST_SPLICED = 0.2  # of the tokens. Sorting all anew is faster than finding the places of more


class ProjectCounts:
    """Immutable. A word's id is its place in `words` plus one, and a file's number its place in `keys`."""

    def __init__(self) -> None:
        self.records: dict[str, FileRecord] = {}
        self.keys: list[str] = []
        self.file_of: dict[str, int] = {}
        self.words = WordList(())
        # A new word shifts the later ids. Serial numbers stay, and an array is quicker to renew than a dict.
        self._serials: dict[str, int] = {}
        self._id_of_serial: Integers = np.array([-1])
        self.kinds: Integers = np.zeros(1, np.int16)
        self._hashes: Integers = np.zeros(0, np.int64)
        self.by_hash: dict[int, str] = {}
        self.vocabularies = IdStream()  # the ids of each record's `words`
        self.all_tokens, self.names_only = NgramIndex(), NgramIndex()
        self.roles: Floats = np.zeros((1, roles.ROLES), np.float32)
        self.gap_counts = np.zeros((KINDS, KINDS, 3), np.float32)
        self.users: Integers = np.zeros(0, np.int32)  # each word's files, word after word
        self._weigh()

    @property
    def stream(self) -> Integers:
        """The ids of all tokens, with a 0 before and after each file."""
        return self.all_tokens.stream.ids

    @property
    def starts(self) -> Integers:
        return self.all_tokens.stream.starts

    def ids(self, words: list[str]) -> Integers:
        """-1 for a word that the project lacks."""
        return self._id_of_serial.take(np.fromiter(map(self._serials.get, words, repeat(0)), np.intp))

    def updated(self, changes: Mapping[str, FileRecord | None]) -> "ProjectCounts":
        """Counts only the files that changed, and gives what counting all would. None forgets a file."""
        removed = {key: self.records[key] for key in changes if key in self.records}
        added = {key: record for key in sorted(changes) if (record := changes[key]) and record.words}
        if not (removed or added):
            return self
        records = {key: it for key, it in self.records.items() if key not in removed} | added
        if self.records and sum(len(it.numbers) for it in added.values()) > _MOST_SPLICED * len(self.stream):
            return ProjectCounts().updated(records)

        counts = copy(self)
        counts.records, counts.keys = records, sorted(records)
        counts.file_of = dict(zip(counts.keys, range(len(records)), strict=True))
        counts.roles, counts.gap_counts = self.roles.copy(), self.gap_counts.copy()
        users = self.files_using.copy()
        for key, record in removed.items():
            counts._count(record, words := self.vocabularies.of_file(self.file_of[key]), -1)
            users[words] -= 1
        change = Renumbering(
            counts._replace_words(users, set[str]().union(*(it.words for it in added.values()))),
            np.array([-1 if key in removed else counts.file_of[key] for key in self.keys], np.int64),
            np.array([counts.file_of[key] for key in added], np.int64),
        )
        counts._add(change, list(added.values()))
        return counts

    def _replace_words(self, users: Integers, incoming: set[str]) -> Integers:
        """Drops the words that have no `users` and are not `incoming`, adds the new, and maps the old ids."""
        is_kept, ids = users > 0, self.ids(list(incoming))
        is_kept[0] = is_kept[ids[ids > 0]] = True
        new = [word for word in incoming if word not in self._serials]
        if is_kept.all() and not new:
            return np.arange(len(is_kept), dtype=np.int32)
        if is_kept.sum() + len(new) > MOST_WORDS:
            raise ForetypeError(f"a project can have at most {MOST_WORDS:,} distinct names")
        self._serials = self._serials.copy()
        dropped = np.flatnonzero(~is_kept)
        for number in dropped.tolist():
            del self._serials[self.words.words[number - 1]]
        self.words, new, places = self.words.updated(is_kept[1:], new)
        self.kinds = with_rows_replaced(self.kinds, dropped, places + 1, [kind_of(it) for it in new])
        self.roles = with_rows_replaced(self.roles, dropped, places + 1, 0)
        self._replace_hashes(dropped - 1, places, np.array([*map(word_hash.__wrapped__, new)], np.int64))
        among_kept = is_kept.cumsum() - 1
        new_ids = np.asarray(among_kept + places.searchsorted(among_kept), np.int32)
        self._serials.update(zip(new, count(len(self._id_of_serial))))
        of_new = places + np.arange(1, len(new) + 1)
        self._id_of_serial = np.concatenate([[-1], new_ids[self._id_of_serial[1:]], of_new])
        return new_ids

    def _replace_hashes(self, dropped: Integers, places: Integers, new: Integers) -> None:
        """Of two words with one hash the later in `words` has it, whichever came first."""
        gone, self.by_hash = self._hashes[dropped], self.by_hash.copy()
        self._hashes = with_rows_replaced(self._hashes, dropped, places, new)
        for hashed in gone.tolist():
            self.by_hash.pop(hashed, None)
        rows = np.flatnonzero(np.isin(self._hashes, np.concatenate([gone, new])))
        words = (self.words.words[it] for it in rows.tolist())
        self.by_hash.update(zip(self._hashes[rows].tolist(), words, strict=True))

    def _add(self, change: Renumbering, records: list[FileRecord]) -> None:
        vocabularies = [self.ids(list(it.words)).astype(np.int32) for it in records]
        tokens = []
        for record, words in zip(records, vocabularies, strict=True):
            self._count(record, words, 1)
            tokens.append(np.append(words[record.numbers], np.int32(0)))
        self.vocabularies = self.vocabularies.updated(change, vocabularies)
        self.all_tokens = self.all_tokens.updated(change, tokens)
        names = [it[(self.kinds[it] >= NAME_CLASS) | (it == 0)] for it in tokens]
        self.names_only = self.names_only.updated(change, names)
        self._replace_users(change, vocabularies)
        self._weigh()

    def _replace_users(self, change: Renumbering, vocabularies: list[Integers]) -> None:
        files = change.new_files.take(self.users)
        pairs = (change.new_ids.astype(np.int64) << 32).repeat(self.files_using) | files
        new = [it.astype(np.int64) << 32 | file for it, file in zip(vocabularies, change.added, strict=True)]
        pairs = np.concatenate([pairs[files >= 0], np.sort(np.concatenate([pairs[:0], *new]))])
        pairs.sort(kind="stable")  # which merges two sorted runs in one pass
        self.users = pairs.astype(np.int32)

    def _count(self, record: FileRecord, words: Integers, sign: int) -> None:
        kinds = self.kinds[words]
        self.roles[words] += sign * roles_in(record, kinds)
        self.gap_counts += sign * count_gaps(np.append(0, kinds[record.numbers]), np.append(0, record.gaps))

    def _weigh(self) -> None:
        """Weighs each word by its rarity and each file by its words, for comparing files."""
        used, files = self.vocabularies.ids.astype(np.intp), len(self.keys)
        self.files_using = np.bincount(used[1:], minlength=len(self.kinds))
        self.first_user = np.cumsum(self.files_using) - self.files_using
        self.rarity = np.log((files + 1) / np.maximum(self.files_using, 1)) * (self.kinds >= NAME_CLASS)
        self.norms = np.sqrt(np.add.reduceat((self.rarity**2).take(used), self.vocabularies.starts[:-1])) + 1


def roles_in(record: FileRecord, kinds: Integers) -> Floats:
    """[the record's words, ROLES], given the kinds of those words."""
    around = np.concatenate([[0], kinds[record.numbers], [0]])
    return roles.count_roles(record.numbers, around[:-2], around[2:], len(kinds))
