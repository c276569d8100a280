"""Chooses the lines that can be scored, types one of them, and adds up the results."""

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.client.lsp import Client, Json
from benchmarks.client.positions import Position, line_after_accepting, width
from benchmarks.scoring import rank_of, share
from benchmarks.tokens import TOKEN, WORD, is_name, scan

_TOKENS_PER_FILE = 2500


@dataclass
class Tally:
    """Ranks count from 1, and 0 is a miss."""

    names: list[int] = field(default_factory=list)
    names_typed: list[int] = field(default_factory=list)
    keywords: list[int] = field(default_factory=list)
    list_ms: list[float] = field(default_factory=list)
    ghost_ms: list[float] = field(default_factory=list)
    ghost: Counter[str] = field(default_factory=Counter)

    def report(self) -> Json:
        return {
            "names": _accuracy(self.names),
            "names_typed": _accuracy(self.names_typed),
            "keywords": _accuracy(self.keywords),
            "ghost": {
                "shown": self.ghost["shown"],
                "precision": share(self.ghost["right"], self.ghost["shown"]),
                "spaced": share(self.ghost["spaced"], self.ghost["right"]),
                "saved": share(self.ghost["saved"], self.ghost["characters"]),
            },
            "list_ms": _percentiles(self.list_ms),
            "ghost_ms": _percentiles(self.ghost_ms),
        }


def scored_rows(text: str) -> list[int]:
    """The rows near the top that hold code, and no part of a multi-line comment or text block."""
    rows: set[int] = set()
    spanned: set[int] = set()
    row = offset = count = 0
    for token in TOKEN.finditer(text):
        row += text.count("\n", offset, token.start())
        offset = token.start()
        if breaks := token[0].count("\n"):
            spanned.update(range(row, row + breaks + 1))
        elif not token["comment"]:
            rows.add(row)
            count += 1
        if count == _TOKENS_PER_FILE:
            break
    lines = text.split("\n")
    return sorted(row for row in rows - spanned if not re.match(r"\s*(import|package)\b", lines[row]))


def type_line(client: Client, uri: str, row: int, line: str, tally: Tally, *, ghost: bool) -> None:
    """Types one line of code into an empty row, and asks for suggestions at each token."""
    typed = accepted_to = 0  # characters, and tokens

    def position(column: int) -> Position:
        return {"line": row, "character": width(line[:column])}

    def offers(column: int, ask: Callable[[str, Position], list[Json]], times: list[float]) -> list[str]:
        """Types up to `column`, and returns the line as each item would leave it."""
        nonlocal typed
        start = time.perf_counter()
        if column > typed:
            client.change(uri, line[typed:column], position(typed))
            typed = column
        items = ask(uri, position(column))
        times.append(1e3 * (time.perf_counter() - start))
        return [line_after_accepting(line[:column], item) for item in items[:10]]

    tokens = list(scan(line))
    truth = [token[0] for token in tokens]
    tally.ghost["characters"] += sum(map(len, truth))
    for index, token in enumerate(tokens):
        word, start = token[0], token.start()
        if token["word"]:
            ranks = tally.names if is_name(word) else tally.keywords
            ranks.append(rank_of(word, offers(start, client.items_at, tally.list_ms), start))
        if ghost and index >= accepted_to:
            for text in offers(start, client.ghosts_at, tally.ghost_ms)[:1]:
                offered = [it[0] for it in TOKEN.finditer(text)]
                if len(offered) <= index or offered != truth[: len(offered)]:
                    tally.ghost["shown"] += 1
                    continue
                accepted_to = len(offered)
                tally.ghost["saved"] += sum(map(len, offered[index:])) - 1
                if any(map(WORD.match, offered[index:])):
                    tally.ghost.update(shown=1, right=1, spaced=line.startswith(text.rstrip()))
        if is_name(word) and len(word) > 1:
            tally.names_typed.append(rank_of(word, offers(start + 1, client.items_at, tally.list_ms), start))
    client.change(uri, line[typed:], position(typed))


def _accuracy(ranks: list[int]) -> Json:
    tops = {f"top{k}": share(sum(0 < rank <= k for rank in ranks), len(ranks)) for k in (1, 5, 10)}
    return {"n": len(ranks), **tops, "mrr": share(sum(1 / rank for rank in ranks if rank), len(ranks))}


def _percentiles(times: list[float]) -> Json:
    ordered = sorted(times) or [0.0]
    return {f"p{percent}": round(ordered[len(ordered) * percent // 100], 1) for percent in (50, 99)}
