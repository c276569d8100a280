"""What the accuracy benchmarks share: their command line, the server under test, and the rank of a word."""

import argparse
import json
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.client.lsp import Client, Json
from benchmarks.client.meter import Meter
from benchmarks.client.process import FORETYPE, ServerProcess, with_state_in
from benchmarks.errors import BenchmarkError
from benchmarks.tokens import WORD

_CAPABILITIES: Json = {"textDocument": {"completion": {}, "inlineCompletion": {}}}


def parser_for(name: str, description: str | None) -> argparse.ArgumentParser:
    """A parser with the options that choose the server."""
    parser = argparse.ArgumentParser(
        f"python -m benchmarks.{name}",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--server", type=shlex.split, default=[*FORETYPE, "serve"], help="its command; by default Foretype")
    add("--options", type=json.loads, default={}, help="initializationOptions, as JSON")
    add("--wait", type=float, default=300, help="the most seconds to let it index, learn and load first")
    return parser


def run(parser: argparse.ArgumentParser, score: Callable[[argparse.Namespace, Path], Json]) -> None:
    """Calls `score` with the arguments and a temporary folder, and prints its figures or its error."""
    arguments = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="foretype-benchmark-") as scratch:
            print(json.dumps(score(arguments, Path(scratch).resolve())))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


@contextmanager
def serving(
    arguments: argparse.Namespace, root: Path, capabilities: Json = _CAPABILITIES
) -> Iterator[tuple[Client, Meter]]:
    """A new server on the workspace `root`, with nothing stored from before."""
    with (
        tempfile.TemporaryDirectory(prefix="foretype-state-") as state,
        ServerProcess(arguments.server, with_state_in(Path(state))) as server,
    ):
        yield Client(server.pipes).initialize([root], arguments.options, capabilities), server.meter


def settle(client: Client, seconds: float) -> float:
    """Waits for indexing, learning and loading to end, `seconds` at most, and returns the time taken."""
    start, works = time.monotonic(), ("indexing", "learning", "loading")
    while time.monotonic() - start < seconds and any(map(client.status().get, works)):
        time.sleep(0.25)
    return time.monotonic() - start


def loaded_model(client: Client) -> str | None:
    """The name of the server's pretrained model. Raises if it has one that does not work."""
    model = client.status().get("model") or {}
    if model.get("state") in ("failed", "fetching", "converting", "loading"):
        raise BenchmarkError(f"the pretrained model is not ready: {model['error'] or model['state']}")
    return model["name"] if model.get("state") in ("ready", "unloaded") else None


def milliseconds(seconds: Iterable[float]) -> list[int]:
    """The median and the 90th percentile."""
    ordered = sorted(seconds) or [0]
    return [round(1e3 * ordered[len(ordered) * tenths // 10]) for tenths in (5, 9)]


def rank_of(word: str, lines: Iterable[str], column: int) -> int:
    """The place, from 1, of the first line that has `word` at `column`; 0 if none has."""
    words = (WORD.match(line, column) for line in lines)
    return next((rank for rank, found in enumerate(words, 1) if found and found[0] == word), 0)


def share(part: float, whole: float) -> float:
    return round(part / max(whole, 1), 3)
