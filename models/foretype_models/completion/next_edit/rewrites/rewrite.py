"""The general rule: where the tokens match what an edit changed, change them the same way.

One edit gives several rules, from the exact tokens to patterns with holes. From `find(text(R.name))` to
`require(R.name)` it also learns `find(text($0))` to `require($0)`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from foretype_models.completion.next_edit.privacy import brings_literal
from foretype_models.completion.next_edit.rewrites.evidence import ENOUGH, MOST_MATCHES, REACH, weighed
from foretype_models.completion.next_edit.rewrites.layout import RewriteLayout, deletion
from foretype_models.completion.next_edit.rewrites.pattern import (
    BEFORE_EXPRESSION,
    Generality,
    Hole,
    Match,
    Pattern,
    abstract,
    match,
    wraps,
)
from foretype_models.completion.next_edit.rewrites.precedence import Grip
from foretype_models.completion.next_edit.rewrites.site_check import SiteCheck, SiteCheckMaker
from foretype_models.completion.next_edit.rule import Example, Rule, Site, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.text.language import Language
from foretype_models.text.tokens import is_name

_MOST_TOKENS = 60
_BEFORE_STATEMENT = (";", "{", "}")
_GENERALITIES: tuple[Generality, ...] = ("exact", "arguments", "operands")


@dataclass(frozen=True)
class Rewrite(Rule):
    language: Language
    old: Pattern
    new: Pattern
    is_unbraced: bool  # it changes the only statement of an `if` or a loop, and so must a site
    check: SiteCheck = field(compare=False)
    layout: RewriteLayout = field(compare=False)
    may_tear: bool = field(compare=False)  # the user's edit took no notice of the operators around it
    least_examples: int = field(compare=False)

    @property
    def needed_words(self) -> list[tuple[str, ...]]:
        names = tuple(it for it in self.old if isinstance(it, str) and is_name(self.language.lex(it)[0]))
        return [names] if names else []

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        if len(examples) < self.least_examples:
            return []
        source.code.steps = 0  # other rules have searched this source
        found = list(islice(self._matches(source), MOST_MATCHES))
        places = [_example_at(source, it.spans[0][0], it.spans[-1][1]) for it, _ in found]
        weights = zip(found, weighed(self.old, self.new, places, examples), strict=True)
        likely = [
            (it, site._replace(evidence=evidence)) for (it, site), evidence in weights if evidence >= ENOUGH
        ]
        return self.check.passed(source, likely, all(it.key != source.key for it in examples))

    def _matches(self, source: Source) -> Iterator[tuple[Match, Site]]:
        end = 0
        for at in self._starts(source):
            found = match(self.old, source, at) if at >= end else None
            if (
                not found
                or source.is_import(at)
                or _is_unbraced(source, at, self.old + self.new) != self.is_unbraced
            ):
                continue
            last = found.spans[-1][1]
            change = self.layout.apply(source, found) if self.new else deletion(source, at, last)
            if not change or self._is_done(source, at, last) or brings_literal(change[2], source):
                continue
            if self.may_tear or not _is_torn(source, at, last, change[2]):
                end = last
                yield found, Site(*change)

    def _starts(self, source: Source) -> Iterator[int]:
        """Where the pattern may start, going by its rarest token before any hole of varying length."""
        fixed = next((n for n, it in enumerate(self.old) if isinstance(it, Hole) and it.is_expression), None)
        tokens = {self.language.lex(it)[0]: n for n, it in enumerate(self.old[:fixed]) if isinstance(it, str)}
        if tokens:
            rarest = min(tokens, key=source.count)
            yield from (at - tokens[rarest] for at in source.positions_of(rarest))

    def _is_done(self, source: Source, start: int, end: int) -> bool:
        """Whether a match lies inside the rule's own result, as `x` does in `wrap(x)`."""
        results = (match(self.new, source, at) for at in range(start - len(self.new), start + 1))
        return any(it and it.spans and it.spans[-1][1] >= end for it in results)


