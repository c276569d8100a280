"""The request, and what every expert is told about the place of the cursor."""

from dataclasses import dataclass, field

from foretype_models.java.types.file_analyzer import CursorScope
from foretype_models.project.project_counts import ProjectView
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.layout import Layout
from foretype_models.text.token_buffer import Cursor


@dataclass(frozen=True)
class Query:
    text: str
    offset: int  # in characters
    key: str = ""  # the file's path within its project; outside one its name, if it has any
    snapshot: ProjectSnapshot = field(default_factory=ProjectSnapshot)
    dynamic_weight: float | None = None  # a fixed weight instead of the learned mixer


@dataclass(frozen=True)
class CompletionContext:
    query: Query
    cursor: Cursor
    scope: CursorScope
    first: int  # the index in the file of above[0]
    above: list[str]
    below: list[str]
    project: ProjectView | None
    layout: Layout

    @property
    def typed(self) -> str:
        return self.query.text[self.cursor.start : self.cursor.offset]
