"""Measures Foretype's speed and memory on a Java project, beside jdtls and an empty server.

The pretrained model is off. `benchmarks.pretrained` measures that.
"""

import argparse
import json
import math
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from benchmarks.client.lsp import Json
from benchmarks.errors import BenchmarkError
from benchmarks.speed.commands import measure_similar, measure_surprise
from benchmarks.speed.comparison import measure_floor, measure_foretype, measure_jdtls
from benchmarks.speed.jdtls import launcher_in
from benchmarks.speed.machine import describe_machine
from benchmarks.speed.material import Material, prepare
from benchmarks.speed.plan import PARTS, Plan
from benchmarks.speed.report import markdown
from benchmarks.speed.saves import measure_saves
from benchmarks.speed.scaling import measure_file, measure_whole, measure_workspace
from benchmarks.speed.service import measure_service
from benchmarks.speed.sources import count_tokens
from benchmarks.speed.targets import rows_of


def main() -> int:
    arguments = vars(_parser().parse_args())
    wants_json, plan = arguments.pop("json"), Plan(**arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers and the copies go too
    try:
        with tempfile.TemporaryDirectory(prefix="foretype-benchmark-") as scratch:
            results = _run(plan, Path(scratch).resolve())
    except (BenchmarkError, OSError) as error:
        print(f"benchmark: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    rows = rows_of(results["figures"], plan)
    results["rows"] = [{**asdict(row), "ratio": row.ratio, "met": row.met} for row in rows]
    print(json.dumps(results, indent=2, default=str) if wants_json else markdown(rows, results))
    return 1 if results["failures"] else 0


def _run(plan: Plan, scratch: Path) -> Json:
    """A step that fails or is interrupted costs no figure of the others."""
    begun = time.perf_counter()
    if plan.jdtls:
        launcher_in(plan.jdtls)
    material, machine = prepare(plan, scratch), describe_machine()
    figures, failures = {}, {}
    for name, measure in _steps(plan).items():
        print(f"{time.perf_counter() - begun:4.0f} s  {name}", file=sys.stderr)
        try:
            figures[name] = measure(plan, material)
        except (BenchmarkError, OSError) as error:
            failures[name] = str(error)
            print(f"benchmark: {name}: {error}", file=sys.stderr)
        except KeyboardInterrupt:
            failures[name] = "interrupted"
            break
    project = {
        "name": plan.project.name,
        "files": len(material.learned),
        "tokens": count_tokens(material.learned),
        "typed_files": len(material.sources) - len(material.learned),
    }
    setting = {"plan": asdict(plan), "project": project, "machine": machine}
    return {**setting, "seconds": time.perf_counter() - begun, "figures": figures, "failures": failures}


def _steps(plan: Plan) -> dict[str, Callable[[Plan, Material], Json]]:
    steps = {
        "floor": ("typing" in plan.parts, measure_floor),
        "jdtls": ("typing" in plan.parts and bool(plan.jdtls), measure_jdtls),
        "foretype": ("typing" in plan.parts, measure_foretype),
        "file": ("file" in plan.parts, measure_file),
        "workspace": ("workspace" in plan.parts and bool(plan.large_workspace), measure_workspace),
        "whole": ("whole" in plan.parts and bool(plan.large_workspace), measure_whole),
        "service": ("service" in plan.parts, measure_service),
        "surprise": ("commands" in plan.parts, measure_surprise),
        "similar": ("commands" in plan.parts, measure_similar),
        "saves": ("saves" in plan.parts, measure_saves),  # last, since it changes the workspace
    }
    return {name: measure for name, (is_wanted, measure) in steps.items() if is_wanted}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("project", type=folder, help="a folder of Java sources; it is only read")
    add("--jdtls", type=folder, metavar="FOLDER", help="an installation that holds bin/jdtls")
    add("--large-workspace", type=folder, nargs="+", default=[], metavar="FOLDER", help="more Java to add")
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="what to measure; by default all")
    add("--json", action="store_true", help="print every figure as JSON")
    for option, kind, default, meaning in (
        ("--seed", int, 0, "chooses what is typed"),
        ("--keys", count, 300, "keys typed into each server once it is ready"),
        ("--busy-keys", count, 700, "keys typed before those, from the launch on"),
        ("--pause", seconds, 0.05, "seconds between a key's answers and the next key"),
        ("--gap", seconds, 2.0, "seconds between bursts of keys while Foretype learns"),
        ("--rest", seconds, 8.0, "seconds to come to rest, and again to measure idle CPU"),
        ("--wait", seconds, 900.0, "the most seconds for indexing and learning"),
        ("--lines", count, 20_000, "of the large file"),
        ("--clients", count, 16, "of the service"),
        ("--saves", count, 60, "edits of one line that are saved"),
        ("--save-gap", seconds, 0.5, "the least seconds between those"),
    ):
        add(option, type=kind, default=default, help=f"{meaning} (default: {default:g})")
    return parser


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be more than 0")
    return float(text)
