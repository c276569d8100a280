"""An edit that the user made, in characters and in tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from foretype_models.text.language import Language
from foretype_models.text.lines import end_of_line
from foretype_models.text.token_buffer import Cursor, shared_prefix

MOST_EDITS = 16  # that count as recent
_LONGEST = 2000  # characters; more than this was pasted or reformatted, or has been typed for long
_LONG_TYPED = 64  # tokens


class ChangedLines(NamedTuple):
    """The tokens of the lines around a change, of which `tokens[start:end]` differ."""

    tokens: tuple[str, ...] = ()
    start: int = 0
    end: int = 0

    @property
    def changed(self) -> tuple[str, ...]:
        return self.tokens[self.start : self.end]


@dataclass(frozen=True, eq=False)
class Edit:
    """One thing that the user did: `text[start:end]` now stands where `old` was."""

    key: str  # the file's
    text: str
    start: int
    end: int
    old: str
    project: object = None  # equal for the edits of one project, since a key is only a path within it
    language: Language = field(kw_only=True)

    @property
    def line_start(self) -> int:
        return self.text.rfind("\n", 0, self.start) + 1

    @property
    def lines(self) -> str:
        """The lines that it left behind."""
        return self.text[self.line_start : end_of_line(self.text, self.end)]

    @property
    def old_lines(self) -> str:
        text = self.text
        return text[self.line_start : self.start] + self.old + text[self.end : end_of_line(text, self.end)]

    @property
    def text_before(self) -> str:
        return self.text[: self.start] + self.old + self.text[self.end :]

    @cached_property
    def tokens(self) -> tuple[ChangedLines, ChangedLines]:
        """Its lines before and after. Those of a long edit count as unchanged."""
        old, new = self.old_lines, self.lines
        if max(len(old), len(new)) > _LONGEST:
            return ChangedLines(), ChangedLines()
        olds, news = self.language.lex(old), self.language.lex(new)
        head = shared_prefix(olds, news)
        tail = shared_prefix(olds[head:][::-1], news[head:][::-1])
        return ChangedLines(tuple(olds), head, len(olds) - tail), ChangedLines(
            tuple(news), head, len(news) - tail
        )


class EditsAtCursor(NamedTuple):
    """The recent edits as seen from one token. This stays equal while its letters are typed."""

    deleted: ChangedLines = ChangedLines()  # by the edit in progress, less what has been typed again
    typed: int = 0  # the tokens above the cursor that this edit has put in their place
    is_at_start: bool = False  # of what it deleted
    finished: tuple[Edit, ...] = ()  # the latest first

    @staticmethod
    def of(edits: Sequence[Edit], key: str, text: str, cursor: Cursor) -> "EditsAtCursor":
        """`edits` come oldest first, and `text` is that of the file `key`."""
        here = next((it for it in reversed(edits) if _is_in_progress(it, key, text, cursor)), None)
        finished = tuple(
            it for it in reversed(edits) if it is not here and any(side.changed for side in it.tokens)
        )
        if here is None:
            return EditsAtCursor(finished=finished)
        old_lines, line_end = here.old_lines, end_of_line(text, here.end)
        if max(len(old_lines), line_end - here.line_start) > _LONGEST:
            return EditsAtCursor(typed=_LONG_TYPED, finished=finished)
        lex = here.language.lex
        olds, above, below = (
            lex(old_lines),
            lex(text[here.line_start : cursor.start]),
            lex(text[cursor.end : line_end]),
        )
        head = shared_prefix(olds, above)
        tail = shared_prefix(olds[head:][::-1], below[::-1])
        deleted = ChangedLines(tuple(olds), head, len(olds) - tail)
        if not deleted.changed:
            return EditsAtCursor(typed=len(above) - head, finished=finished)
        is_at_start = not text[here.start : cursor.start].strip()
        return EditsAtCursor(deleted, len(above) - head, is_at_start, finished)


def _is_in_progress(edit: Edit, key: str, text: str, cursor: Cursor) -> bool:
    is_near = edit.key == key and edit.start <= cursor.end and edit.text == text
    return is_near and cursor.start <= end_of_line(text, edit.end)
