"""Measures what the pretrained model costs, on statements of a Java project. It needs an idle machine.

Learning is off, and the files that are typed in are kept out of the workspace.

Prints one JSON object:
    line    the median milliseconds from Enter to a whole line, of Foretype's ghost text and of llama.cpp
            with the same weights in 8 bits, over the lines that both write right; and how many each does.
            Both have read the code above beforehand. `llama-server` must be on PATH.
    list    the list's median milliseconds with the model off and on, at a steady pace of keys;
            `model_cores` is how many cores the model kept busy meanwhile
    memory  megabytes of all processes after that typing, with the model off and on, and of jdtls
"""

import argparse
import itertools
import statistics
from pathlib import Path

import psutil

from benchmarks.client.lsp import Json
from benchmarks.errors import BenchmarkError
from benchmarks.files import write_files
from benchmarks.pretrained.keys import list_seconds
from benchmarks.pretrained.llama_cpp import llama_server, write_gguf
from benchmarks.pretrained.whole_lines import Attempt, foretype_lines, llama_lines
from benchmarks.scoring import loaded_model, run
from benchmarks.speed.cli import count, folder, seconds
from benchmarks.speed.jdtls import jdtls, wait_until_built, write_eclipse_project
from benchmarks.speed.servers import Server, foretype, serving, wait_until_done
from benchmarks.speed.sources import read_sources
from benchmarks.speed.stretches import Stretch, choose_stretches, take_keys

_MOST_THREADS = 4  # as in Foretype
_SECONDS_TO_START = 900


def measure(arguments: argparse.Namespace, scratch: Path) -> Json:
    sources = dict(read_sources(arguments.project))
    stretches = choose_stretches(sources, arguments.seed)
    typed, written = take_keys(stretches, arguments.keys), list(itertools.islice(stretches, arguments.places))
    kept_out = {it.file for it in typed + written}
    root = write_files(
        scratch / "project", {name: it for name, it in sources.items() if name not in kept_out}
    )
    lists, memory = {}, {}
    with serving(foretype(scratch / "state", learn=False), root) as server:
        lists["off"], _ = _type(server, typed, arguments.gap)
        memory["off"] = server.meter.memory_mb()
    with serving(foretype(scratch / "state", learn=False, model=arguments.model), root) as server:
        lists["on"], cores = _type(server, typed, arguments.gap)
        memory["on"] = server.meter.memory_mb()
        if not (name := loaded_model(server.client)):
            raise BenchmarkError(f"--model {arguments.model} loads no model")
        ours = list(foretype_lines(server, written))
    threads = min(psutil.cpu_count(logical=False) or 1, _MOST_THREADS)
    with llama_server(write_gguf(name, scratch / "model.gguf"), threads) as address:
        theirs = list(llama_lines(address, written))
    if arguments.jdtls:
        launch = jdtls(arguments.jdtls, scratch / "jdtls-home", scratch / "jdtls-data")
        with serving(launch, write_eclipse_project(scratch / "eclipse", sources)) as server:
            wait_until_built(server, _SECONDS_TO_START)
            list_seconds(server, typed, gap=0)
            memory["jdtls"] = server.meter.memory_mb()
    return {
        "model": name,
        "threads": threads,
        "line": _compared(ours, theirs),
        "list": _with_ratio(lists, "on", "off") | {"model_cores": round(cores, 2)},
        "memory": _with_ratio(memory, "on", "jdtls"),
    }


def _type(server: Server, stretches: list[Stretch], gap: float) -> tuple[float, float]:
    """Returns the list's median in milliseconds, and the cores that the server's children used."""
    wait_until_done(server.client, server.meter, _SECONDS_TO_START, "indexing", "loading")
    times, cores = list_seconds(server, stretches, gap)
    return 1e3 * statistics.median(times), cores


def _compared(ours: list[Attempt], theirs: list[Attempt]) -> Json:
    both = [(one, other) for one, other in zip(ours, theirs, strict=True) if one.is_right and other.is_right]
    medians = {
        name: 1e3 * statistics.median(it.seconds for it in attempts)
        for name, attempts in zip(("foretype", "llama.cpp"), zip(*both, strict=True), strict=False)
    }
    right = {"foretype": sum(it.is_right for it in ours), "llama.cpp": sum(it.is_right for it in theirs)}
    return _with_ratio(medians, "foretype", "llama.cpp") | {
        "lines": len(ours),
        "right": right | {"both": len(both)},
    }


def _with_ratio(figures: dict[str, float], part: str, whole: str) -> Json:
    ratio = round(figures[part] / figures[whole], 2) if whole in figures else None
    return {**{name: round(it, 1) for name, it in figures.items()}, "ratio": ratio}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.pretrained",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("project", type=folder, help="a folder of Java sources; it is only read")
    add("--model", default="HuggingFaceTB/SmolLM2-360M", help="the hub name of a SmolLM2")
    add("--jdtls", type=folder, metavar="FOLDER", help="an installation that holds bin/jdtls")
    add("--seed", type=int, default=0, help="chooses the statements")
    add("--places", type=count, default=20, help="where two to four lines are written")
    add("--keys", type=count, default=200, help="typed into each server")
    add("--gap", type=seconds, default=0.06, help="seconds from a key's list to the next key")
    return parser


if __name__ == "__main__":
    run(_parser(), measure)
