"""Starts servers, and ends every process of theirs."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmark.channels import Pipes
from benchmark.client import Client, Json
from benchmark.meter import Meter
from benchmark.plan import BenchmarkError

_SECONDS_TO_END = 5


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str]
    options: Json = field(default_factory=dict)


class Server(NamedTuple):
    client: Client
    meter: Meter
    launched: float  # by `time.perf_counter`


def foretype(state: Path, *arguments: str, learn: bool = True) -> Launch:
    command = [sys.executable, "-m", "foretype_server", "serve", *arguments]
    # An installation has its bytecode, so a checkout must be allowed to keep its own.
    environment = {**os.environ, "FORETYPE_STATE_DIR": str(state), "PYTHONDONTWRITEBYTECODE": ""}
    return Launch(command, environment, {"learn": learn})


def floor() -> Launch:
    return Launch([sys.executable, str(Path(__file__).parent.parent / "empty_server.py")], os.environ)


@contextmanager
def started(launch: Launch) -> Iterator[tuple[Pipes, Meter]]:
    """An error inside gains the last line that the server logged."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            launch.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=launch.environment
        )
        assert process.stdin and process.stdout
        meter = Meter(process.pid)
        try:
            yield Pipes(process.stdin, process.stdout), meter
        except BenchmarkError as error:
            log.seek(0)
            last = log.read().decode(errors="replace").strip().splitlines()[-1:]
            raise BenchmarkError("; it logged: ".join([str(error), *last])) from error
        finally:
            family = meter.processes()
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_END)
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()


@contextmanager
def serving(launch: Launch, root: Path) -> Iterator[Server]:
    launched = time.perf_counter()
    with started(launch) as (pipes, meter):
        client = Client(pipes, root)
        client.initialize(launch.options)
        yield Server(client, meter, launched)


def wait_until_done(client: Client, meter: Meter, seconds: float, *works: str) -> None:
    """`works` are fields of Foretype's status. It is asked only once its announcements say so."""

    def is_done() -> bool:
        if any(client.status[work] for work in works):
            return False
        status = client.request("foretype/status")
        return not any(status[work] for work in works)

    meter.wait_for(f"the end of {' and '.join(works)}", is_done, seconds)
