"""Reads each recent edit once, and keeps the rules that it gives."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from foretype_models.completion.next_edit.edit_rules import Circumstances, EditRules
from foretype_models.completion.next_edit.rewrites.comments import comment_rules
from foretype_models.completion.next_edit.rule import Example, Rule, Site, TokenChange, UseMender, with_sites
from foretype_models.completion.next_edit.source import Source
from foretype_models.errors import TooDeepError
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import Edit
from foretype_models.text.language import Language

MAX_FILE_LENGTH = 500_000
"""Characters. The edits of a longer file are not kept."""

_MOST_AGE = 2  # edits that do something else, which a rule outlives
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


class Searched(NamedTuple):
    """A rule's sites in a file, which hold for this text and until the rule has a later example."""

    text: str
    example: Example
    sites: list[Site]


class EditHistory:
    """One editor's caches for next edit."""

    def __init__(self) -> None:
        self.searched: dict[tuple[Rule, str], Searched] = {}  # by rule and file
        self._readings: dict[Edit, _Reading] = {}
        self._last = _Reading()  # outlives its edit, which further keys or a flood of edits may replace
        self._source: Source | None = None

    def source(self, key: str, text: str, language: Language, snapshot: ProjectSnapshot) -> Source:
        """Only what differs from the last one of this file is lexed."""
        rules, last = language.service(EditRules), self._source
        if last is None or (last.key, last.language) != (key, language):
            last = rules.open(key, language)
        self._source = rules.version(last, text, snapshot)
        return self._source

    def live_rules(self, edits: Sequence[Edit], snapshot: ProjectSnapshot) -> list[LiveRule]:
        """The rules that the edits of one project leave to be offered, the newest first."""
        self._read_all(edits, snapshot)
        ages = dict(self._last.ages)
        for age, edit in enumerate(edits[::-1][: _MOST_AGE + 1]):
            ages |= {it: age for it in self._readings[edit].shown if it not in ages}
        live = []
        for rule in sorted(ages, key=ages.__getitem__):
            shown = {edit: it.shown[rule] for edit, it in self._readings.items() if rule in it.shown}
            origin = self._last.origins.get(rule) or next(iter(shown))
            live.append(LiveRule(rule, list(shown.values()) or [Example(origin.key)], ages[rule], origin))
        self.searched = {key: it for key, it in self.searched.items() if key[0] in ages}
        return live

    def _read_all(self, edits: Sequence[Edit], snapshot: ProjectSnapshot) -> None:
        known, self._readings = self._readings, {}
        # Applying all of a refactoring's edits at once can push its first edit out of the recent ones.
        origins = self._last.origins.values()
        is_flood = len(edits) > _MOST_UNREAD and all(it.project == edits[0].project for it in origins)
        unread = sum(it not in known for it in edits)
        reading = self._last if is_flood else _Reading()
        for number, edit in enumerate(edits):
            if edit in known:
                reading = known[edit]
            else:
                for rule in reading.ages:
                    if isinstance(rule, UseMender):
                        rule.remember(edit.key, edit.text_before)
                reading = _Reading({}, reading.ages, reading.origins)
                if number >= len(edits) - _MOST_UNREAD and is_searched(edit.text, edit.language):
                    with suppress(TooDeepError):
                        reading = self._read(edit, edits, reading, snapshot, unread == 1)
            self._readings[edit] = reading
        self._last = reading

    def _read(
        self, edit: Edit, edits: Sequence[Edit], earlier: _Reading, snapshot: ProjectSnapshot, is_alone: bool
    ) -> _Reading:
        before = self.source(edit.key, edit.text_before, edit.language, snapshot)
        after = self.source(edit.key, edit.text, edit.language, snapshot)
        change = _token_change(before, after, edit)
        mended, is_explained = _mended(edit, before, after, earlier)
        shown: dict[Rule, Example] = dict.fromkeys(mended, Example(edit.key))
        if not change:
            shown |= {} if is_explained else dict(comment_rules(edit, before))
        elif not is_explained and max(change.old_end, change.new_end) - change.start <= _MOST_TOKENS:
            typed_lines = {line for it in edits if it is not edit for line in it.lines.splitlines()}
            circumstances = Circumstances(snapshot, typed_lines, is_alone, self._last.ages)
            shown |= edit.language.service(EditRules).rules_of(change, circumstances)
        for rule, example in shown.items():
            numbers = (it.shown[rule].number for it in self._readings.values() if rule in it.shown)
            shown[rule] = example._replace(number=1 + max(numbers, default=0))
        ages = {it: 0 for it in shown if it.follows_declaration}
        # Mending one changed declaration does not age another, such as the field whose getter was renamed.
        older = {it: age + (not mended) for it, age in earlier.ages.items() if it not in ages}
        ages |= {it: age for it, age in older.items() if age <= _MOST_AGE}
        return _Reading(shown, ages, {it: earlier.origins.get(it, edit) for it in ages})


def is_searched(text: str, language: Language) -> bool:
    return len(text) <= language.service(EditRules).longest_file


def reaches(rule: Rule, origin: Edit, key: str, language: Language) -> bool:
    """Whether a rule can read a file: one in the language of its edit, or one that it names."""
    return language == origin.language or key in rule.foreign_files


def _mended(edit: Edit, before: Source, after: Source, earlier: _Reading) -> tuple[list[Rule], bool]:
    """The refactorings at whose sites an edit is, and whether it does no more than mend them."""
    found: list[Rule] = []
    is_explained = False
    for rule, origin in earlier.origins.items():
        if not isinstance(rule, UseMender) or not reaches(rule, origin, edit.key, edit.language):
            continue
        end = edit.start + len(edit.old)
        if sites := [it for it in rule.sites(before, ()) if it.start <= end and edit.start <= it.end]:
            found.append(rule)
            offered = with_sites(before.text, [it for it in sites if not it.is_unmended])[0]
            is_explained = is_explained or offered == edit.text or rule.learn(sites[0], after)
    return found, is_explained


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
