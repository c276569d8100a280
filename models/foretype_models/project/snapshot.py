"""A snapshot of what is known of one project. It never changes: a new one replaces it whole."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from foretype_models.languages.java.syntax.declarations import Library
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.source_set import SourceSet
from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.project.project_counts import ProjectCounts
from foretype_models.project.record import FileRecord
from foretype_models.project.usage_counts import UsageCounts


@dataclass(frozen=True, eq=False)
class ProjectSnapshot:
    """A file's key is its path within the project, with forward slashes."""

    records: Mapping[str, FileRecord] = field(default_factory=dict)
    counts: ProjectCounts = field(default_factory=ProjectCounts)
    usage: UsageCounts = field(default_factory=UsageCounts)
    types: TypeIndex = field(default_factory=TypeIndex)
    dynamic: DynamicCopy | None = None

    def updated(self, changes: Mapping[str, FileRecord | None]) -> "ProjectSnapshot":
        """Reads only the files that changed. None forgets a file."""
        records = {key: record for key, record in {**self.records, **changes}.items() if record}
        outlines = {key: record.outline if record else None for key, record in changes.items()}
        changed = [key for key in changes if records.get(key) is not self.records.get(key)]
        usage = self.usage.updated(
            filter(None, map(self.records.get, changed)), filter(None, map(records.get, changed))
        )
        return replace(
            self,
            records=records,
            counts=self.counts.updated({key: changes[key] for key in changed}),
            usage=usage,
            types=self.types.updated(outlines),
        )

    def with_library(self, library: Library, source_sets: Iterable[SourceSet] = ()) -> "ProjectSnapshot":
        return replace(self, types=self.types.with_library(library, source_sets))

    def with_dynamic(self, copy: DynamicCopy | None) -> "ProjectSnapshot":
        return replace(self, dynamic=copy)
