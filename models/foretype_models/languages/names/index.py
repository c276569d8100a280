"""All the names that a project declares, by their kinds, and its classes by the words that may mean them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from foretype_models.languages.names.table import CLASS, FIELD, IN_PATH, KEY, KIND_OF_KEYS, SUPERCLASS
from foretype_models.project.indexer import DeclaredName
from foretype_models.project.project_counts import ProjectCounts
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.name_forms import plural

_SEGMENT = re.compile(r"[^/.$]+")


class Owner(NamedTuple):
    """A class that has fields."""

    key: str  # of its file
    name: str


class NameIndex:
    def __init__(self, records: Mapping[str, FileRecord]) -> None:
        self.files: dict[str, dict[str, str]] = defaultdict(dict)  # by kind and name: the first to declare it
        self.fields: dict[Owner, list[str]] = defaultdict(list)
        self._superclass: dict[Owner, str] = {}
        self._owners: dict[str, list[Owner]] = defaultdict(list)
        for key in sorted(records):
            for kind, name, owner in _names_in(key, records[key]):
                if kind == FIELD:
                    self.fields[Owner(key, owner)].append(name)
                elif kind == SUPERCLASS:
                    self._superclass[Owner(key, owner)] = name
                self.files[kind].setdefault(name, key)
        for each in dict.fromkeys([*self.fields, *self._superclass]):
            for word in (each.name, plural(each.name)):
                self._owners[word.lower()].append(each)

    @staticmethod
    def of(snapshot: ProjectSnapshot, kind: str) -> "NameIndex":
        """The one that has a kind. It is made when first asked for, and holds until such a file changes."""
        counts = snapshot.counts if kind in (CLASS, FIELD) else snapshot.plain
        if counts not in _indexes:
            _indexes[counts] = NameIndex(counts.records)
        return _indexes[counts]

    def owners_named(self, words: Iterable[str], key: str) -> set[Owner]:
        """The classes that words of a file may mean, as `pet_types` does PetType, with their superclasses."""
        found: set[Owner] = set()
        pending = [owner for word in words for owner in self._nearest(word, key)]
        while pending:
            if (owner := pending.pop()) not in found:
                found.add(owner)
                pending += self._nearest(self._superclass.get(owner, ""), owner.key)
        return found

    def _nearest(self, word: str, key: str) -> list[Owner]:
        """Of namesakes, those in the word's own package, or else with most of the file's folders."""
        *package, name = word.replace("$", ".").split(".")
        if not (namesakes := self._owners.get(name.replace("_", "").lower())):
            return []
        near = {*(package or _SEGMENT.findall(key))}
        shared = [len(near.intersection(_SEGMENT.findall(it.key))) for it in namesakes]
        most = max(shared)
        return [it for it, count in zip(namesakes, shared, strict=True) if count == most]


_indexes: WeakKeyDictionary[ProjectCounts, NameIndex] = WeakKeyDictionary()


def _names_in(key: str, record: FileRecord) -> Iterator[DeclaredName]:
    if not record.language.is_plain:
        yield from record.declarations.names()
        return
    if found := re.search(IN_PATH.pattern, key):
        yield DeclaredName(found["kind"], found["name"])
    of_keys = next((kind for pattern, kind in KIND_OF_KEYS if re.search(pattern, key)), "")
    yield from (it._replace(kind=of_keys) if it.kind == KEY else it for it in record.declarations.names())
