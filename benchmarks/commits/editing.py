"""Makes the changes of one file, and accepts every ghost text and next edit that is right."""

import re
from collections import Counter
from itertools import takewhile

from benchmarks.client.lsp import Client
from benchmarks.client.positions import Position, offset_of, position_after
from benchmarks.commits.changes import Change, changes_between
from benchmarks.errors import ResponseError
from benchmarks.tokens import TOKEN, WORD, Token

_LOOKAHEAD = 400  # characters past a change in which a ghost text may end


class Buffer:
    """An open document, addressed by offsets."""

    def __init__(self, client: Client, uri: str, text: str) -> None:
        self.client, self.uri, self.text = client, uri, text
        client.open_document(uri, text)

    def position(self, offset: int) -> Position:
        return position_after(self.text[:offset])

    def offsets(self, span: dict[str, Position]) -> tuple[int, int]:
        return offset_of(self.text, span["start"]), offset_of(self.text, span["end"])

    def replaced(self, start: int, end: int, text: str) -> str:
        return self.text[:start] + text + self.text[end:]

    def replace(self, start: int, end: int, text: str) -> None:
        if start != end or text:
            self.client.change(self.uri, text, self.position(start), self.position(end))
            self.text = self.replaced(start, end, text)

    def ghost(self, cursor: int) -> tuple[str, int]:
        """What accepting puts after the cursor, and how many characters after it that replaces."""
        position = self.position(cursor)
        for item in self.client.ghosts_at(self.uri, position)[:1]:
            start, end = self.offsets(item.get("range") or {"start": position, "end": position})
            text = item["insertText"]
            return (text if isinstance(text, str) else text["value"])[cursor - start :], end - cursor
        return "", 0


def edit_file(
    buffer: Buffer, new: str, made: set[tuple[str, str]], tally: Counter[str], is_pasted: bool
) -> None:
    """Turns the buffer into `new` and closes it. `made` collects the changes of the whole commit."""
    pending = changes_between(buffer.text, new)
    proposed = _next_edit(buffer, 0, pending, tally) if made and buffer.text else None
    while pending:
        change = proposed or pending[0]
        pending.remove(change)
        tally.update(changes=1, repeats=(change.old, change.new) in made)
        made.add((change.old, change.new))
        if proposed or is_pasted:
            buffer.replace(change.start, change.end, change.new)
            cursor = change.start + len(change.new if proposed else change.new.removesuffix("\n"))
        else:
            cursor = _type_change(buffer, change, tally)
        for later in pending:
            if later.start >= change.end:
                later.start += len(change.new) - len(change.old)
        proposed = _next_edit(buffer, cursor, pending, tally)
    buffer.client.close_document(buffer.uri)


def _type_change(buffer: Buffer, change: Change, tally: Counter[str]) -> int:
    """Types one change, and returns where the cursor ends."""
    wanted = change.new.removesuffix("\n")
    cursor, stop = change.start, change.start + len(wanted)
    buffer.replace(change.start, change.end, change.new[len(wanted) :])
    goal = buffer.replaced(cursor, cursor, wanted)
    # The text is not cut short, or a comment that ends further on would read as code.
    reached = takewhile(lambda it: it.start() < stop + _LOOKAHEAD, TOKEN.finditer(goal))
    near = [it for it in reached if it.start() >= cursor]
    tokens = [it for it in near if it.start() < stop and not it["comment"]]
    literals, token_ends = list(filter(_is_literal, tokens)), {it.end() for it in near}
    tally.update(keys=sum(_keys(it[0]) for it in tokens), literal_keys=sum(_keys(it[0]) for it in literals))
    for place in (place for token in tokens for place in _places_to_ask(token)):
        if place < cursor:
            continue
        buffer.replace(cursor, cursor, goal[cursor:place])
        cursor = place
        ghost, overwritten = buffer.ghost(cursor)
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
