"""The CPU time of `foretype surprise` and `foretype similar` on the whole project."""

import json
import os
import subprocess

from benchmarks.client.lsp import Json
from benchmarks.client.process import FORETYPE, with_state_in
from benchmarks.errors import BenchmarkError
from benchmarks.speed.material import Material
from benchmarks.speed.plan import Plan
from benchmarks.speed.stretches import choose_stretches


def measure_surprise(plan: Plan, material: Material) -> Json:
    megabytes = sum(len(text.encode()) for text in material.learned.values()) / 1e6
    figures = _run(material, "surprise", ".")
    return figures | {"megabytes": megabytes, "cpu_s_per_mb": figures["cpu_s"] / megabytes}


def measure_similar(plan: Plan, material: Material) -> Json:
    """Two queries, for methods that are chosen by the seed."""
    figures = {}
    for query, stretch in zip(
        ("first", "later"), choose_stretches(material.learned, plan.seed), strict=False
    ):
        line = stretch.above.count("\n") + 1
        figures[query] = _run(material, "similar", stretch.file, f"--at={line}", "--in=.")
    return figures


def _run(material: Material, *arguments: str) -> Json:
    def cpu_seconds() -> float:
        return os.times().children_user + os.times().children_system

    used, environment = cpu_seconds(), with_state_in(material.scratch / "state")
    command = [*FORETYPE, *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=material.workspace)
    if done.returncode:
        raise BenchmarkError(done.stderr.strip().rpartition("\n")[2])
    return {"cpu_s": cpu_seconds() - used, "results": len(json.loads(done.stdout))}
