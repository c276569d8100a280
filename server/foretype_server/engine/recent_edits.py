"""Joins an editor's keystrokes into edits, such as one rename or one changed call. They stay in memory."""

from collections import deque
from dataclasses import dataclass

from foretype_models.completion.next_edit.history import MAX_FILE_LENGTH, EditHistory
from foretype_models.text.edit import MOST_EDITS, Edit
from foretype_models.text.lines import end_of_line
from foretype_models.text.token_buffer import shared_prefix
from foretype_server.engine.document import Document


@dataclass(eq=False)
class _Region:
    """A stretch of the document that is being edited, and the text that it had before."""

    start: int
    end: int
    old: str
    edit: Edit | None = None  # None while the message that changes it is being applied


class RecentEdits:
    """An edit stays open, and grows, while changes keep coming on its lines. Each cursor has its own."""

    def __init__(self) -> None:
        self.history = EditHistory()  # what the predictor has made of them
        self._finished: deque[Edit] = deque(maxlen=MOST_EDITS)
        self._is_whole_change = False  # the last change was more than a key
        self._document: Document | None = None
        self._regions: list[_Region] = []

    def all(self, project: object = None) -> list[Edit]:
        """Those of one project, the oldest first."""
        edits = [*self._finished, *(it.edit for it in self._regions if it.edit)]
        return [it for it in edits if it.project == project]

    def clear(self) -> None:
        self._finished.clear()
        self.history, self._document, self._regions = EditHistory(), None, []

    def changing(self, document: Document, start: int, end: int, new: str) -> None:
        """Notes a change that is about to be made. Call `changed` after the last one of a message."""
        text = document.text
        if max(len(text), len(new)) > MAX_FILE_LENGTH:
            self.clear()
            return
        if document is not self._document:
            self._finished.extend(it.edit for it in self._regions if it.edit)
            self._document, self._regions = document, []
        start, end, new = _narrowed(text, start, end, new)
        if start == end and not new:
            return
        self._is_whole_change = end - start + len(new) > 1
        growth = len(new) - (end - start)
        near = [it for it in self._regions if end_of_line(text, min(it.end, end)) >= max(it.start, start)]
        self._regions = [it for it in self._regions if it not in near][-MOST_EDITS:]
        for region in self._regions:
            if region.start >= end:
                region.start, region.end = region.start + growth, region.end + growth
        if near or not new.lstrip().startswith("import "):  # an import comes along with an accepted name
            merged = _merged(text, near, start, end)
            merged.end += growth
            self._regions.append(merged)

    def changed(self, document: Document, key: str, project: object = None) -> None:
        if document is not self._document:
            return
        text, regions = document.text, self._regions
        if any(it.edit is None for it in regions):
            self._finished.extend(it.edit for it in regions if it.edit)
            regions = [it for it in regions if it.edit is None]
        self._regions = [it for it in regions if text[it.start : it.end] != it.old]
        if len(self._regions) < len(regions) and self._is_whole_change:
            self._finished.clear()  # the edit was undone, so it is not to be offered again
        for region in self._regions:
            region.edit = region.edit or Edit(
                key, text, region.start, region.end, region.old, project, language=document.language
            )


def _merged(text: str, regions: list[_Region], start: int, end: int) -> _Region:
    """One region that covers these and [start:end]."""
    at = first = min([start, *(it.start for it in regions)])
    last, old = max([end, *(it.end for it in regions)]), ""
    for region in sorted(regions, key=lambda it: it.start):
        old, at = old + text[at : region.start] + region.old, region.end
    return _Region(first, last, old + text[at:last])


def _narrowed(text: str, start: int, end: int, new: str) -> tuple[int, int, str]:
    """A change without what it leaves as it is. Some editors send whole lines, or the whole text."""
    old = text[start:end]
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    return start + head, end - tail, new[head : len(new) - tail]
