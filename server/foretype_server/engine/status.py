"""What a workspace is doing, as the editor's status bar shows it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Status:
    indexing: bool = False
    learning: bool = False
    files: int = 0
    tokens_learned: int = 0
    progress: float | None = None  # from 0 to 1: of indexing while that lasts, then of learning
    problem: str | None = None

    def to_json(self, paused: bool) -> dict[str, object]:
        shown = {"indexing": self.indexing, "learning": self.learning, "files": self.files}
        return {**shown, "tokensLearned": self.tokens_learned, "paused": paused}

    @staticmethod
    def of_all(parts: Sequence["Status"]) -> "Status":
        indexing = any(it.indexing for it in parts)
        shares = [it.progress for it in parts if it.progress is not None and it.indexing == indexing]
        return Status(
            indexing,
            any(it.learning for it in parts),
            sum(it.files for it in parts),
            sum(it.tokens_learned for it in parts),
            round(sum(shares) / len(shares), 2) if shares else None,
            " ".join(dict.fromkeys(it.problem for it in parts if it.problem)) or None,
        )
