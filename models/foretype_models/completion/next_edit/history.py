"""Reads each recent edit once, and keeps the rules that it gives."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from foretype_models.completion.next_edit.refactorings.detection import refactorings_of
from foretype_models.completion.next_edit.refactorings.refactoring import Refactoring
from foretype_models.completion.next_edit.refactorings.related_names import related_rules
from foretype_models.completion.next_edit.refactorings.rename import Rename
from foretype_models.completion.next_edit.rewrites.comments import comment_rules
from foretype_models.completion.next_edit.rewrites.rewrite import rewrite_rules
from foretype_models.completion.next_edit.rule import Example, Rule, Site, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.next_edit.trial import applied
from foretype_models.java.syntax.limits import TooDeepError
from foretype_models.java.types.index import TypeIndex
from foretype_models.text.edit import Edit

_MOST_AGE = 2  # edits that do something else, which a changed declaration's rule outlives
_MOST_UNREAD = 6  # of many edits that came at once, as from a search and replace, only the last are read
_MOST_TOKENS = 200


@dataclass
class _Reading:
    """What was made of one edit."""

    shown: dict[Rule, Example] = field(default_factory=dict)  # the rules that it is an example of
    ages: dict[Rule, int] = field(default_factory=dict)  # of the changed declarations' rules that live on
    origins: dict[Rule, Edit] = field(default_factory=dict)  # the edit that each of those came from


class LiveRule(NamedTuple):
    rule: Rule
    examples: list[Example]
    age: int  # how many edits have done something else since its last example
    origin: Edit  # its first example that is still known


class EditHistory:
    """One editor's caches for next edit."""

    def __init__(self) -> None:
        self.sites: dict[
            tuple[Rule, str], tuple[str, Example, list[Site]]
        ] = {}  # by key; for a text and an example
        self._readings: WeakKeyDictionary[Edit, _Reading] = WeakKeyDictionary()
        self._last = _Reading()  # outlives its edit, which further keys or a flood of edits may replace
        self._project: object = None
        self._source = Source("", "", TypeIndex())

    def source(self, key: str, text: str, index: TypeIndex) -> Source:
        """Only what differs from the last one of this file is lexed."""
        is_similar = key == self._source.key
        self._source = self._source.with_text(text, index) if is_similar else Source(key, text, index)
        return self._source

    def live_rules(self, edits: Sequence[Edit], index: TypeIndex) -> list[LiveRule]:
        """The rules that the edits of one project leave to be offered, the newest first."""
        if not edits:
            return []
        is_flood = (
            len(edits) > _MOST_UNREAD
            and edits[-1].project == self._project
            and edits[0] not in self._readings
        )
        reading = self._last if is_flood else _Reading()
        for number, edit in enumerate(edits):
            if edit not in self._readings:
                for rule in reading.ages:
                    if isinstance(rule, Refactoring):
                        rule.remember(edit.key, edit.text_before)
                self._readings[edit] = _Reading({}, reading.ages, reading.origins)
                if number >= len(edits) - _MOST_UNREAD:
                    with suppress(TooDeepError):
                        self._readings[edit] = self._read(edit, edits, reading, index)
            reading = self._readings[edit]
        self._last, self._project = reading, edits[-1].project
        live = []
        recent = list(enumerate(edits[::-1][: _MOST_AGE + 1]))[::-1]
        repeats = {
            rule: age
            for age, it in recent
            for rule in self._readings[it].shown
            if not rule.follows_declaration
        }
        for rule, age in sorted((reading.ages | repeats).items(), key=lambda it: it[1]):
            shown = {it: self._readings[it].shown[rule] for it in edits if rule in self._readings[it].shown}
            origin = reading.origins.get(rule) or next(iter(shown))
            live.append(LiveRule(rule, list(shown.values()) or [Example(origin.key)], age, origin))
        self.sites = {key: it for key, it in self.sites.items() if any(key[0] == each.rule for each in live)}
        return live

    def _read(self, edit: Edit, edits: Sequence[Edit], earlier: _Reading, index: TypeIndex) -> _Reading:
        before = self.source(edit.key, edit.text_before, index)
        after = self.source(edit.key, edit.text, index)
        change = _token_change(before, after, edit)
        mended, is_explained = _mended(edit, before, after, earlier)
        shown: dict[Rule, Example] = dict.fromkeys(mended, Example(edit.key))
        if change and not is_explained and max(change.old_end, change.new_end) - change.start <= _MOST_TOKENS:
            shown |= self._rules_of(
                change, [it.lines for it in edits if it is not edit and it.key == edit.key]
            )
        elif not change:
            shown |= dict(comment_rules(edit, before))
        for rule, example in shown.items():
            numbers = (self._readings[it].shown.get(rule) for it in edits if it in self._readings)
            shown[rule] = example._replace(number=1 + max((it.number for it in numbers if it), default=0))
        # Mending one changed declaration does not age another, such as the field whose getter was renamed.
        ages = {rule: age + (not mended) for rule, age in earlier.ages.items() if rule not in shown}
        ages = {
            **{it: 0 for it in shown if it.follows_declaration},
            **{it: age for it, age in ages.items() if age <= _MOST_AGE},
        }
        return _Reading(shown, ages, {it: earlier.origins.get(it, edit) for it in ages})

    def _rules_of(self, change: TokenChange, typed_lines: list[str]) -> dict[Rule, Example]:
        known = {it.identity: it for it in self._last.ages if isinstance(it, Refactoring)}
        found = [known.get(it.identity, it) for it in refactorings_of(change, typed_lines)]
        related = [rule for it in found if isinstance(it, Rename) for rule in related_rules(it)]
        shown: dict[Rule, Example] = dict.fromkeys([*found, *related], Example(change.after.key))
        # A rename says nothing of others of that name.
        is_only_renamed = any(isinstance(it, Rename) for it in found) and _changes_one_name(change)
        return shown if is_only_renamed else shown | dict(rewrite_rules(change))


