"""Writes a call's arguments or a method's parameters in a new order, with their comments and line breaks."""

import re
from collections.abc import Callable, Sequence

from foretype_models.languages.java.next_edit.source import JavaSource

_LABEL = re.compile(r"\s*/\*[^*]*\*/ ?")  # of an argument, as in `/* force= */ true`


def rearranged(
    source: JavaSource, opener: int, wanted: Sequence[int | str], text_of: Callable[[int, int], str]
) -> tuple[str, tuple[int, int] | None] | None:
    """The text between the brackets, and where its first new item is. None if a comment would be lost.

    `wanted` holds an old item's index or a new one's text. `text_of` gives the text of a range of positions.
    """
    items, closer = source.code.items(opener), source.code.closer[opener]
    gaps = [source.gap_before(start) for start, _ in items]
    tails = [gap if (gap := source.gap_before(end)).strip() else "" for _, end in items]  # comments
    for removed in set(range(len(items))).difference(wanted):
        if tails[removed] or (gaps[removed].strip() and not _LABEL.fullmatch(gaps[removed])):
            return None
    opening = gaps[0][: len(gaps[0]) - len(gaps[0].lstrip())] if items else ""
    written, selection = "", None
    for item in wanted:
        gap, text = (
            (" ", item) if isinstance(item, str) else (gaps[item] or " ", text_of(*items[item]) + tails[item])
        )
        written += f",{gap}" if written else gap if gap.strip() else opening
        if isinstance(item, str):
            selection = selection or (len(written), len(written) + len(text))
        written += text
    closing = source.gap_before(closer)
    if not items:
        return written + (f" {closing.lstrip()}" if closing.strip() else ""), selection
    return written + ("" if tails[-1] else closing), selection
