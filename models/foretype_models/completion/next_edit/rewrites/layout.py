"""Writes a rewrite's result: new tokens are spaced as in the user's edit, and kept ones as at the site."""

import re
from dataclasses import dataclass

from foretype_models.completion.next_edit.rewrites.pattern import (
    Abstraction,
    Hole,
    Match,
    Pattern,
    kept_elements,
)
from foretype_models.completion.next_edit.rewrites.precedence import Grip
from foretype_models.completion.next_edit.rule import TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.text.lines import newline_of
from foretype_models.text.tokens import LINE_BREAK

Replacement = tuple[int, int, str]
"""Two offsets, and the text to put between them."""

_BEFORE_AN_ITEM = ("(", ",")
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class RewriteLayout:
    pattern: Pattern
    gaps: tuple[str, ...]  # before each element
    grips: tuple[Grip, ...]  # on each element, of its neighbours in the pattern
    kept: dict[int, int]
    indent: str  # of the line that the edit starts on
    edges: tuple[str | None, str | None]  # the spaces before and after, where the edit changed them

    @staticmethod
    def of(change: TokenChange, sides: Abstraction) -> "RewriteLayout":
        before, after, start, old_end, new_end = change

        def edge(old: str, new: str) -> str | None:
            return new if {old, new} == {"", " "} else None

        def grip(first: int, end: int) -> Grip:
            left, right = Grip.around(after, first, end)
            return Grip(left * (first > start), right * (end < new_end))

        return RewriteLayout(
            sides.new,
            tuple(_without_comments(after.gap_before(at)) for at, _ in sides.new_spans),
            tuple(grip(*it) for it in sides.new_spans),
            kept_elements(sides.old, sides.new),
            before.indent_at(before.starts[start]),
            (
                edge(before.gap_before(start), after.gap_before(start)),
                edge(before.gap_before(old_end), after.gap_before(new_end)),
            ),
        )

    def apply(self, source: Source, found: Match) -> Replacement | None:
        """None if a comment would be lost."""
        first, last = found.spans[0][0], found.spans[-1][1]
        start, end = source.starts[first], source.ends[last - 1]
        line_end, indent = newline_of(source.text), source.indent_at(start)
        site_gaps = {n: source.gap_before(at) for n, (at, _) in enumerate(found.spans) if n}
        item_starts = {n for n, (at, _) in enumerate(found.spans) if source.tokens[at - 1] in _BEFORE_AN_ITEM}
        text = ""
        for n, element in enumerate(self.pattern):
            if n and (kept := self._kept_gap(n, site_gaps, item_starts)) is not None:
                text += site_gaps.pop(kept)
            elif n:
                text += self._new_gap(n, line_end, indent)
            if isinstance(element, Hole):
                value = source.slice(*found.holes[element])
                text += f"({value})" if self.grips[n].needs_brackets(source, value) else value
            elif element != LINE_BREAK:  # which the next gap holds
                text += element
        left, right = self.edges
        if left is not None and source.gap_before(first) in ("", " "):
            start, text = start - len(source.gap_before(first)), left + text
        if right is not None and source.gap_before(last) in ("", " "):
            end, text = end + len(source.gap_before(last)), text + right
        return None if any(gap.strip() for gap in site_gaps.values()) else (start, end, text)

    def _new_gap(self, n: int, line_end: str, indent: str) -> str:
        *above, last = _LINE_BREAK.split(self.gaps[n])
        return line_end * len(above) + indent + last.removeprefix(self.indent) if above else last

    def _kept_gap(self, n: int, site_gaps: dict[int, str], item_starts: set[int]) -> int | None:
        """Which of the site's gaps goes before element `n`: one between kept tokens, or a list's break."""
        own, previous = self.kept.get(n, -1), self.kept.get(n - 1, -2)
        if self.pattern[n - 1] in _BEFORE_AN_ITEM:
            for index, gap in site_gaps.items():
                if index in item_starts and index <= max(own, previous + 1) and _LINE_BREAK.search(gap):
                    return index
        return own if own == previous + 1 and own in site_gaps else None


def deletion(source: Source, first: int, last: int) -> Replacement | None:
    """Removes tokens with one of the spaces around them, or with their lines if nothing else is on them."""
    if any(source.gap_before(at).strip() for at in range(first + 1, last)):
        return None
    text, start, end = source.text, source.starts[first], source.ends[last - 1]
    line_start, line_end = source.line_around(start)[0], source.line_around(end)[1]
    left, right = text[line_start:start], text[end:line_end]
    if not left.strip() and not right.strip():
        line_break = _LINE_BREAK.match(text, line_end)
        return line_start, line_break.end() if line_break else line_end, ""
    if right.startswith(" ") and (not left or left[-1] in " \t(<["):
        return start, end + 1, ""
    ends_a_phrase = not right or right[0] in ",;)]>"
    return start - (left.endswith(" ") and bool(left.strip()) and ends_a_phrase), end, ""


def _without_comments(gap: str) -> str:
    """A comment that the user wrote is about that one place."""
    if not gap.strip():
        return gap
    *above, last = _LINE_BREAK.split(gap)
    return "\n" + last[: len(last) - len(last.lstrip())] if above else " "
