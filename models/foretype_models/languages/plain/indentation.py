"""Indents a new line of a plain file as the file indents lines like it."""

import re
from itertools import pairwise

from foretype_models.languages.plain.brackets import CLOSER_OF, OPENER_OF, open_bracket, open_tag

_LINE = re.compile(r"^(?P<indent>[ \t]*+)(?P<first></|\w+|\S)(?P<more>.*)", re.MULTILINE)
_NEARBY = 6000  # characters on each side in which like lines are looked for


def indent_between(before: str, line: str, after: str) -> str:
    """The indent of `line`. The texts around it have LF for line breaks, and `before` ends with one."""
    upper = list(_LINE.finditer(before[-_NEARBY:]))[len(before) > _NEARBY :]
    if not upper or not (new := _LINE.match(line)):
        return ""
    if (opened := _opening(before, new["first"])) is not None:
        opening = before[before.rfind("\n", 0, opened) + 1 : opened]
        return opening[: len(opening) - len(opening.lstrip())]
    last, lower = upper[-1], list(_LINE.finditer(after[:_NEARBY].partition("\n")[2]))
    pairs = [*reversed([*pairwise(upper)]), *pairwise(lower)]
    alike = [(one, other) for one, other in pairs if _ending(one) == _ending(last)]
    if not alike:
        opens = _ending(last) in (*CLOSER_OF, ":", "start tag")
        return last["indent"] + _unit(pairs) * opens

    def likeness(pair: tuple[re.Match[str], re.Match[str]]) -> tuple[bool, ...]:
        one, other = pair
        return (
            other["first"] == new["first"],
            (other.start() - one.end() > 1) == (not before[:-1].rpartition("\n")[2].strip()),
            one["first"] == last["first"],
            one["indent"] == last["indent"],
        )

    old, indent = (it["indent"] for it in max(alike, key=likeness))
    if len(indent) >= len(old):
        return last["indent"] + indent[len(old) :]
    return last["indent"][: max(len(last["indent"]) - len(old) + len(indent), 0)]


def _opening(before: str, first: str) -> int | None:
    """Where the bracket or the element starts that a line's first token closes."""
    if first == "</":
        return tag.start() if (tag := open_tag(before)) else None
    return open_bracket(before) if first in OPENER_OF else None


def _ending(line: re.Match[str]) -> str:
    text = line[0].rstrip()
    if text.endswith(">") and line["first"] == "<" and open_tag(text):
        return "start tag"
    return text[-1] if text[-1] in "([{:,=>\\" else ""


def _unit(pairs: list[tuple[re.Match[str], re.Match[str]]]) -> str:
    steps = [other["indent"][len(one["indent"]) :] for one, other in pairs]
    return max(filter(None, steps), key=steps.count, default="    ")
