"""What renames and changed signatures share: each file is planned once, and the plan is checked.

The uses are bound in the project as it was before the user's edit, when they still compiled. They are then
mended in a copy and bound again. A mend after which a name means something else gives way to the next choice.
"""

import posixpath
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from foretype_models.completion.next_edit.rule import Example, Site, UseMender
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.java.next_edit.refactorings.alignment import Alignment
from foretype_models.languages.java.next_edit.source import JavaSource, bound
from foretype_models.languages.java.next_edit.trial import applied
from foretype_models.languages.java.types.binder import Binder
from foretype_models.languages.java.types.binding import Binding, of_member
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.languages.java.types.source_set_view import seen_from
from foretype_models.text.tokens import is_name


@dataclass
class Use:
    """A place that has to do with the declaration, and the ways to mend it, the best first."""

    start: int
    end: int
    choices: list[Site]
    is_right: Callable[[JavaSource, Site, Binding], bool] = lambda *_: False
    """Takes the mended file, the choice at its place in that file, and the changed declaration."""


class Refactoring(UseMender):
    def __init__(
        self, before: JavaSource, target: Binding, change: Site, typed_lines: Collection[str]
    ) -> None:
        """`change` is the user's edit of the declaration, from its name on.

        `typed_lines` are those of the user's other edits, which may be written for the new declaration.
        """
        self.key, self.target = before.key, target
        self.identity = (before.key, before.text, change)
        self._change, self._typed_lines = change, typed_lines
        self._index = before.index.updated({before.key: before.binder.resolver.outline})
        self._originals = {before.key: before.text}
        self._before = before
        self._plans: dict[str, list[Site]] = {}
        self._new_index, self._new_target = self._index, target  # known once its own file is planned

    @property
    def needed_words(self) -> list[tuple[str, ...]]:
        target = self.target
        is_private = target.symbol is not None and target.symbol.access == "private"
        is_local = target.at is not None or target.kind == "type_parameter"
        if is_local or (is_private and not is_record_component(self._before.binder, target)):
            return []
        return [(target.name,)]

    def remember(self, key: str, text: str) -> None:
        self._originals.setdefault(key, text)

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        """Those of the plan that have not been edited since."""
        self.remember(source.key, source.text)
        if not (plan := self._plan(bound(source))):
            return []
        alignment, found = Alignment(self._originals[source.key], source.text), []
        for site in plan:
            if (shift := alignment.shift(site.start, site.end)) is not None:
                moved = site._replace(start=site.start + shift, end=site.end + shift)
                is_extended = len(site.text) > site.end - site.start and source.text.startswith(
                    site.text, moved.start
                )
                found += [] if is_extended else [moved]
        return found

    @abstractmethod
    def _uses(self, source: JavaSource) -> Iterator[Use]:
        """Those in a file as it was before the edit. They do not overlap."""

    def _was_typed(self, source: JavaSource, at: int) -> bool:
        return source.text[slice(*source.line_around(source.starts[at]))] in self._typed_lines

    def _plan(self, source: JavaSource) -> list[Site]:
        if self.key not in self._plans:
            self._plans[self.key] = self._checked(self._before)
        if source.key not in self._plans:
            is_in_sight = self.needed_words and self._is_in_sight(source.key)
            original = source.with_text(self._originals[source.key], self._index)
            self._plans[source.key] = self._checked(original) if is_in_sight else []
        return self._plans[source.key]

    def _checked(self, before: JavaSource) -> list[Site]:
        uses, is_own = list(self._uses(before)), before.key == self.key
        while (pending := [it for it in uses if it.choices]) or is_own:
            text, starts = applied(before.text, [it.choices[0] for it in pending] + [self._change] * is_own)
            after = before.with_text(text, self._new_index)
            if is_own:
                find = callable_at if self.target.kind == "constructor" else declared_at
                self._new_target = find(after, after.position_at(starts[-1])) or self.target
                self._new_index = self._index.updated({self.key: after.binder.resolver.outline})
            placed = (
                it.choices[0]._replace(start=at, end=at + len(it.choices[0].text))
                for it, at in zip(pending, starts, strict=False)
            )
            wrong = [
                it
                for it, site in zip(pending, placed, strict=True)
                if not it.is_right(after, site, self._new_target)
            ]
            if not wrong:
                break
            for use in wrong:
                del use.choices[0]
        sites = (it.choices[0] if it.choices else Site(it.start, it.end, "", is_unmended=True) for it in uses)
        return sorted(
            (it for it in sites if it.text != before.text[it.start : it.end]), key=lambda it: it.start
        )

    def _is_in_sight(self, key: str) -> bool:
        """Whether a file means this declaration by its name, and not another module's of the same name."""
        target = self.target
        declaring = target.owner if target.symbol and target.symbol.type else target.qualified_name
        files = seen_from(key, self._index).files_declaring(
            target.owner if target.kind == "constructor" else declaring
        )
        nearness = {it: len(posixpath.commonpath([key, it])) for it in files}
        return all(it == self.key or near < nearness.get(self.key, 0) for it, near in nearness.items())


def declared_at(source: JavaSource, at: int) -> Binding | None:
    return source.binder.binding(at) if is_name(source.tokens[at]) and source.binder.declares(at) else None


def callable_at(source: JavaSource, at: int) -> Binding | None:
    """The method or constructor that a name declares. A record's name declares its canonical constructor."""
    declared = declared_at(source, at) if source.tokens[at + 1] == "(" else None
    if (
        declared
        and declared.kind == "record"
        and (record := source.binder.resolver.find(declared.qualified_name))
    ):
        names = [source.tokens[end - 1] for _, end in source.code.items(at + 1)]
        canonical = (it for it in record.constructors if [each.name for each in it.parameters] == names)
        return next((of_member(source.binder.members, OwnedMember(it, record)) for it in canonical), None)
    return declared if declared and declared.kind in ("method", "constructor") else None


def is_record_component(binder: Binder, binding: Binding) -> bool:
    """Its field is private, but its accessor is not."""
    owner = binder.resolver.find(binding.owner) if binding.kind == "field" else None
    return bool(owner and owner.kind == "record" and binding.symbol and not binding.symbol.static)


def is_or_overrides(binder: Binder, binding: Binding | None, method: Binding) -> bool:
    if binding == method:
        return True
    return binding is not None and binding.kind == "method" and method in binder.overridden(binding)


def is_tied_elsewhere(binder: Binder, override: Binding, method: Binding) -> bool:
    """Whether an override of a method also overrides an unrelated one, and so cannot change with it."""
    others = (it for it in binder.overridden(override) if not is_or_overrides(binder, it, method))
    return override != method and any(it not in binder.overridden(method) for it in others)
