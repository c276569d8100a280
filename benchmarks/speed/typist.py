"""Types as an editor does, and times the answers."""

import math
import re
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.client.lsp import PATIENCE, Answer, Json
from benchmarks.client.positions import Position, position_after
from benchmarks.speed.plan import BURST_KEYS
from benchmarks.speed.servers import Editor, Server
from benchmarks.speed.stretches import Key, Probe, Stretch

_PAUSES_AFTER_OPENING = 8
_LEADING_WORD = re.compile(r"[\w$]*")


class Stroke(NamedTuple):
    """Times are in milliseconds from the edit sent. None: not asked for, or answered with an error."""

    list_ms: float | None
    ghost_ms: float | None
    held_name: bool | None
    showed_ghost: bool
    errors: int
    indexing: bool
    learning: bool


def type_stretches(
    client: Editor, stretches: Iterable[Stretch], sleep: Callable[[float], None], pause: float, gap: float = 0
) -> list[Stroke]:
    """Each key waits for its answers and then for `pause`, or for `gap` at the end of a burst."""
    strokes: list[Stroke] = []
    for stretch in stretches:
        with opened(client, stretch) as (uri, cursor):
            sleep(_PAUSES_AFTER_OPENING * pause / 2)
            if client.info.get("name") == "foretype":  # as its VS Code plugin does
                client.notify("foretype/cursor", textDocument={"uri": uri}, position=cursor)
            sleep(_PAUSES_AFTER_OPENING * pause / 2)
            for key in stretch.keys():  # noqa: SIM118
                after = _advanced(cursor, key.text)
                strokes.append(_press(client, uri, key, cursor, after))
                cursor = after
                sleep(gap if gap and len(strokes) % BURST_KEYS == 0 else pause)
    return strokes


def seconds_to_first_use(server: Server, probe: Probe) -> float:
    """From the launch until a list holds the right name."""
    client, arrivals = server.client, []
    with opened(client, probe.place) as (uri, cursor):

        def is_useful() -> bool:
            client.ask_for_list(uri, cursor)
            answer = client.next_answer()
            arrivals.append(answer.arrived)
            return _holds(answer, probe.name)

        server.meter.wait_for(f"a list that holds {probe.name}", is_useful, PATIENCE)
    return arrivals[-1] - server.launched


@contextmanager
def opened(client: Editor, stretch: Stretch) -> Iterator[tuple[str, Position]]:
    """The file without the stretch: its URI, and the cursor's position."""
    uri = (client.root / stretch.file).as_uri()
    client.open_document(uri, stretch.above + stretch.below)
    yield uri, position_after(stretch.above)
    client.close_document(uri)


def summary(strokes: Sequence[Stroke]) -> Json:
    both = [it for it in strokes if it.list_ms is not None]
    alone = [it for it in strokes if it.list_ms is None]
    return {
        "keys": len(strokes),
        "errors": sum(it.errors for it in strokes),
        "list": _spread(it.list_ms for it in strokes),
        "ghost": _spread(it.ghost_ms for it in strokes),
        "ghost_after_list": _spread(it.ghost_ms for it in both),
        "ghost_alone": _spread(it.ghost_ms for it in alone),
        "right_name": share(it.held_name for it in strokes),
        "ghost_shown": share(it.showed_ghost for it in strokes if it.ghost_ms is not None),
    }


def share(flags: Iterable[bool | None]) -> float | None:
    known = [flag for flag in flags if flag is not None]
    return sum(known) / len(known) if known else None


def _press(client: Editor, uri: str, key: Key, before: Position, after: Position) -> Stroke:
    """Sends one key. Editors send both requests at once, so ghost text also waits for the list."""
    status = client.announced_status()
    context = {"triggerKind": 2, "triggerCharacter": key.trigger} if key.trigger else {}
    sent = time.perf_counter()
    client.change(uri, key.text, before)
    listed, ghost = _answers(
        client,
        client.ask_for_list(uri, after, **context) if key.opens_list else None,
        client.ask_for_ghost(uri, after) if client.has_ghost_text else None,
    )

    def milliseconds(answer: Answer | None) -> float | None:
        return 1e3 * (answer.arrived - sent) if answer and not answer.failed else None

    return Stroke(
        milliseconds(listed),
        milliseconds(ghost),
        _holds(listed, key.name) if listed and key.name else None,
        bool(ghost and ghost.items),
        sum(it is not None and it.failed for it in (listed, ghost)),
        status["indexing"],
        status["learning"],
    )


def _answers(client: Editor, *numbers: int | None) -> list[Answer | None]:
    """The answers to the open requests, in the order of `numbers`. They may be errors."""
    arrived = {it.message["id"]: it for it in (client.next_answer() for number in numbers if number)}
    return [arrived.get(number) for number in numbers]


def _holds(answer: Answer, name: str) -> bool:
    return any(_LEADING_WORD.findall(item["label"])[0] == name for item in answer.items)


def _advanced(cursor: Position, text: str) -> Position:
    step = position_after(text)
    column = step["character"] + (0 if step["line"] else cursor["character"])
    return {"line": cursor["line"] + step["line"], "character": column}


def _spread(times: Iterable[float | None]) -> Json | None:
    ordered = sorted(it for it in times if it is not None)
    if not ordered:
        return None
    p99 = ordered[math.ceil(0.99 * len(ordered)) - 1]
    return {"n": len(ordered), "median": statistics.median(ordered), "p99": p99, "max": ordered[-1]}
