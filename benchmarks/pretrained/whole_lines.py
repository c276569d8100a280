"""Presses Enter above each line of some statements, and times how long that line takes to be offered."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import httpx2

from benchmarks.client.lsp import PATIENCE
from benchmarks.client.positions import line_after_accepting, position_after
from benchmarks.speed.servers import Server
from benchmarks.speed.stretches import Stretch

_QUIET_SHARE, _QUIET_SECONDS = 0.2, 0.15  # of a core, over that long
_CHARACTERS_ABOVE = 2000  # that llama.cpp reads
_MOST_TOKENS = 64


class Attempt(NamedTuple):
    seconds: float
    is_right: bool


class _Line(NamedTuple):
    above: str  # ends at the end of the line before
    enter: str  # the line break and the indent
    text: str


def foretype_lines(server: Server, stretches: Iterable[Stretch]) -> Iterator[Attempt]:
    """Ghost text comes unasked, as at any key, so an unsure or late line counts as not written."""
    client, meter, _ = server
    for stretch in stretches:
        uri, lines = (client.root / stretch.file).as_uri(), list(_lines_of(stretch))
        client.open_document(uri, lines[0].above + stretch.below)
        for above, enter, text in lines:
            resting, cursor = position_after(above), position_after(above + enter)
            client.notify("foretype/cursor", textDocument={"uri": uri}, position=resting)
            meter.wait_for("rest", lambda: meter.share_of_core(_QUIET_SECONDS) < _QUIET_SHARE, PATIENCE)
            sent = time.perf_counter()
            client.change(uri, enter, resting)
            answer = client.answer(client.ask_for_ghost(uri, cursor))
            offered = "".join(line_after_accepting(enter[1:], it) for it in answer.items[:1])
            yield Attempt(answer.arrived - sent, _is_same(offered.strip().partition("\n")[0], text))
            client.change(uri, text, cursor)
        client.close_document(uri)


def llama_lines(address: str, stretches: Iterable[Stretch]) -> Iterator[Attempt]:
    """At its fastest: a short prompt that is in its cache, and no probabilities."""
    with httpx2.Client(base_url=address, trust_env=False, timeout=PATIENCE) as http:

        def complete(prompt: str, tokens: int) -> str:
            body = {"prompt": prompt, "n_predict": tokens, "temperature": 0, "stop": ["\n"], "id_slot": 0}
            return str(http.post("completion", json=body).raise_for_status().json()["content"])

        for stretch in stretches:
            start = stretch.above.find("\n", max(len(stretch.above) - _CHARACTERS_ABOVE, 0)) + 1
            for above, enter, text in _lines_of(stretch):
                complete(above[start:], 1)
                sent = time.perf_counter()
                # The indent's last space belongs to the next word's token.
                offered = complete(above[start:] + enter.removesuffix(" "), _MOST_TOKENS)
                yield Attempt(time.perf_counter() - sent, _is_same(offered, text))


def _lines_of(stretch: Stretch) -> Iterator[_Line]:
    above, _, indent = stretch.above.rpartition("\n")
    for line in (indent + stretch.text).split("\n"):
        yield _Line(above, "\n" + line.removesuffix(line.lstrip()), line.lstrip())
        above += "\n" + line


def _is_same(one: str, other: str) -> bool:
    return "".join(one.split()) == "".join(other.split())
