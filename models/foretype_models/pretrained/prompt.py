"""Makes the pretrained model's prompt. All but its end depends only on where the edit in progress began.

So the model reads a place once, and after that only the keys that are typed there.
"""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from foretype_models.experts.context import Query
from foretype_models.pretrained.drafter import TextPrompt
from foretype_models.pretrained.like_code import chunk_text, like_chunks
from foretype_models.project.record import FileRecord
from foretype_models.text.edit import Edit
from foretype_models.text.lines import end_of_line

# Characters.
_ABOVE, _BELOW, _REPLACED, _EDITS, _ONE_EDIT = 1600, 600, 500, 600, 400
_STRIDE = 1600  # by which the start moves in a long edit. Each move costs a new reading.
_LOOKED_UP = 4000
_LINE_ENDS, _WORD = (";", "{", "}"), re.compile(r"\w")


class _Region(NamedTuple):
    """The whole lines that are being edited."""

    start: int
    end: int  # past the line break
    edit: Edit | None


class PromptBuilder:
    def __init__(self) -> None:
        self._looked_up: tuple[str, str] = "", ""
        self._like = ""
        self._sources: dict[str, FileRecord] = {}  # of the like code
        self._redacted: WeakKeyDictionary[Edit, str] = WeakKeyDictionary()

    def at(self, query: Query) -> TextPrompt:
        text, region = query.text, _region(query)
        anchor = region.start + (query.offset - region.start) // _STRIDE * _STRIDE
        first = max(anchor - _ABOVE, 0)
        first = text.find("\n", first, anchor) + 1 or first if first else 0
        replaced = _first_lines(_before_the_edit(query, region), _REPLACED)
        like = self._like_code(query, text[max(anchor - _LOOKED_UP, 0) : anchor] + replaced)
        return TextPrompt(
            like + self._recent_edits(query, region.edit) + "\n" + replaced,
            _first_lines(text[region.end : region.end + 2 * _BELOW], _BELOW),
            "\n" + _heading(query, query.key),
            text[first : query.offset],
        )

    def _like_code(self, query: Query, above: str) -> str:
        """It is kept while other files are indexed. Keys cannot tell two projects apart, but records do."""
        records = query.snapshot.records
        is_current = self._sources and all(records.get(key) is it for key, it in self._sources.items())
        if not is_current or (query.key, above) != self._looked_up:
            chunks = like_chunks(query, above)
            self._looked_up, self._sources = (query.key, above), {it.key: records[it.key] for it in chunks}
            self._like = "".join(
                f"{_heading(query, it.key)}{chunk_text(records[it.key], it.start)}\n" for it in chunks
            )
        return self._like

    def _recent_edits(self, query: Query, in_progress: Edit | None) -> str:
        """The lines that they left, the latest last. A file that the project ignores has no record."""
        found = ""
        for edit in reversed(query.edits):
            is_shared = edit.key in query.snapshot.counts_for(edit.language).records
            if edit is in_progress or not (edit.key == query.key or is_shared):
                continue
            # A query's edits of other plain files are redacted already.
            is_safe = edit.key == query.key or edit.language.is_plain
            lines = _lines_of(edit, edit.text) if is_safe else self._redacted_lines(edit)
            if len(found) + len(lines) > _EDITS:
                break
            found = lines * (lines not in found) + found
        return found

    def _redacted_lines(self, edit: Edit) -> str:
        if edit not in self._redacted:
            self._redacted[edit] = _lines_of(edit, edit.language.redacted(edit.text))
        return self._redacted[edit]


def line_end(query: Query) -> str:
    """What stands between the cursor and the prompt's `after`."""
    return query.text[query.offset : _region(query).end][:_BELOW]


def _region(query: Query) -> _Region:
    text, offset = query.text, query.offset
    edits = (it for it in reversed(query.edits) if it.key == query.key and it.text == text)
    edit = next((it for it in edits if it.line_start <= offset <= end_of_line(text, it.end)), None)
    end = text.find("\n", max(edit.end - 1, offset) if edit else offset) + 1 or len(text)
    return _Region(edit.line_start if edit else text.rfind("\n", 0, offset) + 1, end, edit)


def _before_the_edit(query: Query, region: _Region) -> str:
    """Nothing if the line was only half written: the model would end it at the same place again."""
    text, (start, end, edit) = query.text, region
    first, last, deleted = (edit.start, edit.end, edit.old) if edit else (query.offset, query.offset, "")
    written, rest = text[start:first] + deleted, text[last:end]
    was_open = written.strip() and not written.rstrip().endswith(_LINE_ENDS)
    return "" if was_open and not _WORD.search(deleted + rest) else written + rest


def _heading(query: Query, key: str) -> str:
    return query.language.comment(key.rpartition("/")[2] or query.language.name) + "\n"


def _lines_of(edit: Edit, text: str) -> str:
    """The edit's lines in a text that has the same lines as its own."""
    first = edit.text.count("\n", 0, edit.start)
    count = edit.text.count("\n", edit.start, edit.end - 1) + 1
    lines = text.split("\n", first + count)[first : first + count]
    return _first_lines("".join(f"{it.rstrip()}\n" for it in lines if it.strip()), _ONE_EDIT)


def _first_lines(text: str, most: int) -> str:
    return text if len(text) <= most else text[: text.rfind("\n", 0, most) + 1]
