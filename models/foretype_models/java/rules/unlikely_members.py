"""Finds the methods that are in reach and still make little sense at the cursor."""

from foretype_models.java.rules.meaning import Meaning
from foretype_models.java.rules.place import CursorPlace

_NEED_A_MONITOR = ("wait", "notify", "notifyAll")
_OFTEN_OVERRIDDEN = ("equals", "hashCode", "toString")


def lacks_due_value(meaning: Meaning, place: CursorPlace) -> bool:
    """Whether a name means only `void` methods, where a value must stand."""
    symbols = meaning.symbols
    is_void = all(each.kind == "method" and each.type and each.type.name == "void" for each in symbols)
    return bool(symbols) and is_void and place.needs_value


def is_idle_object_member(word: str, place: CursorPlace) -> bool:
    """Whether a receiver has a method only as every object does, and nothing suggests that it is wanted."""
    semantics, receiver = place.semantics, place.receiver
    visible = semantics.names.get(word) if receiver else None
    if not receiver or not visible or visible.origin != "object":
        return False
    if word in _NEED_A_MONITOR:
        return "synchronized" not in place.above and not place.file_has(".", word)
    return (
        place.resolver.in_project(receiver.type.name)
        and semantics.enclosing_method not in (word, *_OFTEN_OVERRIDDEN)
        and not any(place.has_precedent(before, word) for before in (".", "::"))
    )
