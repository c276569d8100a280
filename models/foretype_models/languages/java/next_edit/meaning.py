"""Compares what a name means in one place with what the same name means in another."""

from typing import NamedTuple

from foretype_models.languages.java.next_edit.source import JavaSource
from foretype_models.text.tokens import is_name

_VARIABLES = ("local", "parameter", "field")


class Meaning(NamedTuple):
    """Coarser than a binding: all variables are alike, and so are a method's overloads and overrides."""

    kind: str  # empty if it is unknown
    owners: frozenset[str] = frozenset()  # the types that declare it; if it is unknown, its receiver's

    def matches(self, other: "Meaning") -> bool:
        return self.kind == other.kind and (self.owners == other.owners or bool(self.owners & other.owners))

    def is_kept_by(self, other: "Meaning") -> bool:
        """Whether a copy of the name means `other` harmlessly. Nothing is asked of an unknown name."""
        return not self.kind or self.matches(other)


def meaning_at(source: JavaSource, at: int) -> Meaning:
    binder, is_selected = source.binder, source.tokens[at - 1] in (".", "::")
    if not is_name(source.tokens[at]):
        return Meaning("")
    binding = binder.binding(at)
    if binder.declares(at):
        return Meaning("declaration", frozenset({binding.kind if binding else ""}))
    if not binding:
        receiver = binder.type_before(at - 1) if is_selected else None
        return Meaning("", frozenset({receiver.type.name} if receiver else ()))
    if binding.kind in _VARIABLES and (not is_selected or source.tokens[at - 2] == "this"):
        return Meaning("variable")
    overridden = binder.overridden(binding) if binding.kind == "method" else []
    return Meaning(binding.kind, frozenset(it.owner for it in (binding, *overridden)))
