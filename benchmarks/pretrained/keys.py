"""Types at a steady pace without waiting for ghost text, so that lists come while the model works."""

import time
from collections.abc import Iterable

from benchmarks.client.positions import position_after
from benchmarks.speed.servers import Editor, Server
from benchmarks.speed.stretches import Stretch
from benchmarks.speed.typist import opened

_SECONDS_AFTER_OPENING = 0.4


def list_seconds(server: Server, stretches: Iterable[Stretch], gap: float) -> tuple[list[float], float]:
    """Returns each list's time from its key, and how many cores the server's children used on average."""
    client, meter, _ = server
    used, started, times = meter.cpu_seconds(children_only=True), time.perf_counter(), []
    for stretch in stretches:
        with opened(client, stretch) as (uri, cursor):
            if client.info.get("name") == "foretype":
                client.notify("foretype/cursor", textDocument={"uri": uri}, position=cursor)
            time.sleep(_SECONDS_AFTER_OPENING)
            text, unanswered = stretch.above, set[int]()
            for key in stretch.keys():  # noqa: SIM118
                text += key.text
                after, sent = position_after(text), time.perf_counter()
                client.change(uri, key.text, cursor)
                listed = client.ask_for_list(uri, after) if key.opens_list else None
                if client.has_ghost_text:
                    unanswered.add(client.ask_for_ghost(uri, after))
                if listed:
                    unanswered.add(listed)
                    times.append(_arrival(client, listed, unanswered) - sent)
                cursor = after
                time.sleep(gap)
            while unanswered:
                _arrival(client, min(unanswered), unanswered)
    return times, (meter.cpu_seconds(children_only=True) - used) / (time.perf_counter() - started)


def _arrival(client: Editor, number: int, unanswered: set[int]) -> float:
    while True:
        answer = client.next_answer()
        unanswered.discard(answer.message["id"])
        if answer.message["id"] == number:
            return answer.arrived