def _mended(edit: Edit, before: Source, after: Source, earlier: _Reading) -> tuple[list[Rule], bool]:
    """The refactorings at whose sites an edit is, and whether it does no more than mend them."""
    found: list[Rule] = []
    is_explained = False
    for rule in earlier.ages:
        end = edit.start + len(edit.old)
        if isinstance(rule, Refactoring) and (
            sites := [it for it in rule.sites(before) if it.start <= end and edit.start <= it.end]
        ):
            found.append(rule)
            offered = applied(before.text, [Site(*it[:3]) for it in sites if not it.is_unmended])[0]
            is_explained = is_explained or offered == edit.text or rule.learn(sites[0], after)
    return found, is_explained


def _changes_one_name(change: TokenChange) -> bool:
    before, after, start, old_end, new_end = change
    pairs = zip(before.spellings(start, old_end), after.spellings(start, new_end), strict=False)
    return old_end == new_end and len({it for it in pairs if it[0] != it[1]}) == 1


def _token_change(before: Source, after: Source, edit: Edit) -> TokenChange | None:
    """The tokens that an edit changed; None if it changed only spaces and comments."""
    growth = len(after) - len(before)
    start = max(bisect_left(before.ends, edit.start) - 1, 0)
    end = min(bisect_right(before.starts, edit.start + len(edit.old)) + 1, len(before))
    if end + growth < start or before.tokens[end:] != after.tokens[end + growth :]:
        return None  # an unclosed comment or string has swallowed code
    # Tokens above the edit go first, so that `a, ` typed before `a` is not read as `, a` typed after it.
    for limit in (bisect_right(before.ends, edit.start), len(before)):
        while start < min(end, end + growth, limit) and before.spelling(start) == after.spelling(start):
            start += 1
        while start < min(end, end + growth) and before.spelling(end - 1) == after.spelling(end + growth - 1):
            end -= 1
    return TokenChange(before, after, start, end, end + growth) if growth or start < end else None
