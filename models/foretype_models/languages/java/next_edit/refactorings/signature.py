"""Carries a method's added, removed or reordered parameters to its callers, overrides and lambdas."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial

from foretype_models.completion.next_edit.rule import Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.java.next_edit.effects import Span, keeps_effects
from foretype_models.languages.java.next_edit.refactorings.arguments import rearranged
from foretype_models.languages.java.next_edit.refactorings.callers import (
    Caller,
    callers,
    interfaces_at,
    may_compile,
)
from foretype_models.languages.java.next_edit.refactorings.new_argument import Copied, NewParameter
from foretype_models.languages.java.next_edit.refactorings.refactoring import (
    Refactoring,
    Use,
    is_or_overrides,
)
from foretype_models.languages.java.next_edit.source import JavaSource, bound
from foretype_models.languages.java.next_edit.trial import applied
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.binding import Binding
from foretype_models.languages.java.types.conversions import function_type
from foretype_models.languages.java.types.project_scan import scan_of

Parameters = Sequence[int | NewParameter]
"""Those of the new signature: each is new, or has this index in the old one."""


class SignatureChange(Refactoring):
    def __init__(
        self,
        before: JavaSource,
        target: Binding,
        change: Site,
        name: str,
        parameters: Parameters,
        typed_lines: Collection[str],
    ) -> None:
        super().__init__(before, target, change, typed_lines)
        self._name, self._parameters = name, parameters
        self._added = {order: it for order, it in enumerate(parameters) if isinstance(it, NewParameter)}

    @property
    def only_reorders(self) -> bool:
        """Then nothing in a call need show whether it has been mended."""
        return not self._added and len(self._parameters) == len(self.target.parameters)

    @property
    def needed_words(self) -> list[tuple[str, ...]]:
        words = super().needed_words
        return [*words, *((it,) for it in self._words_near_lambdas)] if words else []

    @cached_property
    def _words_near_lambdas(self) -> list[str]:
        """A file with a lambda for the method names its interface, or a method that takes one."""
        symbol, before = self.target.symbol, self._before
        function = function_type(before.binder.members, TypeRef(self.target.owner))
        if not (symbol and symbol.abstract and function):
            return []
        scan, interfaces = scan_of(before.index), [simple_name(self.target.owner)]
        below = scan.subtypes.get(interfaces[0], ())
        interfaces += [simple_name(it.qualified_name) for it in below if it.kind == "interface"]
        return sorted({*interfaces, *scan.methods_taking(interfaces)}) if function.certain else interfaces

    def learn(self, site: Site, after: Source) -> bool:
        """What the user passes for a new parameter is offered to the other callers."""
        after = bound(after)
        opener = after.position_at(site.start) + 1
        is_call = after.tokens[opener] == "(" and after.blocks.role(opener) == "call"
        items = after.code.items(opener) if is_call else []
        if not self._added or len(items) < len(self._parameters) or any(start == end for start, end in items):
            return False
        for order, parameter in self._added.items():
            parameter.given = Copied.of(after, *items[order])
        self._plans.clear()
        return True

    def _uses(self, source: JavaSource) -> Iterator[Use]:
        uses: list[Use] = []
        bodies: list[range] = []  # of the methods that get the new parameters
        for caller in sorted(callers(source, self.target), key=lambda it: it.last):
            is_own = (source.key, source.starts[caller.first]) == (self.key, self._change.start)
            body = range(caller.last, source.code.statement_end(caller.first))
            bodies += [body] * is_own
            if is_own or (self.only_reorders and self._was_typed(source, caller.first)):
                continue
            # A call inside another's arguments is mended with that one.
            inner = [it for it in uses if it.start > source.starts[caller.first] and it.choices]
            use = Use(source.starts[caller.first], source.ends[caller.last], [])
            if caller.kind == "lambda":
                use = self._mended_lambda(source, caller)
            elif caller.kind != "other":
                use = self._mended(source, caller, inner, any(caller.first in it for it in bodies))
                bodies += [body] if caller.kind == "override" and use.choices else []
            uses = [*(it for it in uses if not (use.choices and it in inner)), use]
        return iter(uses)

    def _mended(self, source: JavaSource, caller: Caller, inner: list[Use], passes_on: bool) -> Use:
        opener = caller.first + 1
        items = source.code.items(opener)
        order = self._order(len(items))
        kept = [items[it] for it in order if isinstance(it, int)]
        choices: list[Sequence[Copied]] = []
        if caller.kind == "call" and keeps_effects(source, items, kept):
            choices += [[Copied(it.parameter.name) for it in self._added.values()]] * passes_on
            choices += list(
                zip(*(it.values(source, opener) for it in self._added.values()), strict=True)
            ) or [()]
        elif caller.kind == "override":
            body = (caller.last, source.code.statement_end(opener))
            if self._is_body_intact(source, items, kept, body):
                choices.append([it.declaration for it in self._added.values()])

        start, end = source.starts[caller.first], source.ends[caller.last]
        name = self._name if self._name != self.target.name else source.spelling(caller.first)
        head = name + source.gap_before(opener) + "("
        copies: dict[Site, Sequence[Copied]] = {}
        for chosen in choices:
            texts = (it.text for it in chosen)
            wanted = [it if isinstance(it, int) else next(texts) for it in order]
            if found := rearranged(source, opener, wanted, partial(_with_inner_calls, source, inner)):
                text, new = found
                selection = (
                    (len(head) + new[0], len(head) + new[1]) if new and caller.kind == "call" else None
                )
                imports = tuple(each for it in chosen for each in it.imports_for(source))
                copies[Site(start, end, f"{head}{text})", imports=imports, selection=selection)] = chosen
        return Use(start, end, list(copies), partial(self._is_right, {it.text: copies[it] for it in copies}))

    def _mended_lambda(self, source: JavaSource, caller: Caller) -> Use:
        first, arrow = caller.first, caller.last
        items = source.code.items(first) if first + 1 < arrow else [(first, arrow)]
        order = self._order(len(items))
        kept = [items[it] for it in order if isinstance(it, int)]
        start, end = source.starts[first], source.ends[arrow]
        body = (arrow, source.code.next_of((",", ";"), arrow))
        is_plain = all(last - at == 1 for at, last in items) and "/" not in source.text[start:end]
        if not is_plain or not self._is_body_intact(source, items, kept, body):
            return Use(start, end, [])
        if any(source.binder.look_up(it.parameter.name, first) for it in self._added.values()):
            return Use(start, end, [])
        names = [source.slice(*items[it]) if isinstance(it, int) else it.parameter.name for it in order]
        text = names[0] if len(names) == 1 else f"({', '.join(names)})"
        return Use(
            start,
            end,
            [Site(start, end, f"{text} ->")],
            partial(_keeps_interface, interfaces_at(source, first)),
        )

    def _order(self, count: int) -> Parameters:
        """The new parameters, with as many indexes for varargs as a call of `count` arguments has."""
        last = len(self.target.parameters) - 1
        return [each for it in self._parameters for each in (range(last, count) if it == last else [it])]

    def _is_body_intact(self, source: JavaSource, items: list[Span], kept: list[Span], body: Span) -> bool:
        """Whether a body neither uses a removed parameter nor has the name of a new one."""
        removed = {source.tokens[it[1] - 1] for it in items if it not in kept}
        added = {it.parameter.name for it in self._added.values()}
        others = (source.tokens[end - 1] for _, end in kept)
        return (removed | added).isdisjoint([*source.tokens[slice(*body)], *others])

    def _is_right(
        self, copies: dict[str, Sequence[Copied]], after: JavaSource, site: Site, changed: Binding
    ) -> bool:
        binder, opener = after.binder, after.position_at(site.start) + 1
        is_override = after.blocks.role(opener) == "parameters"
        binding = binder.binding(opener - 1) if is_override else binder.called(opener)
        if not is_override and not may_compile(after, opener):
            return False
        items, added = after.code.items(opener), zip(self._added, copies[site.text], strict=True)
        return is_or_overrides(binder, binding, changed) and all(
            it.is_kept(after, items[order][0]) for order, it in added
        )


def _keeps_interface(interfaces: set[str], after: JavaSource, site: Site, changed: Binding) -> bool:
    """With other parameters, a lambda may fit another overload of the method that it is passed to."""
    return interfaces_at(after, after.position_at(site.start)) == interfaces


def _with_inner_calls(source: JavaSource, inner: list[Use], start: int, end: int) -> str:
    """These are not checked by themselves, so they get the plain value, which needs no check."""
    first, last = source.starts[start], source.ends[end - 1]
    plain = (it.choices[-2:][0] for it in inner if first <= it.start < last)
    sites = [Site(it.start - first, it.end - first, it.text) for it in plain]
    return applied(source.text[first:last], sites)[0]
