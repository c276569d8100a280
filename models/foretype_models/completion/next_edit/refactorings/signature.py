"""Carries a method's added, removed or reordered parameters to its callers and overrides."""

from collections.abc import Iterator, Sequence
from functools import partial

from foretype_models.completion.next_edit.effects import keeps_effects
from foretype_models.completion.next_edit.refactorings.arguments import rearranged
from foretype_models.completion.next_edit.refactorings.new_argument import Copied, NewParameter
from foretype_models.completion.next_edit.refactorings.refactoring import (
    Refactoring,
    Use,
    is_or_overrides,
    is_tied_elsewhere,
    may_mean,
)
from foretype_models.completion.next_edit.rule import Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.next_edit.trial import applied, missing_imports
from foretype_models.java.types.binding import Binding
from foretype_models.text.lexer import is_name

Parameters = Sequence[int | NewParameter]
"""Those of the new signature: each is new, or has this index in the old one."""


class SignatureChange(Refactoring):
    def __init__(
        self, before: Source, target: Binding, change: Site, name: str, parameters: Parameters
    ) -> None:
        super().__init__(before, target, change)
        self._name, self._parameters = name, parameters
        self._added = {order: it for order, it in enumerate(parameters) if isinstance(it, NewParameter)}

    def learn(self, site: Site, after: Source) -> bool:
        """What the user passes for a new parameter is offered to the other callers."""
        opener = after.code.next_of(("(",), after.position_at(site.start))
        is_call = after.tokens[opener] == "(" and not _is_header(after, opener)
        items = after.code.items(opener) if is_call else []
        if not self._added or len(items) < len(self._parameters) or any(start == end for start, end in items):
            return False
        for order, parameter in self._added.items():
            parameter.given = Copied.of(after, *items[order])
        self._plans.clear()
        return True

    def _uses(self, source: Source) -> Iterator[Use]:
        uses: list[Use] = []
        for at, opener, binding in sorted(
            self._mentions(source), key=lambda it: source.code.closer.get(it[1], it[1])
        ):
            start = source.starts[at if self._name != self.target.name else opener]
            if (source.key, source.starts[at]) == (self.key, self._change.start):
                continue
            use = Use(start, source.ends[min(source.code.closer.get(opener, at), len(source) - 1)], [])
            if binding and binding.certain and source.tokens[opener] == "(":
                inner = [it for it in uses if it.start > start and it.choices]  # calls among its arguments
                use = (
                    self._mended(source, opener, use, inner)
                    if not is_tied_elsewhere(source.binder, binding, self.target)
                    else use
                )
                uses = [it for it in uses if not (use.choices and it in inner)]
            uses.append(use)
        return iter(uses)

    def _mentions(self, source: Source) -> Iterator[tuple[int, int, Binding | None]]:
        """Each call, override and reference: its name, its parenthesis or else its name, and its binding."""
        tokens, binder, target = source.tokens, source.binder, self.target
        if target.kind == "constructor":
            yield from self._constructions(source)
            return
        for at, binding in binder.occurrences(target.name):
            is_meant = is_or_overrides(binder, binding, target) if binding else may_mean(source, at, target)
            if is_meant and (tokens[at + 1] == "(" or tokens[at - 1] == "::"):
                yield at, at + (tokens[at + 1] == "("), binding

    def _constructions(self, source: Source) -> Iterator[tuple[int, int, Binding | None]]:
        tokens, binder, target = source.tokens, source.binder, self.target
        for opener in source.positions_of("("):
            may_be_constant = source.key == self.key and is_name(tokens[opener - 1])
            if may_be_constant or tokens[opener - 1] in (target.name, ">", "this", "super"):
                called = binder.called(opener)
                if called == target or (not called and may_mean(source, opener - 1, target)):
                    yield opener - 1, opener, called
        for at, named in binder.occurrences(target.name):
            if named and named.qualified_name == target.owner:
                body = source.code.next_of(("{",), at)
                is_implicit = tokens[at - 1] == "extends" and tokens[body] == "{" and not target.parameters
                if (is_implicit and not _calls_super(source, body)) or source.spellings(at + 1, at + 3) == (
                    "::",
                    "new",
                ):
                    yield at, at, None

    def _mended(self, source: Source, opener: int, use: Use, inner: list[Use]) -> Use:
        items, is_override = source.code.items(opener), _is_header(source, opener)
        spread = range(len(self.target.parameters), len(items))  # the further arguments of varargs
        last = len(self.target.parameters) - 1
        order = [
            each
            for it in self._parameters
            for each in ([it, *spread] if it == last else [it])
            if isinstance(each, NewParameter) or each < len(items)
        ]
        kept = [items[it] for it in order if isinstance(it, int)]
        if is_override:
            choices = [[it.declaration for it in self._added.values()]] * self._can_override(
                source, opener, kept
            )
        else:
            values = [it.values(source, opener) for it in self._added.values()]
            choices = ([list(it) for it in zip(*values, strict=True)] or [[]]) * keeps_effects(
                source, items, kept
            )
        name = self._name + source.gap_before(opener) if use.start < source.starts[opener] else ""
        copies: dict[str, list[Copied]] = {}
        sites = []
        for chosen in choices:
            texts = (it.text for it in chosen)
            wanted = [it if isinstance(it, int) else next(texts) for it in order]
            if found := rearranged(source, opener, wanted, partial(_with_inner_calls, source, inner)):
                text, skipped = f"{name}({found[0]})", len(name) + 1
                imports = [
                    each for it in chosen if it.origin for each in missing_imports(source, it.text, it.origin)
                ]
                selection = (
                    (found[1][0] + skipped, found[1][1] + skipped) if found[1] and not is_override else None
                )
                if copies.setdefault(text, chosen) is chosen:
                    sites.append(Site(use.start, use.end, text, imports=tuple(imports), selection=selection))
        return Use(use.start, use.end, sites, partial(self._is_right, copies))

    def _can_override(self, source: Source, opener: int, kept: list[tuple[int, int]]) -> bool:
        """Whether a method's body neither uses a removed parameter nor has the name of a new one."""
        body = source.tokens[source.code.closer[opener] : source.code.statement_end(opener)]
        names = [
            source.tokens[end - 1] for start, end in source.code.items(opener) if (start, end) not in kept
        ]
        names += [it.parameter.name for it in self._added.values()]
        return not set(names) & {*body, *(source.tokens[end - 1] for _, end in kept)}

    def _is_right(self, copies: dict[str, list[Copied]], after: Source, site: Site, changed: Binding) -> bool:
        opener = after.code.opener.get(after.position_at(site.end) - 1, 0)
        binder, items = after.binder, after.code.items(opener) if opener else []
        binding = binder.binding(opener - 1) if _is_header(after, opener) else binder.called(opener)
        added = zip(self._added, copies[site.text], strict=True)
        return is_or_overrides(binder, binding, changed) and all(
            order < len(items) and it.is_kept(after, items[order][0]) for order, it in added
        )


def _with_inner_calls(source: Source, inner: list[Use], start: int, end: int) -> str:
    first, last = source.starts[start], source.ends[end - 1]
    plain = (it.choices[-2:][0] for it in inner if first <= it.start < last)
    return applied(
        source.text[first:last], [Site(it.start - first, it.end - first, it.text) for it in plain]
    )[0]


def _calls_super(source: Source, body: int) -> bool:
    return any(source.spellings(at, at + 2) == ("super", "(") for at in range(body, source.code.closer[body]))


def _is_header(source: Source, opener: int) -> bool:
    return source.blocks.role(opener) == "parameters"
