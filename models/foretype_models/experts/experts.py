"""Everything that has a say on one next token."""

from dataclasses import dataclass

from foretype_models.java.types.index import TypeIndex
from foretype_models.java.types.semantic_context import SemanticContext
from foretype_models.networks.pointer.inference import Distribution
from foretype_models.project.file_counts import FileCounts
from foretype_models.project.project_counts import ProjectMatches


@dataclass(frozen=True)
class Experts:
    above: list[str]
    key: str  # the file's path within its project
    semantics: SemanticContext
    types: TypeIndex
    static: Distribution
    dynamic: Distribution | None
    dynamic_gain: float  # nats a token that the dynamic copy saved on the code just above
    file: FileCounts
    project: ProjectMatches | None