def rewrite_rules(
    change: TokenChange, check: SiteCheckMaker, least_examples: int = 1
) -> Iterator[tuple[Rule, Example]]:
    for widened in _extents(change):
        before, after, start, old_end, new_end = widened
        if start < old_end and max(old_end, new_end) - start <= _MOST_TOKENS:
            for generality in _GENERALITIES:
                sides = abstract(widened, generality)
                rule = Rewrite(
                    before.language,
                    sides.old,
                    sides.new,
                    _is_unbraced(before, start, sides.old + sides.new),
                    check(widened, sides),
                    RewriteLayout.of(widened, sides),
                    _is_torn(before, start, old_end, after.slice(start, new_end)),
                    least_examples,
                )
                yield rule, _example_at(before, start, old_end)


def _example_at(source: Source, start: int, end: int) -> Example:
    left, right = source.spellings(start - REACH, start)[::-1], source.spellings(end, end + REACH)
    return Example(source.key, source.starts[start], left, right)


def _is_torn(source: Source, start: int, end: int, new: str) -> bool:
    """Whether the operators around a match would split it or its replacement, as `*` splits `a + b`."""
    grip = Grip.around(source, start, end)
    return grip.tears(source, source.slice(start, end)) or grip.tears(source, new)


def _extents(change: TokenChange) -> Iterator[TokenChange]:
    """The change itself, and wider ones that take in what it may depend on."""
    tight = _balanced(change)
    if tight is None:
        return
    before, after, start, old_end, new_end = tight
    code, opener = before.code, before.code.parent[start]
    if before.tokens[opener] == "(" and is_name(before.tokens[opener - 1]):
        yield _widened(tight, opener - 1, code.closer[opener] + 1)
        if len(code.items(opener)) != len(after.code.items(opener)):
            return  # an argument belongs to its callee
    if start < old_end:
        yield tight
        if wraps(tight) and before.tokens[start - 1] in BEFORE_EXPRESSION:
            yield _widened(tight, start - 1, old_end)
    elif after.tokens[new_end - 1] in (";", "}"):  # a new statement goes with the one before or after it
        if before.tokens[start - 1] == ";":
            yield _widened(tight, code.statement_start(start - 1), old_end)
        if before.tokens[start] != "}":
            yield _widened(tight, start, code.statement_end(start) + 1)
    else:
        if before.tokens[start - 1] not in _BEFORE_STATEMENT:
            anchor = code.chain_start(start) if before.tokens[start - 1] == ")" else start - 1
            yield _widened(tight, anchor, old_end)
        yield _widened(tight, start, old_end + 1)


def _is_unbraced(source: Source, at: int, pattern: Pattern) -> bool:
    """A statement there cannot be deleted or joined by another."""
    return ";" in pattern and source.tokens[at - 1] in ("else", ")")


def _balanced(change: TokenChange) -> TokenChange | None:
    """Widens a change until both sides hold whole pairs of brackets. None while one is unclosed."""
    while max(change.old_end, change.new_end) - change.start <= _MOST_TOKENS:
        start, growth = change.start, 0
        for source, end in ((change.before, change.old_end), (change.after, change.new_end)):
            for at in range(change.start, end):
                opener = source.code.opener.get(at, at)
                start = min(
                    start, opener - (source.tokens[opener] == "(" and is_name(source.tokens[opener - 1]))
                )
                growth = max(growth, source.code.closer.get(at, at) + 1 - end)
                if at in source.code.closer and source.code.closer[at] not in source.code.opener:
                    return None
        if start == change.start and not growth:
            return change
        change = _widened(change, start, change.old_end + growth)
    return None


def _widened(change: TokenChange, start: int, old_end: int) -> TokenChange:
    old_end = min(old_end, len(change.before))
    return change._replace(
        start=max(start, 0), old_end=old_end, new_end=change.new_end + old_end - change.old_end
    )
