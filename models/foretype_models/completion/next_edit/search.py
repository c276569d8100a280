"""Finds the next edit: the nearest place where a rule of a recent edit fits, in this file or another."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress

from foretype_models.completion.next_edit.edit_rules import EditRules
from foretype_models.completion.next_edit.history import EditHistory, LiveRule, Searched, is_searched, reaches
from foretype_models.completion.next_edit.offers import NextEdit, NextEdits, Place, by_line, edit_of
from foretype_models.completion.next_edit.privacy import may_leave
from foretype_models.completion.next_edit.rewrites.evidence import ENOUGH, doubt
from foretype_models.completion.next_edit.rule import Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.errors import TooDeepError
from foretype_models.experts.context import Query
from foretype_models.project.project_counts import ProjectCounts
from foretype_models.text.language import Language
from foretype_models.text.symbols import Import

_MOST_FILES = 24  # read afresh in one request, unless a broken use is still to be found

Read = Callable[[str], str | None]
"""Gives a file's text by its key. It may raise to interrupt the search, which a later one takes up."""


def next_edits(history: EditHistory, query: Query, read: Read, are_all_wanted: bool) -> NextEdits:
    if not is_searched(query.text, query.language):
        return NextEdits()
    edits = [
        it for it in query.edits if it.key == query.key or may_leave(it.key, it.language, query.snapshot)
    ]
    live = [
        it
        for it in history.live_rules(edits, query.snapshot)
        if it.origin.key == query.key or may_leave(it.origin.key, it.origin.language, query.snapshot)
        if it.origin.lines in (read(it.origin.key) or it.origin.text)  # or it has been taken back
    ]
    return _Search(history, query, read, are_all_wanted).best(live)


class _Search:
    def __init__(self, history: EditHistory, query: Query, read: Read, are_all_wanted: bool) -> None:
        self._history, self._query, self._read, self._are_all_wanted = history, query, read, are_all_wanted
        self._files_read, self._is_complete = 0, True

    def best(self, live: list[LiveRule]) -> NextEdits:
        """Looks in this file, then in the others, and only then tries the last resorts."""
        last_resorts = [it for it in live if it.rule.is_last_resort]
        rules = [it for it in live if it not in last_resorts]
        key, cursor = self._query.key, self._query.offset
        if here := [(it, site) for it in rules for site in self._mendable(it, key)]:
            chosen, site = min(here, key=lambda it: (it[1].end < cursor, it[1].start, -it[1].evidence))
            return self._answer(chosen, key, site.start, rules)
        for rule in [*rules, *last_resorts]:
            for key in self._keys(rule):
                if sites := self._mendable(rule, key, rule.rule.follows_declaration):
                    return self._answer(rule, key, sites[0].start, rules)
        return NextEdits(unmended=self._unmended(rules))

    def _answer(self, chosen: LiveRule, key: str, start: int, rules: list[LiveRule]) -> NextEdits:
        self._is_complete = True
        offers = [
            (source, site) for each in self._keys(chosen) for source, site in self._offers(chosen, each)
        ]
        offers.sort(key=lambda it: (it[0].key != key, it[0].key == key and it[1].end < start))
        if chosen.rule.renames_declarations:
            del offers[1:]
        made = chosen.examples[-1].number - chosen.rule.follows_declaration
        progress = (made + 1, made + len(offers)) if self._is_complete else None
        return NextEdits(
            list(_edits(offers if self._are_all_wanted else offers[:1])), progress, self._unmended(rules)
        )

    def _offers(self, live: LiveRule, key: str) -> Iterator[tuple[Source, Site]]:
        if sites := self._mendable(live, key):
            source = self._source(live, key, self._history.searched[live.rule, key].text)
            yield from ((source, it) for it in by_line(source, sites))

    def _mendable(self, live: LiveRule, key: str, is_needed: bool = False) -> list[Site]:
        return [it for it in self._sites(live, key, is_needed) if not it.is_unmended]

    def _unmended(self, rules: list[LiveRule]) -> list[Place]:
        files = ((it, key) for it in rules if it.rule.follows_declaration for key in self._keys(it))
        return [Place(key, *it[:2]) for live, key in files for it in self._sites(live, key) if it.is_unmended]

    def _keys(self, live: LiveRule) -> list[str]:
        """The files that a rule may reach, the nearest first. A rewrite needs two examples to leave."""
        query, rule, language = self._query, live.rule, live.origin.language
        shared = sum(may_leave(it.key, language, query.snapshot) for it in live.examples)
        keys = {query.key, live.origin.key} if rule.follows_declaration else {query.key}
        if shared >= (1 if rule.follows_declaration else 2):
            counts = query.snapshot.counts_for(language)
            alike = (key for it in rule.needed_words for key in _files_with(counts, it))
            keys.update(rule.foreign_files, (it for it in alike if counts.records[it].language == language))
        return sorted(keys, key=lambda key: (-len(posixpath.commonprefix([key, query.key])), key))

    def _sites(self, live: LiveRule, key: str, is_needed: bool = False) -> list[Site]:
        """A file that `is_needed` is read even if this request has read enough of them."""
        query, rule, example = self._query, live.rule, live.examples[-1]
        known, is_open = self._history.searched.get((rule, key)), key == query.key
        if not is_open and (not known or (known.example is not example and not rule.follows_declaration)):
            if self._files_read >= _MOST_FILES and not is_needed and not self._are_all_wanted:
                self._is_complete = False
                return []
            self._files_read += 1
        text = query.text if is_open else self._read(key) or ""
        if not known or known.text != text or known.example is not example:
            known = self._history.searched[rule, key] = Searched(text, example, self._found(live, key, text))
        if rule.follows_declaration:
            return known.sites

        def is_likely(site: Site) -> bool:
            cursor = query.offset if is_open else site.start
            lines = text.count("\n", *sorted((cursor, site.start)))
            return site.evidence - doubt(live.age, site.end < cursor, lines) >= ENOUGH

        return list(filter(is_likely, known.sites))

    def _found(self, live: LiveRule, key: str, text: str) -> list[Site]:
        language = self._language_of(live, key)
        with suppress(TooDeepError):
            if is_searched(text, language) and reaches(live.rule, live.origin, key, language):
                return live.rule.sites(self._source(live, key, text), live.examples)
        return []

    def _source(self, live: LiveRule, key: str, text: str) -> Source:
        language, snapshot = self._language_of(live, key), self._query.snapshot
        if key == self._query.key:
            return self._history.source(key, text, language, snapshot)
        rules = language.service(EditRules)
        return rules.version(rules.open(key, language), text, snapshot)

    def _language_of(self, live: LiveRule, key: str) -> Language:
        if key == self._query.key:
            return self._query.language
        return live.rule.foreign_files.get(key, live.origin.language)


def _edits(offers: list[tuple[Source, Site]]) -> Iterator[NextEdit]:
    """Each import comes with the first edit of its file that needs it."""
    added: set[tuple[str, Import]] = set()
    for source, site in offers:
        imports = tuple(it for it in site.imports if (source.key, it) not in added)
        added.update((source.key, it) for it in imports)
        yield edit_of(source, site._replace(imports=imports))


def _files_with(counts: ProjectCounts, words: tuple[str, ...]) -> set[str]:
    ids = counts.ids(list(words)).tolist()
    if min(ids) < 0:
        return set()
    users = (counts.users[counts.first_user[it] :][: counts.files_using[it]].tolist() for it in ids)
    return {counts.keys[number] for number in set[int].intersection(*map(set, users))}
