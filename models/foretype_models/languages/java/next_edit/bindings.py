"""Keeps a rewrite to the places where its names mean what they meant in the user's own edit."""

from collections.abc import Sequence
from functools import cached_property

from foretype_models.completion.next_edit.rewrites.pattern import Abstraction, Hole, Match, Pattern, Span
from foretype_models.completion.next_edit.rewrites.site_check import SiteCheck
from foretype_models.completion.next_edit.rule import Site, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.next_edit.effects import has_effect, keeps_effects
from foretype_models.languages.java.next_edit.meaning import Meaning, meaning_at
from foretype_models.languages.java.next_edit.source import JavaChange, JavaSource, bound
from foretype_models.languages.java.next_edit.trial import applied, missing_imports
from foretype_models.text.tokens import is_name

_GUARDS = ("&&", "||", "?", "->", "if")
_HEADERS = ("type", "parameters", "type_arguments")  # the brackets in which `var` does not compile


class BindingCheck(SiteCheck):
    def __init__(self, change: TokenChange, sides: Abstraction) -> None:
        self.change, self.sides = JavaChange.of(change), sides

    def passed(self, source: Source, found: Sequence[tuple[Match, Site]], is_elsewhere: bool) -> list[Site]:
        """The sites that keep their side effects and bindings, each with the imports that it needs."""
        source = bound(source)
        sites = [
            site._replace(imports=missing_imports(source, site.text, self.change.after))
            for match, site in found
            if self._may_change(source, match)
        ]
        if not sites or not self._new_names:
            return sites
        text, starts = applied(source.text, sites)
        after = source.with_text(text)
        return [site for site, start in zip(sites, starts, strict=True) if self._is_kept(after, start, site)]

    @cached_property
    def _old_names(self) -> dict[int, Meaning]:
        return _meanings(self.change.before, self.sides.old, self.sides.old_spans)

    @cached_property
    def _new_names(self) -> list[tuple[str, Meaning]]:
        meanings = _meanings(self.change.after, self.sides.new, self.sides.new_spans)
        return [(str(self.sides.new[number]), it) for number, it in meanings.items() if it.kind]

    @cached_property
    def _deferred(self) -> list[Hole]:
        """The holes that may no longer be evaluated, and that had no effect in the user's edit."""
        old, new = self.sides[:2]
        return [
            hole
            for hole, span in zip(old, self.sides.old_spans, strict=True)
            if isinstance(hole, Hole) and hole in new and not has_effect(self.change.before, span)
            if _guards(new, hole) > _guards(old, hole)
        ]

    @cached_property
    def _guards_what_follows(self) -> bool:
        """Whether it adds a condition, such as `on &&`, and no effect came after that in the user's edit."""
        old, new = (sum(it in _GUARDS for it in side) for side in self.sides[:2])
        is_open = new > old and self.sides.new[-1] not in (";", "}")
        return is_open and not _has_effect_after(self.change.before, self.sides.old_spans[-1][1])

    def _may_change(self, source: JavaSource, match: Match) -> bool:
        start, meanings = match.spans[0][0], self._old_names.items()
        declared = (
            name for name, it in self._new_names if it.kind == "declaration" and name not in self.sides.old
        )
        return (
            all(it.matches(meaning_at(source, match.spans[number][0])) for number, it in meanings)
            and self._keeps_effects(source, match)
            and not any(source.binder.look_up(name, start) for name in declared)  # or it would capture that
            and ("var" not in self.sides.new or source.blocks.role(source.code.parent[start]) not in _HEADERS)
        )

    def _keeps_effects(self, source: JavaSource, match: Match) -> bool:
        old, new = ([match.holes[it] for it in side if isinstance(it, Hole)] for side in self.sides[:2])
        if any(has_effect(source, match.holes[it]) for it in self._deferred):
            return False
        if self._guards_what_follows and _has_effect_after(source, match.spans[-1][1]):
            return False
        is_repeated = len(set(old)) < len(old)
        return old == new or keeps_effects(source, old, [] if is_repeated else new)

    def _is_kept(self, after: JavaSource, start: int, site: Site) -> bool:
        """A name may be in a hole too, so one place with the right meaning is enough."""
        written = range(after.position_at(start), after.position_at(start + len(site.text)))
        return all(
            any(after.tokens[at] == name and meaning.matches(meaning_at(after, at)) for at in written)
            for name, meaning in self._new_names
        )


def _has_effect_after(source: JavaSource, at: int) -> bool:
    """In the rest of the expression."""
    return has_effect(source, (at, source.code.next_of((",", ";"), at)))


def _guards(pattern: Pattern, hole: Hole) -> int:
    return sum(it in _GUARDS for it in pattern[: pattern.index(hole)])


def _meanings(source: JavaSource, pattern: Pattern, spans: list[Span]) -> dict[int, Meaning]:
    """Those of a pattern's names, by their index in it."""
    names = (number for number, it in enumerate(pattern) if isinstance(it, str) and is_name(lex(it)[0]))
    return {number: meaning_at(source, spans[number][0]) for number in names}
