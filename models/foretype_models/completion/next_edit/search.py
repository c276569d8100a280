"""Finds the next edit: the nearest place where a rule of a recent edit fits, in this file or another."""

import math
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from foretype_models.completion.next_edit.history import MOST_AGE, EditHistory
from foretype_models.completion.next_edit.privacy import brings_credential, may_leave_its_file
from foretype_models.completion.next_edit.rule import Neighbours, NextEdit, Rule, Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.suggestion import TextEdit, with_import_edits
from foretype_models.experts.context import Query
from foretype_models.java.syntax.code import simple_name
from foretype_models.java.syntax.limits import TooDeepError
from foretype_models.java.syntax.outline import outline
from foretype_models.project.project_counts import ProjectCounts
from foretype_models.text.edit import Edit
from foretype_models.text.token_buffer import TokenBuffer

MAX_FILE_LENGTH = 500_000
"""Characters. Each request pairs the brackets of the whole file."""

_ENOUGH = 8.0  # points, on the scale of `evidence.py`
_OTHER_FILE, _PASSED = 2.0, 6.0  # taken off; a site above the cursor may have been passed by
_MOST_SITES = 200
_MOST_FILES = 12  # searched in one request
_UNIT = re.compile(r"[\w$]+|\r\n|\W")

_Read = Callable[[str], str | None]


class _LiveRule(NamedTuple):
    rule: Rule
    examples: list[Neighbours]
    age: int  # how many edits have come since its last example
    edits: list[Edit]  # those of its examples


def next_edit(history: EditHistory, query: Query, edits: Sequence[Edit], read: _Read) -> NextEdit | None:
    """`edits` are those of the query's project."""
    edits = [it for it in edits if it.key == query.key or may_leave_its_file(it, query.snapshot)]
    live = _live_rules(history, edits, read) if len(query.text) <= MAX_FILE_LENGTH else []
    if not live:
        return None
    others = islice(_other_files(history, query, live, read), _MOST_FILES)
    for key, text, rules in chain([(query.key, query.text, live)], others):
        with suppress(TooDeepError):
            source = history.source(key, text)
            if found := _best_in(source, rules, query.offset if key == query.key else 0):
                return _suggestion(source, found[1], read(found[0].edits[-1].key) or "")
        if key != query.key:
            history.searched.update((it.rule, key, hash(text)) for it in rules)
    return None


def _live_rules(history: EditHistory, edits: Sequence[Edit], read: _Read) -> list[_LiveRule]:
    """The rules of the last few edits, the newest first, less those whose first edit has been taken back."""
    analysed = history.rules(edits)
    live: dict[Rule, _LiveRule] = {}
    for age, (_, rules) in enumerate(analysed[::-1][: MOST_AGE + 1]):
        for rule in rules:
            examples = {edit: others[rule] for edit, others in analysed if rule in others}
            if age == 0 or rule.follows_declaration:
                live.setdefault(rule, _LiveRule(rule, list(examples.values()), age, list(examples)))
    history.searched = {it for it in history.searched if it[0] in live}
    return [it for it in live.values() if it.edits[0].lines in (read(it.edits[0].key) or it.edits[0].text)]


def _best_in(source: Source, live: list[_LiveRule], cursor: int) -> tuple[_LiveRule, Site] | None:
    sites = [(it, _weighed_sites(source, it, cursor)) for it in live]
    offered = [(it, site) for it, found in sites for site in found if site.evidence >= _ENOUGH]
    if not offered:
        return None
    chosen, site = min(offered, key=lambda it: (it[1].end < cursor, it[0].age, it[1].start, -it[1].evidence))
    if chosen.rule.follows_declaration:
        # Where the user has shown how such a use is to be mended, as with a new argument's value, copy that.
        shown = (
            (it, other)
            for it, found in sites
            for other in found
            if not it.rule.follows_declaration and other.start <= site.start < other.end
        )
        chosen, copied = max(shown, key=lambda it: it[1].evidence, default=(chosen, site))
        site = copied._replace(evidence=site.evidence)
    line_end = source.line_around(site.start)[1]
    start, end, text = site[:3]
    for other in sorted(other for it, other in offered if it is chosen):
        if end <= other.start < line_end and other.start > site.start:  # a line is changed at once
            end, text = other.end, text + source.text[end : other.start] + other.text
    return chosen, Site(start, end, text, site.evidence)


def _weighed_sites(source: Source, live: _LiveRule, cursor: int) -> list[Site]:
    sites = list(islice(live.rule.sites(source, live.examples), _MOST_SITES))
    if not sites or (len(sites) == _MOST_SITES and not live.rule.follows_declaration):
        return []
    # A pattern that is found everywhere is more likely to be common than to be wrong everywhere.
    doubt = _OTHER_FILE * all(it.key != source.key for it in live.edits) + math.log2(len(sites))
    sites = [it for it in sites if not brings_credential(source, it, live.edits)]
    return [it._replace(evidence=it.evidence - doubt - _PASSED * (it.end < cursor)) for it in sites]


def _suggestion(source: Source, site: Site, example: str) -> NextEdit:
    """`example` is the text of the file where the rule was last seen. Missing imports come from there."""
    start, end = site.start, site.end
    old, new = _UNIT.findall(source.text, start, end), _UNIT.findall(site.text)
    # What stays at either end is left out, so that an editor shows a small diff.
    is_insertion_before = new[len(new) - len(old) :] == old
    while old and new and old[0] == new[0] and not is_insertion_before:
        start += len(old.pop(0))
        del new[0]
    while old and new and old[-1] == new[-1]:
        end -= len(old.pop())
        del new[-1]
    missing = {name for name in new if name.isidentifier() and name not in source.tokens}
    known = outline(example).imports if missing and example != source.text else ()
    imports = tuple(it for it in known if not it.wildcard and simple_name(it.name) in missing)
    buffer = TokenBuffer()
    buffer.update(source.text if imports else "")
    return NextEdit(
        key=source.key,
        edits=with_import_edits(TextEdit(start, end, "".join(new)), imports, buffer),
        confidence=1 / (1 + math.exp((_ENOUGH - 1 - site.evidence) / 3)),
        imports=imports,
    )


def _other_files(
    history: EditHistory, query: Query, live: list[_LiveRule], read: _Read
) -> Iterator[tuple[str, str, list[_LiveRule]]]:
    """Files that hold the words of a rule, the nearest first. One example of a rewrite stays in its file."""
    rules_of: dict[str, list[_LiveRule]] = {}
    for it in live:
        examples = sum(may_leave_its_file(edit, query.snapshot) for edit in it.edits)
        if it.rule.needed_words and examples >= (1 if it.rule.follows_declaration else 2):
            for key in _files_with(query.snapshot.counts, it.rule.needed_words) - {query.key}:
                rules_of.setdefault(key, []).append(it)
    nearest = sorted(rules_of, key=lambda key: (-len(posixpath.commonprefix([key, query.key])), key))
    for key in nearest[: 8 * _MOST_FILES]:
        text = read(key) or ""
        rules = [it for it in rules_of[key] if (it.rule, key, hash(text)) not in history.searched]
        if rules and 0 < len(text) <= MAX_FILE_LENGTH:
            yield key, text, rules


def _files_with(counts: ProjectCounts, words: tuple[str, ...]) -> set[str]:
    ids = counts.ids(list(words)).tolist()
    if min(ids) < 0:
        return set()
    users = (counts.users[counts.first_user[it] :][: counts.files_using[it]].tolist() for it in ids)
    return {counts.keys[number] for number in set[int].intersection(*map(set, users))}
