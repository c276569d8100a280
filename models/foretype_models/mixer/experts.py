"""Everything that has a say on one next token."""

from dataclasses import dataclass

from foretype_models.counts.file_counts import FileCounts
from foretype_models.counts.project_counts import ProjectMatches
from foretype_models.java.index import TypeIndex
from foretype_models.java.situation import Situation
from foretype_models.network.runtime import Forecast


@dataclass(frozen=True)
class Experts:
    above: list[str]
    key: str  # the file's path within its project
    situation: Situation
    types: TypeIndex
    static: Forecast
    dynamic: Forecast | None
    dynamic_gain: float  # nats a token that the dynamic copy saved on the code just above
    file: FileCounts
    project: ProjectMatches | None
