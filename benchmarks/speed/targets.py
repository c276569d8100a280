"""The rows of the table: each figure, what it is held against, and its target."""

from dataclasses import dataclass
from typing import Any

from benchmarks.client.lsp import Json
from benchmarks.speed.large_file import PLACES
from benchmarks.speed.plan import Plan


@dataclass(frozen=True)
class Row:
    """The target bounds the ratio to `other`, or the value itself in a row that is against nothing."""

    name: str
    unit: str
    value: float | None
    limit: float | None
    against: str = ""
    other: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.value / self.other if self.value is not None and self.other else None

    @property
    def met(self) -> bool | None:
        held = self.ratio if self.against else self.value
        return None if held is None or self.limit is None else held <= self.limit


def look_up(figures: Json, path: str) -> Any:
    """None where a part did not run."""
    found: Any = figures
    for step in path.split("."):
        found = found.get(step) if found else None
    return found


def rows_of(figures: Json, plan: Plan) -> list[Row]:
    def row(name: str, unit: str, path: str, limit: float | None, against: str = "", other: str = "") -> Row:
        return Row(name, unit, look_up(figures, path), limit, against, look_up(figures, other))

    def versus_jdtls(name: str, unit: str, path: str, limit: float) -> Row:
        return row(name, unit, f"foretype.{path}", limit, "jdtls", f"jdtls.{path}")

    def in_file(place: str) -> Row:
        name, path = f"{plan.lines:,} lines, list median at the {place}", f"file.{place}.list.median"
        return row(name, "ms", path, 2, "a small file", "file.small.list.median")

    def in_workspace(name: str, unit: str, path: str, limit: float | None) -> Row:
        large, small = f"workspace.large.{path}", f"workspace.small.{path}"
        return row(f"ten times the workspace, {name}", unit, large, limit, "the project", small)

    def in_service(name: str, unit: str, path: str) -> Row:
        many, one = f"service.many.{path}", f"service.one.{path}"
        return row(f"service with {plan.clients} clients, {name}", unit, many, None, "one client", one)

    median, floor = "foretype.typing.list.median", ("the floor's median", "floor.typing.list.median")
    idle = look_up(figures, "foretype.idle_share")
    return [
        versus_jdtls("list, median", "ms", "typing.list.median", 1 / 5),
        row("list, median", "ms", median, 4, *floor),
        row("list, p99 while indexing and learning", "ms", "foretype.busy.list.p99", 20, *floor),
        row("ghost text, median", "ms", "foretype.typing.ghost.median", 4, "the list", median),
        versus_jdtls("launch to first useful completion", "s", "first_use_s", 1 / 10),
        versus_jdtls("memory at rest", "MB", "rest_mb", 1 / 4),
        row("memory at rest", "MB", "foretype.rest_mb", 400),
        versus_jdtls("memory at the peak", "MB", "peak_mb", 0.18),
        row("memory at the peak", "MB", "foretype.peak_mb", 600),
        Row("idle", "% of a core", None if idle is None else 100 * idle, 1),
        *map(in_file, PLACES),
        in_workspace("list median", "ms", "typing.list.median", 1.5),
        in_workspace("indexing", "s", "indexing_s", in_workspace("size", "tokens", "tokens", None).ratio),
        in_workspace("a save", "CPU ms", "save_cpu_ms", 2),
        row("the whole large workspace, memory at the peak", "MB", "whole.peak_mb", 700),
        in_service("list median", "ms", "list.median"),
        in_service("list p99", "ms", "list.p99"),
        row(f"service with {plan.clients} clients, list p99", "ms", "service.many.list.p99", 250),
        in_service("ghost median", "ms", "ghost.median"),
        in_service("memory", "MB", "memory_mb"),
        row("first indexing and learning", "CPU s", "foretype.learning_cpu_s", None),
        row(f"a saved edit, mean of {plan.saves}", "CPU s", "saves.cpu_s", 0.1),
        row("surprise, for each MB", "CPU s", "surprise.cpu_s_per_mb", None),
        row("similar, first query", "CPU s", "similar.first.cpu_s", None),
        row("similar, later query", "CPU s", "similar.later.cpu_s", 1),
    ]
