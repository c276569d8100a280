"""Types as an editor does, and times the answers."""

import math
import re
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from benchmark.client import Answer, Client, Json
from benchmark.plan import BURST_KEYS, PATIENCE
from benchmark.servers import Server
from benchmark.stretches import Key, Probe, Stretch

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
    client: Client, stretches: Iterable[Stretch], sleep: Callable[[float], None], pause: float, gap: float = 0
) -> list[Stroke]:
    """Each key waits for its answers and then for `pause`, or for `gap` at the end of a burst."""
    strokes: list[Stroke] = []
    for stretch in stretches:
        with opened(client, stretch) as (uri, cursor):
            sleep(_PAUSES_AFTER_OPENING * pause / 2)
            if client.info.get("name") == "foretype":  # as its VS Code plugin does
                client.notify("foretype/cursor", textDocument={"uri": uri}, position=cursor)
            sleep(_PAUSES_AFTER_OPENING * pause / 2)
            for version, key in enumerate(stretch.keys(), 1):
                after = _position_after(key.text, cursor)
                strokes.append(_press(client, {"uri": uri, "version": version}, key, cursor, after))
                cursor = after
                sleep(gap if gap and len(strokes) % BURST_KEYS == 0 else pause)
    return strokes


def seconds_to_first_use(server: Server, probe: Probe) -> float:
    """From the launch until a list holds the right name."""
    client, arrivals = server.client, []
    with opened(client, probe.place) as (uri, cursor):

        def is_useful() -> bool:
            answer = client.answer(_ask_for_list(client, uri, cursor, None))
            arrivals.append(answer.arrived)
            return _holds(answer, probe.name)

        server.meter.wait_for(f"a list that holds {probe.name}", is_useful, PATIENCE)
    return arrivals[-1] - server.launched


@contextmanager
def opened(client: Client, stretch: Stretch) -> Iterator[tuple[str, Json]]:
    """The file without the stretch: its URI, and the cursor's position."""
    uri, text = (client.root / stretch.file).as_uri(), stretch.above + stretch.below
    document = {"uri": uri, "languageId": "java", "version": 0, "text": text}
    client.notify("textDocument/didOpen", textDocument=document)
    yield uri, _position_after(stretch.above, {"line": 0, "character": 0})
    client.notify("textDocument/didClose", textDocument={"uri": uri})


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


def _press(client: Client, document: Json, key: Key, before: Json, after: Json) -> Stroke:
    """Editors send both requests at once, so ghost text also waits for the list."""
    uri, status = document["uri"], client.status
    change = {"range": {"start": before, "end": before}, "text": key.text}
    sent = time.perf_counter()
    client.notify("textDocument/didChange", textDocument=document, contentChanges=[change])
    asked = (
        _ask_for_list(client, uri, after, key.trigger) if key.opens_list else None,
        _ask_for_ghost(client, uri, after) if client.has_ghost_text else None,
    )
    listed, ghost = (client.answer(number) if number else None for number in asked)

    def milliseconds(answer: Answer | None) -> float | None:
        return 1e3 * (answer.arrived - sent) if answer and answer.error is None else None

    return Stroke(
        milliseconds(listed),
        milliseconds(ghost),
        _holds(listed, key.name) if listed and key.name else None,
        bool(ghost and _items(ghost)),
        sum(it is not None and it.error is not None for it in (listed, ghost)),
        status["indexing"],
        status["learning"],
    )


def _ask_for_list(client: Client, uri: str, cursor: Json, trigger: str | None) -> int:
    context = {"triggerKind": 2, "triggerCharacter": trigger} if trigger else {"triggerKind": 1}
    return client.ask("textDocument/completion", textDocument={"uri": uri}, position=cursor, context=context)


def _ask_for_ghost(client: Client, uri: str, cursor: Json) -> int:
    where = {"textDocument": {"uri": uri}, "position": cursor}
    return client.ask("textDocument/inlineCompletion", **where, context={"triggerKind": 2})


def _items(answer: Answer) -> list[Json]:
    items: list[Json] = answer.result["items"] if isinstance(answer.result, dict) else answer.result or []
    return items


def _holds(answer: Answer, name: str) -> bool:
    return any(_LEADING_WORD.findall(item["label"])[0] == name for item in _items(answer))


def _position_after(text: str, start: Json) -> Json:
    breaks, units = text.count("\n"), len(text.rpartition("\n")[2].encode("utf-16-le")) // 2
    return {"line": start["line"] + breaks, "character": units + (0 if breaks else start["character"])}


def _spread(times: Iterable[float | None]) -> Json | None:
    ordered = sorted(it for it in times if it is not None)
    if not ordered:
        return None
    p99 = ordered[math.ceil(0.99 * len(ordered)) - 1]
    return {"n": len(ordered), "median": statistics.median(ordered), "p99": p99, "max": ordered[-1]}
