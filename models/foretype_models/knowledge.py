"""A snapshot of what is known of one project. It never changes: a new one replaces it whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from foretype_models.counts.project_counts import ProjectCounts
from foretype_models.java.declarations import Library
from foretype_models.java.index import TypeIndex
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.network.runtime import Weights
from foretype_models.study import Study


@dataclass(frozen=True, eq=False)
class Knowledge:
    """A file's key is its path within the project, with forward slashes."""

    studies: Mapping[str, Study] = field(default_factory=dict)
    counts: ProjectCounts = field(default_factory=lambda: ProjectCounts({}))
    types: TypeIndex = field(default_factory=TypeIndex)
    dynamic: Weights | None = None

    def updated(self, changes: Mapping[str, Study | None]) -> "Knowledge":
        """None forgets a file. Takes time in proportion to the whole project, so batch the changes."""
        studies = {key: study for key, study in {**self.studies, **changes}.items() if study}
        outlines = {key: study.outline if study else None for key, study in changes.items()}
        return replace(
            self, studies=studies, counts=ProjectCounts(studies), types=self.types.updated(outlines)
        )

    def with_library(self, library: Library) -> "Knowledge":
        return replace(self, types=self.types.with_library(library))

    def with_dynamic(self, checkpoint: Checkpoint | None) -> "Knowledge":
        return replace(self, dynamic=Weights(checkpoint) if checkpoint else None)
