"""Makes the changes of one file, and accepts every ghost text and next edit that is right."""

import re
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from benchmarks.commits.buffer import Buffer
from benchmarks.commits.changes import Change, changes_between
from benchmarks.errors import ResponseError
from benchmarks.tokens import KEYWORDS, WORD, Token

_LOOKAHEAD = 400  # characters past a change in which a ghost text may end
_PATIENCE_AFTER_MOVING = 3.0  # seconds, in which a person thinks about the change


@dataclass(frozen=True)
class Typist:
    """How changes are made, and what was counted so far."""

    token: re.Pattern[str]
    pastes: bool  # each change at once
    scores_list: bool  # instead of ghost text
    patience: float  # seconds after which ghost text is not seen
    tally: Counter[str] = field(default_factory=Counter)
    ghost_seconds: list[float] = field(default_factory=list)

    def ghost_seen(self, buffer: Buffer, cursor: int, has_just_moved: bool) -> tuple[str, int]:
        started = time.perf_counter()
        ghost = buffer.ghost(cursor)
        self.ghost_seconds.append(time.perf_counter() - started)
        patience = max(self.patience, _PATIENCE_AFTER_MOVING) if has_just_moved else self.patience
        return ghost if self.ghost_seconds[-1] <= patience else ("", 0)


def edit_file(buffer: Buffer, new: str, made: set[tuple[str, str]], typist: Typist) -> None:
    """Turns the buffer into `new` and closes it. `made` collects the changes of the whole commit."""
    pending, tally = changes_between(buffer.text, new, typist.token), typist.tally
    proposed = _next_edit(buffer, 0, pending, tally) if made and buffer.text else None
    while pending:
        change = proposed or pending[0]
        pending.remove(change)
        tally.update(changes=1, repeats=(change.old, change.new) in made)
        made.add((change.old, change.new))
        if proposed or typist.pastes:
            buffer.replace(change.start, change.end, change.new)
            cursor = change.start + len(change.new if proposed else change.new.removesuffix("\n"))
        else:
            cursor = _type_change(buffer, change, typist)
        for later in pending:
            if later.start >= change.end:
                later.start += len(change.new) - len(change.old)
        proposed = _next_edit(buffer, cursor, pending, tally)
    buffer.client.close_document(buffer.uri)


def _type_change(buffer: Buffer, change: Change, typist: Typist) -> int:
    """Types one change, and returns where the cursor ends."""
    wanted, tally = change.new.removesuffix("\n"), typist.tally
    cursor, stop = change.start, change.start + len(wanted)
    buffer.replace(change.start, change.end, change.new[len(wanted) :])
    goal = buffer.replaced(cursor, cursor, wanted)
    # The text is not cut short, or a comment that ends further on would read as code.
    reached = takewhile(lambda it: it.start() < stop + _LOOKAHEAD, typist.token.finditer(goal))
    near = [it for it in reached if it.start() >= cursor]
    tokens = [it for it in near if it.start() < stop and not it["comment"]]
    literals, token_ends = list(filter(_is_literal, tokens)), {it.end() for it in near}
    tally.update(keys=sum(_keys(it[0]) for it in tokens), literal_keys=sum(_keys(it[0]) for it in literals))
    for token, place in ((it, at) for it in tokens for at in _places_to_ask(it)):
        if place < cursor:
            continue
        buffer.replace(cursor, cursor, goal[cursor:place])
        cursor = place
        if typist.scores_list:
            if place == token.start() and WORD.match(token[0]) and token[0] not in KEYWORDS:
                tally.update(["names", f"rank {buffer.rank(cursor, token[0])}"])
            continue
        ghost, overwritten = typist.ghost_seen(buffer, cursor, has_just_moved=place == tokens[0].start())
        if not ghost.strip():
            continue
        offered = re.compile(r"\s*".join(["", *map(re.escape, "".join(ghost.split()))])).match(goal, cursor)
        if not offered or offered.end() not in token_ends or offered.end() > stop + overwritten:
            tally["shown"] += 1
            continue
        end = min(offered.end(), stop)
        tally["saved"] += _keys(goal[cursor:end]) - 1
        for literal in literals:
            tally["literal_saved"] += _keys(goal[max(literal.start(), cursor) : min(literal.end(), end)])
        if WORD.search(ghost) or re.search(r"[\"'\d]", ghost):
            tally.update(shown=1, right=1, long="\n" in ghost.strip())
        buffer.replace(cursor, cursor, goal[cursor:end])
        cursor = end
    buffer.replace(cursor, cursor, goal[cursor:stop])
    return stop


def _next_edit(buffer: Buffer, cursor: int, pending: list[Change], tally: Counter[str]) -> Change | None:
    """The pending change that the server proposes, if any."""
    where = {"textDocument": {"uri": buffer.uri}, "position": buffer.position(cursor)}
    try:
        edits = (buffer.client.request("foretype/nextEdit", **where) or {}).get("edits")
    except ResponseError:
        return None
    if not edits or edits[0]["uri"] != buffer.uri:
        return None
    result = buffer.replaced(*buffer.offsets(edits[0]["range"]), edits[0]["newText"])
    right = next((it for it in pending if result == buffer.replaced(it.start, it.end, it.new)), None)
    tally.update(edits_shown=1, edits_right=int(right is not None))
    return right


def _places_to_ask(token: Token) -> range:
    """Before the token and, in a word or a literal, after its first character."""
    count = min(len(token[0]), 2 if token["word"] or _is_literal(token) else 1)
    return range(token.start(), token.start() + count)


def _is_literal(token: Token) -> bool:
    return token[0][0] in "\"'0123456789"


def _keys(text: str) -> int:
    return len("".join(text.split()))
