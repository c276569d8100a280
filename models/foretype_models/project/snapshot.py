"""A snapshot of what is known of one project. It never changes: a new one replaces it whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.project.indexer import DeclarationIndex
from foretype_models.project.project_counts import ProjectCounts
from foretype_models.project.record import FileRecord
from foretype_models.project.usage_counts import UsageCounts
from foretype_models.text.language import Language

_Index = TypeVar("_Index", bound=DeclarationIndex)


@dataclass(frozen=True, eq=False)
class ProjectSnapshot:
    """A file's key is its path within the project, with forward slashes."""

    records: Mapping[str, FileRecord] = field(default_factory=dict)
    counts: ProjectCounts = field(default_factory=ProjectCounts)
    usage: UsageCounts = field(default_factory=UsageCounts)
    indexes: tuple[DeclarationIndex, ...] = ()  # at most one of a kind
    dynamic: DynamicCopy | None = None
    plain: ProjectCounts = field(default_factory=ProjectCounts)  # of plain files, which `records` leaves out

    def updated(self, changes: Mapping[str, FileRecord | None]) -> "ProjectSnapshot":
        """Reads only the files that changed. None forgets a file."""
        declared = {key: record.declarations if record else None for key, record in changes.items()}
        plain = {key: it for key, it in changes.items() if not it or it.language.is_plain}
        changes = {key: it for key, it in changes.items() if not (it and it.language.is_plain)}
        records = {key: record for key, record in {**self.records, **changes}.items() if record}
        kinds = {*map(type, self.indexes), *(it.index for it in declared.values() if it and it.index)}
        changed = [key for key in changes if records.get(key) is not self.records.get(key)]
        usage = self.usage.updated(
            filter(None, map(self.records.get, changed)), filter(None, map(records.get, changed))
        )
        return replace(
            self,
            records=records,
            counts=self.counts.updated({key: changes[key] for key in changed}),
            plain=self.plain.updated(plain),
            usage=usage,
            indexes=tuple(self.index(kind).updated(declared) for kind in kinds),
        )

    def counts_for(self, language: Language) -> ProjectCounts:
        return self.plain if language.is_plain else self.counts

    def index(self, kind: type[_Index]) -> _Index:
        return next((it for it in self.indexes if isinstance(it, kind)), None) or kind()

    def with_index(self, index: DeclarationIndex) -> "ProjectSnapshot":
        return replace(self, indexes=(index, *(it for it in self.indexes if type(it) is not type(index))))

    def with_dynamic(self, copy: DynamicCopy | None) -> "ProjectSnapshot":
        return replace(self, dynamic=copy)
