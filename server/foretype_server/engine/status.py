"""What a workspace is doing and what it lacks, as the editor's status bar shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_server.indexing.builds.build import Build
from foretype_server.indexing.builds.report import BuildReport
from foretype_server.indexing.scan import scan


@dataclass(frozen=True)
class Status:
    indexing: bool = False
    learning: bool = False
    files: int = 0
    tokens_learned: int = 0
    progress: float | None = None  # from 0 to 1: of indexing while that lasts, then of learning
    problem: str | None = None
    build: BuildReport | None = None  # None until the build files are read
    other_files: int = 0  # that are indexed, besides the `files` of Java

    @property
    def details(self) -> list[str]:
        return [*filter(None, [self.problem]), *(self.build.lines() if self.build else ())]

    def to_json(self, paused: bool) -> dict[str, object]:
        return {
            "indexing": self.indexing,
            "learning": self.learning,
            "files": self.files,
            "otherFiles": self.other_files,
            "tokensLearned": self.tokens_learned,
            "paused": paused,
            "problem": self.problem,
            **(self.build or BuildReport()).to_json(),
            "warning": "has a problem" if self.problem else self.build and self.build.warning,
            "details": self.details,
        }

    @staticmethod
    def of_all(shared: "Status", projects: Sequence["Status"]) -> "Status":
        """`shared` is that of the files outside any project, whose JDK is named only if there is none."""
        parts = [shared, *projects]
        indexing = any(it.indexing for it in parts)
        shares = [it.progress for it in parts if it.progress is not None and it.indexing == indexing]
        builds = [it.build for it in projects or parts if it.build]
        return Status(
            indexing,
            any(it.learning for it in parts),
            sum(it.files for it in parts),
            sum(it.tokens_learned for it in parts),
            round(sum(shares) / len(shares), 2) if shares else None,
            " ".join(dict.fromkeys(it.problem for it in parts if it.problem)) or None,
            reduce(or_, builds) if builds else None,
            sum(it.other_files for it in parts),
        )

    @staticmethod
    def of_folder(root: Path) -> "Status":
        """What a server would find in a folder, without starting one."""
        try:
            found = scan(root)
        except ForetypeError as error:
            return Status(problem=str(error))
        return Status(problem=found.problem, build=Build(root, found.build_files).report(found.sources))
