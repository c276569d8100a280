"""`foretype serve --http`, with one client and then with many that type at once."""

import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from benchmarks.client.channels import Socket
from benchmarks.client.lsp import PATIENCE, Json
from benchmarks.client.meter import Meter
from benchmarks.client.process import ServerProcess
from benchmarks.errors import BenchmarkError
from benchmarks.speed.material import Material
from benchmarks.speed.plan import Plan
from benchmarks.speed.servers import Editor, foretype, wait_until_done
from benchmarks.speed.stretches import Stretch, take_keys
from benchmarks.speed.typist import Stroke, summary, type_stretches


def measure_service(plan: Plan, material: Material) -> Json:
    state = material.scratch / "state"
    launch, address = foretype(state, "--http", "--port", "0", learn=False), state / "service.json"
    stretches = material.timed + material.early
    turns = [n % len(stretches) for n in range(plan.clients)]
    shares = [take_keys(stretches[n:] + stretches[:n], plan.keys // 10) for n in turns]
    with ServerProcess(launch.command, launch.environment) as service, ExitStack() as connections:
        meter = service.meter
        meter.wait_for("service.json", lambda: address.is_file() and address.stat().st_size, PATIENCE)

        def join() -> Editor:
            client = connections.enter_context(_connected(address, material.workspace, launch.options))
            wait_until_done(client, meter, plan.wait, "indexing")
            return client

        clients = [join()]
        type_stretches(clients[0], material.early[-1:], meter.sleep, pause=0)
        one = _type_at_once(clients, [take_keys(stretches, plan.keys // 3)], meter, plan)
        clients += [join() for _ in shares[1:]]
        return {"one": one, "many": _type_at_once(clients, shares, meter, plan)}


@contextmanager
def _connected(address: Path, root: Path, options: Json) -> Iterator[Editor]:
    service = json.loads(address.read_bytes())
    url, headers = f"ws://127.0.0.1:{service['port']}/lsp", {"Authorization": f"Bearer {service['token']}"}
    try:
        with connect(url, additional_headers=headers, proxy=None, compression=None) as connection:
            yield Editor(Socket(connection), root, options)
    except (OSError, WebSocketException) as error:
        raise BenchmarkError(f"the service took no client: {error}") from error


def _type_at_once(clients: Sequence[Editor], shares: list[list[Stretch]], meter: Meter, plan: Plan) -> Json:
    """Some request is always under way, so memory is read only after the last."""

    def type_share(number: int) -> list[Stroke]:
        time.sleep(plan.pause * number / len(clients))  # people do not type in step
        return type_stretches(clients[number], shares[number], time.sleep, plan.pause)

    begun, pool = time.perf_counter(), ThreadPoolExecutor(len(clients))
    try:
        strokes = [stroke for part in pool.map(type_share, range(len(clients))) for stroke in part]
    finally:
        pool.shutdown(wait=False)  # after an interrupt the typists stop when their connections close
    return summary(strokes) | {
        "clients": len(clients),
        "keys_per_second": len(strokes) / (time.perf_counter() - begun),
        "memory_mb": meter.memory_mb(),
    }
