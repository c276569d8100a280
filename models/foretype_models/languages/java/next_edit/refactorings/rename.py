"""Carries a declaration's new name to its uses, and qualifies the names that it would capture."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from foretype_models.completion.next_edit.rule import Site
from foretype_models.languages.java.next_edit.refactorings.callers import may_mean
from foretype_models.languages.java.next_edit.refactorings.refactoring import (
    Refactoring,
    Use,
    is_or_overrides,
    is_record_component,
    is_tied_elsewhere,
)
from foretype_models.languages.java.next_edit.source import JavaSource
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.types.binding import Binding, of_member
from foretype_models.text.lines import newline_of


class Rename(Refactoring):
    def __init__(
        self, before: JavaSource, at: int, target: Binding, new: str, typed_lines: Collection[str]
    ) -> None:
        super().__init__(before, target, Site(before.starts[at], before.ends[at], new), typed_lines)
        self.new, self._at = new, at
        owner = before.binder.resolver.find(target.owner) if target.name == "value" else None
        self._may_be_implicit = bool(owner and owner.kind == "annotation" and target.kind == "method")

    @property
    def needed_words(self) -> list[tuple[str, ...]]:
        return [(simple_name(self.target.owner),)] if self._may_be_implicit else super().needed_words

    def _uses(self, source: JavaSource) -> Iterator[Use]:
        binder, target = source.binder, self.target
        for at, binding in binder.occurrences(target.name):
            start, end = source.starts[at], source.ends[at]
            if (source.key, at) == (self.key, self._at):
                continue
            if imported := self._second_import(source, at):
                yield imported
            elif binding and _is_renamed(source, binding, target):
                is_safe = binding.certain and not is_tied_elsewhere(binder, binding, target)
                names = _spellings(source, at, target, self.new) if is_safe else []
                yield Use(start, end, [Site(start, end, it) for it in names], _means_it)
            elif not binding and target.kind == "method" and may_mean(source, at, target):
                yield Use(start, end, [])
        for at, binding in binder.occurrences(self.new):
            if binding and not binder.declares(at) and not self._was_typed(source, at):
                # With the character before it, the site counts as edited once it is qualified.
                start, end = source.starts[at] - 1, source.ends[at]
                names = _spellings(source, at, binding, self.new)
                choices = [Site(start, end, source.text[start] + it) for it in names]
                yield Use(start, end, choices, partial(_keeps_meaning, binding))
        yield from self._param_tags(source) if source.key == self.key else ()
        yield from self._implicit_values(source) if self._may_be_implicit else ()

    def _param_tags(self, source: JavaSource) -> Iterator[Use]:
        """The `@param` in the doc comment of the method or record whose parameter is renamed."""
        opener = source.code.parent[self._at]
        if source.blocks.role(opener) == "parameters":
            first = source.code.statement_start(opener)
            comment = source.gap_before(first)
            for tag in re.finditer(rf"@param\s+({re.escape(self.target.name)})\s", comment):
                start, end = (source.starts[first] - len(comment) + it for it in tag.span(1))
                yield Use(start, end, [Site(start, end, self.new)], lambda *_: True)

    def _implicit_values(self, source: JavaSource) -> Iterator[Use]:
        """Only an element called `value` can go unnamed, as in `@Tag("a")`."""
        for at, named in source.binder.occurrences(simple_name(self.target.owner)):
            is_ours = named and named.qualified_name == self.target.owner and source.tokens[at + 1] == "("
            is_unnamed = source.tokens[at + 2] != ")" and source.tokens[at + 3] != "="
            if is_ours and is_unnamed and source.blocks.role(at + 1) == "annotation":
                start, end = source.starts[at + 1], source.ends[at + 2]
                text = f"({source.gap_before(at + 2)}{self.new} = {source.spelling(at + 2)}"
                yield Use(start, end, [Site(start, end, text)], lambda *_: True)

    def _second_import(self, source: JavaSource, at: int) -> Use | None:
        """A static import brings all members of a name, so it stays for those that keep the name."""
        target, statement = self.target, source.code.chain_start(at + 1) - 2
        if source.spellings(statement, statement + 2) != ("import", "static") or source.tokens[at + 1] != ";":
            return None
        members, owner = source.binder.members, "".join(source.tokens[statement + 2 : at - 1])
        statics = [
            of_member(members, it) for it in members.table(owner).get(target.name, ()) if it.symbol.static
        ]
        if len(statics) < 2 or target not in statics:
            return None
        start, end = source.starts[statement], source.ends[at + 1]
        second = f"{source.text[start : source.starts[at]]}{self.new};"
        text = source.text[start:end] + newline_of(source.text) + second
        return Use(start, end, [Site(start, end, text)], lambda *_: True)


def _is_renamed(source: JavaSource, binding: Binding, target: Binding) -> bool:
    """A type takes its constructors with it, and a record's component its accessor."""
    if binding.kind == "constructor":
        return binding.owner == target.qualified_name
    if target.kind == "field" and binding.kind == "method":
        return is_record_component(source.binder, target) and binding == replace(target, kind="method")
    return is_or_overrides(source.binder, binding, target)


def _spellings(source: JavaSource, at: int, meant: Binding, name: str) -> list[str]:
    """The name, and then the ways to say past a nearer declaration that a member is meant."""
    is_bare = source.tokens[at - 1] not in (".", "::") and not source.binder.declares(at)
    if not is_bare or not meant.symbol or not meant.symbol.type or source.blocks.is_case_label(at):
        return [name]
    owner = simple_name(meant.owner)
    if meant.symbol.static:
        return [name, f"{owner}.{name}"]
    found = source.binder.inference_at(at)
    own = found[0].environment.owner(at - found[1]).qualified_name if found else meant.owner
    if meant.owner not in source.binder.resolver.hierarchy(own).types:
        return [name, f"{owner}.this.{name}"]
    inherited = [f"super.{name}"] * (meant.kind == "field")  # for a method it would pass over overrides
    return [name, f"this.{name}", *inherited]


def _binding_of(after: JavaSource, site: Site) -> Binding | None:
    return after.binder.binding(after.position_at(site.end) - 1)


def _means_it(after: JavaSource, site: Site, renamed: Binding) -> bool:
    binding = _binding_of(after, site)
    return binding is not None and _is_renamed(after, binding, renamed)


def _keeps_meaning(meant: Binding, after: JavaSource, site: Site, renamed: Binding) -> bool:
    binding = _binding_of(after, site)
    if "." in site.text[1:]:
        return binding is not None and replace(binding, at=meant.at) == meant  # edits above move `at`
    return binding is None or not _is_renamed(after, binding, renamed)
