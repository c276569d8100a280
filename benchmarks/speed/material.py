"""Everything that a run types and opens. It is chosen before any server starts."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.files import write_files
from benchmarks.speed.plan import Plan
from benchmarks.speed.sources import Sources, enlarged, read_sources
from benchmarks.speed.stretches import Probe, Stretch, choose_stretches, find_probe, take_keys


@dataclass(frozen=True)
class Material:
    scratch: Path
    sources: Sources
    learned: Sources  # all but the files that are typed in
    larger: Sources | None
    workspace: Path  # holds `learned`
    timed: list[Stretch]
    early: list[Stretch]  # typed from the launch on, which also warms a server up
    probe: Probe


def prepare(plan: Plan, scratch: Path) -> Material:
    sources = dict(read_sources(plan.project))
    stretches = choose_stretches(sources, plan.seed)
    timed, early = take_keys(stretches, plan.keys), take_keys(stretches, plan.busy_keys)
    typed = {it.file: sources[it.file] for it in timed + early}
    learned = {name: text for name, text in sources.items() if name not in typed}
    wants_larger = "workspace" in plan.parts and plan.large_workspace
    return Material(
        scratch,
        sources,
        learned,
        enlarged(learned, plan.large_workspace, typed) if wants_larger else None,
        write_files(scratch / "project", learned),
        timed,
        early,
        find_probe(early + timed),
    )
