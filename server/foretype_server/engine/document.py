"""An open document, edited by line and column. Only LF, CRLF and CR end a line."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import Literal

import numpy as np

from foretype_models.languages.registry import language_of_document
from foretype_models.tensors.arrays import Integers
from foretype_models.text.source_file import MAX_SOURCE_BYTES

Encoding = Literal["utf-8", "utf-16", "utf-32"]
"""The unit in which columns are counted."""

_LINE_END = re.compile(r"\r\n?|\n")


class Document:
    """Lines and columns count from 0. An offset is an index into `text`."""

    def __init__(
        self, text: str, path: Path | None = None, encoding: Encoding = "utf-32", editor_id: str = "java"
    ) -> None:
        self.path = path  # None for a buffer that is no file
        self.editor_id = editor_id
        self.language = language_of_document(path.name if path else "", editor_id)
        self.text = ""
        self.encoding = encoding
        self._bytes = 0
        self._line_starts: Integers = np.zeros(1, np.int64)
        self.replace(0, 0, text)

    @property
    def is_too_large(self) -> bool:
        return self._bytes > MAX_SOURCE_BYTES

    def replace(self, start: int, end: int, new: str) -> None:
        self._bytes += _width(new, "utf-8") - _width(self.text[start:end], "utf-8")
        self.text = self.text[:start] + new + self.text[end:]
        new_end = start + len(new)
        # One more character on each side, since an edit can join or split a CRLF.
        line_ends = _LINE_END.finditer(self.text, max(start - 1, 0), new_end + 1)
        fresh = np.fromiter((match.end() for match in line_ends if match.end() <= new_end), np.int64)
        old = self._line_starts
        above, below = old[: max(old.searchsorted(start), 1)], old[old.searchsorted(end, "right") :]
        self._line_starts = np.concatenate([above, fresh, below + (new_end - end)])

    def offset_at(self, line: int, column: int) -> int:
        """Returns the offset of a position, or of the nearest place that exists."""
        if line < 0:
            return 0
        if line >= len(self._line_starts):
            return len(self.text)
        start = int(self._line_starts[line])
        end = int(self._line_starts[line + 1]) if line + 1 < len(self._line_starts) else len(self.text)
        before = self.text[start : min(end, start + max(column, 0))].rstrip("\r\n")
        if _width(before, self.encoding) <= max(column, 0):
            return start + len(before)
        lengths = range(1, len(before) + 1)
        return start + bisect_right(lengths, column, key=lambda n: _width(before[:n], self.encoding))

    def position_at(self, offset: int) -> tuple[int, int]:
        line = int(self._line_starts.searchsorted(offset, "right")) - 1
        return line, _width(self.text[self._line_starts[line] : offset], self.encoding)


def _width(text: str, encoding: Encoding) -> int:
    if encoding == "utf-32" or text.isascii():
        return len(text)
    if encoding == "utf-8":
        return len(text.encode("utf-8", "surrogatepass"))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
