"""Foretype against itself, in a larger file and in a larger workspace. Nothing is learned meanwhile."""

import time

from benchmarks.client.lsp import Json
from benchmarks.files import write_files
from benchmarks.speed.large_file import PLACES, in_large_file
from benchmarks.speed.material import Material
from benchmarks.speed.plan import Plan
from benchmarks.speed.saves import cpu_seconds_a_save
from benchmarks.speed.servers import Server, foretype, serving, wait_until_done
from benchmarks.speed.sources import Sources, count_tokens, read_sources
from benchmarks.speed.stretches import take_keys
from benchmarks.speed.typist import summary, type_stretches


def measure_file(plan: Plan, material: Material) -> Json:
    shortest_first = sorted(material.timed + material.early, key=lambda it: len(material.sources[it.file]))
    small = take_keys(shortest_first, plan.keys // 4)
    cases = {"small": small}
    for place in PLACES:
        cases[place] = [in_large_file(it, material.learned, plan.lines, place) for it in small]
    with serving(foretype(material.scratch / "state", learn=False), material.workspace) as (client, meter, _):
        wait_until_done(client, meter, plan.wait, "indexing")
        type_stretches(client, small, meter.sleep, pause=0)
        figures: Json = {"tokens_learned": client.status()["tokensLearned"]}
        for case, stretches in cases.items():
            figures[case] = summary(type_stretches(client, stretches, meter.sleep, plan.pause))
            figures[case]["lines"] = max((it.above + it.text + it.below).count("\n") for it in stretches)
            figures[case]["edited_line"] = stretches[0].above.count("\n") + 1
        return figures | {"peak_mb": meter.peak_mb}


def measure_workspace(plan: Plan, material: Material) -> Json:
    assert material.larger
    # Reading the JDK and starting a child cost the same at any size, and would hide worse than linear growth.
    least = write_files(material.scratch / "least", dict([min(material.learned.items())]))
    with serving(foretype(material.scratch / "least-state", learn=False), least) as server:
        fixed = _seconds_to_index(plan, server)
    sizes = {"small": material.learned, "large": material.larger}
    return {size: _index_and_type(plan, material, size, sources, fixed) for size, sources in sizes.items()}


def measure_whole(plan: Plan, material: Material) -> Json:
    """All the folders of `--large-workspace` as one project."""
    root = material.scratch / "whole"
    for number, folder in enumerate(plan.large_workspace):
        write_files(root / str(number), dict(read_sources(folder)))
    with serving(foretype(material.scratch / "whole-state", learn=False), root) as server:
        client, meter, _ = server
        figures: Json = {"indexing_s": _seconds_to_index(plan, server), "files": client.status()["files"]}
        type_stretches(client, material.early[:1], meter.sleep, plan.pause)
        return figures | {"peak_mb": meter.peak_mb}


def _seconds_to_index(plan: Plan, server: Server) -> float:
    initialized = time.perf_counter()
    wait_until_done(server.client, server.meter, plan.wait, "indexing")
    return time.perf_counter() - initialized


def _index_and_type(plan: Plan, material: Material, size: str, sources: Sources, fixed: float) -> Json:
    root, tokens = write_files(material.scratch / size, sources), count_tokens(sources)
    stretches = take_keys(material.timed, plan.keys // 3)
    with serving(foretype(material.scratch / f"{size}-state", learn=False), root) as server:
        client, meter, _ = server
        figures: Json = {"tokens": tokens, "indexing_s": max(_seconds_to_index(plan, server) - fixed, 0.001)}
        figures["files"] = client.status()["files"]
        type_stretches(client, material.early[:1], meter.sleep, pause=0)
        figures["typing"] = summary(type_stretches(client, stretches, meter.sleep, plan.pause))
        figures["save_cpu_ms"] = 1e3 * cpu_seconds_a_save(server, plan, material, max(plan.saves // 6, 1))
        return figures | {"peak_mb": meter.peak_mb}
