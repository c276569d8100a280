"""Repeats an edit of a comment in other comments: a mended word, a new tag, a deleted line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from foretype_models.completion.next_edit.privacy import brings_comment
from foretype_models.completion.next_edit.rewrites.evidence import ENOUGH, MOST_MATCHES, REACH, weighed
from foretype_models.completion.next_edit.rule import Example, Rule, Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.text.edit import Edit

_WORD_OR_MARK = re.compile(r"\w+|\S")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\w*\Z"), re.compile(r"\w*")
_ANCHOR_BEFORE, _ANCHOR_AFTER = re.compile(r"\S+\s*\Z"), re.compile(r"\s*\S+")
_LONGEST = 400  # characters
_NEAR = 80  # characters that are read on either side


@dataclass(frozen=True)
class CommentRewrite(Rule):
    """`old` becomes `new` between `before` and `after`, which hold an insertion in place."""

    before: str
    old: str
    new: str
    after: str

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        if all(it.key != source.key for it in examples) and brings_comment(self.new, source.text):
            return []
        found = list(islice(self._matches(source), MOST_MATCHES))
        old, new = (
            tuple(_WORD_OR_MARK.findall(self.before + it + self.after)) for it in (self.old, self.new)
        )
        places = [_example_at(source, it.start - len(self.before), it.end + len(self.after)) for it in found]
        weights = zip(found, weighed(old, new, places, examples), strict=True)
        return [site._replace(evidence=evidence) for site, evidence in weights if evidence >= ENOUGH]

    def _matches(self, source: Source) -> Iterator[Site]:
        text, wanted, result = (
            source.text,
            self.before + self.old + self.after,
            self.before + self.new + self.after,
        )
        edges = (r"(?<!\w)" * wanted[0].isalnum(), r"(?!\w)" * wanted[-1].isalnum())
        for found in re.finditer(re.escape(wanted).join(edges), text):
            start, end = found.start() + len(self.before), found.end() - len(self.after)
            around = text[max(found.end() - len(result), 0) : found.start() + len(result)]
            at = source.position_at(start)
            first, gap = source.ends[at - 1] if at else 0, source.gap_before(at)
            if first <= start and end <= first + len(gap) and not (wanted in result and result in around):
                changed = gap[: start - first] + self.new + gap[end - first :]
                yield from [Site(start, end, self.new)] * (source.language.lex(f"{changed} x") == ["x"])


def comment_rules(edit: Edit, before: Source) -> Iterator[tuple[Rule, Example]]:
    """The rules of an edit that changed no token. One of spaces alone has none."""
    text, old, new = before.text, edit.old, edit.text[edit.start : edit.end]
    if old.split() == new.split() or max(len(old), len(new)) > _LONGEST:
        return
    start, end = edit.start, edit.start + len(old)
    above, below = text[max(start - _NEAR, 0) : start], text[end : end + _NEAR]
    head = _found(_WORD_BEFORE, above) * any(it[:1].isalnum() for it in (old + below, new + below))
    tail = _found(_WORD_AFTER, below) * any(it[-1:].isalnum() for it in (above + old, above + new))
    old, new, start, end = head + old + tail, head + new + tail, start - len(head), end + len(tail)
    anchors = (
        [("", "")]
        if old.strip()
        else [(_found(_ANCHOR_BEFORE, above), ""), ("", _found(_ANCHOR_AFTER, below))]
    )
    for left, right in anchors:
        if left + old + right:
            yield (
                CommentRewrite(left, old, new, right),
                _example_at(before, start - len(left), end + len(right)),
            )


def _found(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""


def _example_at(source: Source, start: int, end: int) -> Example:
    above, below = source.text[max(start - _NEAR, 0) : start], source.text[end : end + _NEAR]
    sides = (_WORD_OR_MARK.findall(above)[::-1], _WORD_OR_MARK.findall(below))
    left, right = ((*it, *[""] * REACH)[:REACH] for it in sides)
    return Example(source.key, start, left, right)
