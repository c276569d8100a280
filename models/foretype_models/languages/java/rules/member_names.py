"""Decides what a name after a dot can mean. No meaning: it cannot stand there."""

from foretype_models.languages.java.imports.importable import members_named
from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.slots import TYPE_SLOTS
from foretype_models.languages.java.rules.type_kinds import suits
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS
from foretype_models.languages.java.types.resolver import OBJECT
from foretype_models.text.brackets import depths
from foretype_models.text.written_types import PRIMITIVES


def member_meanings(word: str, place: CursorPlace) -> list[Meaning]:
    visible, receiver = place.semantics.names.get(word), place.receiver
    if place.code.tokens[place.code.end - 2] in PRIMITIVES:
        return []
    if not visible:
        if place.semantics.exhaustive or (
            place.slot in TYPE_SLOTS and receiver and receiver.form == "type" and word[0].islower()
        ):
            return []
        if receiver and word in place.inference.members.table(receiver.type.name):  # known, and out of reach
            return [] if receiver.exact else [Meaning(word)]
        if receiver and (body := _anonymous_body(place)) is not None and word not in body:
            return [] if place.resolver.hierarchy(receiver.type.name).complete else [Meaning(word)]
        return [Meaning(word, members_named(f"{OBJECT.name}.{word}", place.resolver.index))]
    if place.code.tokens[place.code.end - 1] == "::":
        fits = place.inference.reference_fits(place.code.end - 1, word)
        is_abstract = receiver and receiver.form == "super" and all(each.abstract for each in visible.symbols)
        return [] if fits is False or is_abstract else [Meaning(word, visible.symbols)]
    if not receiver or all(each.kind not in TYPE_KINDS for each in visible.symbols):
        is_out = place.slot in TYPE_SLOTS and visible.symbols[0].kind != "package" and visible.symbols[0].type
        is_abstract = receiver and receiver.form == "super" and all(each.abstract for each in visible.symbols)
        return [] if is_out or is_abstract else [Meaning(word, visible.symbols)]
    name = f"{receiver.type.name}.{word}"
    if receiver.form != "package":
        name = place.resolver.member_type(receiver.type.name, word) or name
    declared = place.resolver.find(name)
    is_usable = suits(name, place) and (not declared or place.can_access(declared))
    return [Meaning(word, visible.symbols, declared)] if is_usable else []


def _anonymous_body(place: CursorPlace) -> set[str] | None:
    """The tokens directly in the body of the anonymous class left of the dot, if there is one."""
    found = set[str]()
    for token, depth in depths(reversed(place.above[:-1] if place.above[-2:-1] == ["}"] else []), "}{"):
        if not depth:
            return found
        if depth == 1:
            found.add(token)
    return None
