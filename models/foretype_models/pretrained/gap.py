"""The place that ghost text fills when it is invoked by hand, and what must not be written there."""

import re
from itertools import pairwise
from typing import NamedTuple

from foretype_models.pretrained.drafter import DraftRequest
from foretype_models.pretrained.prompt_text import plain

_WORD = re.compile(r"\w")
_COUNTER = re.compile(r"\d+|\b\w\b")  # a loop may count in digits or letters
_REPEATED_END = re.compile(r"(.{2,60}?)\1{3,}\Z", re.DOTALL)
_LOOP_CHARACTERS = 32


class Gap(NamedTuple):
    typed: str  # the cursor's line, up to the cursor
    rest: str  # of that line
    after: str
    next_line: str  # the first of `after` that is not blank

    @classmethod
    def of(cls, request: DraftRequest) -> "Gap":
        typed, after = plain(request.prompt.before.rpartition("\n")[2]), plain(request.prompt.after)
        next_line = next((it.rstrip() for it in after.split("\n") if it.strip()), "")
        return cls(typed, plain(request.line_end).strip(), after, next_line)

    @property
    def ends_block(self) -> bool:
        """Then any number of lines may be missing. Elsewhere the code below waits for this one."""
        return not self.rest and (not self.next_line or _indent(self.next_line) < _indent(self.typed))

    def following(self, text: str) -> str:
        """What follows once this text is written at the cursor. It may hold the rest of the line itself."""
        return ("" if self.rest in text else self.rest) + "\n" + self.after

    def is_copy_of_next_line(self, text: str) -> bool:
        return (self.typed + text).strip() == self.next_line.strip() and bool(_WORD.search(self.next_line))

    def is_filled_before(self, line: str, written: list[str]) -> bool:
        """Whether a line after the first is the code below, or starts to repeat the `written` ones."""
        if self.next_line and line.rstrip() == self.next_line:
            return True
        if [_COUNTER.sub("", it) for it in written[-3:]] == [_COUNTER.sub("", line)] * 3:
            return True
        worded = [it for it in written if _WORD.search(it)]
        return bool(worded) and (line == worded[-1] or (worded[-1], line) in pairwise(worded))


def is_looping(line: str) -> bool:
    repeated = _REPEATED_END.search(line.lstrip()[-240:])
    return repeated is not None and len(repeated[0]) >= _LOOP_CHARACTERS


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
