"""Recent edits as another file may see them. Those of a plain file may hold secrets, so they are redacted."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from foretype_models.text.edit import Edit
from foretype_models.text.lines import end_of_line

_MOST_CHARACTERS = 80_000  # that are redacted for one file, since a request may have to wait for it
_redacted: WeakKeyDictionary[Edit, Edit | None] = WeakKeyDictionary()


def edits_seen_from(key: str, edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """Both come oldest first. An edit of values or comments alone is left out."""
    seen, room = [], _MOST_CHARACTERS
    for edit in reversed(edits):
        if edit.key == key or not edit.language.is_plain:
            seen.append(edit)
        elif (size := len(edit.text) + len(edit.old)) <= room:
            room -= size
            if edit not in _redacted:
                _redacted[edit] = _redact(edit)
            seen += filter(None, [_redacted[edit]])
    return tuple(reversed(seen))


def _redact(edit: Edit) -> Edit | None:
    """It replaces whole lines, and its text ends with them. What is a value depends on the whole file."""
    first = _count_lines(edit.text[: edit.line_start])
    end = -_count_lines(edit.text[end_of_line(edit.text, edit.end) :]) or None
    old, new = (edit.language.redacted(it).split("\n")[:end] for it in (edit.text_before, edit.text))
    text, old_lines, lines = "\n".join(new), "\n".join(old[first:]), "\n".join(new[first:])
    if old_lines.split() == lines.split():
        return None
    return replace(edit, text=text, start=len(text) - len(lines), end=len(text), old=old_lines)


def _count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
