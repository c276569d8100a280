"""Checks that a type is of the kind that its slot asks for, such as an annotation or an exception."""

from foretype_models.java.rules.place import CursorPlace
from foretype_models.java.syntax.declarations import TYPE_KINDS, TypeDeclaration
from foretype_models.text.lexer import is_name

THROWABLE = "java.lang.Throwable"


def suits(qualified: str, place: CursorPlace) -> bool:
    """Whether a type can be of the kind that the slot asks for, or can lead to a nested one that is."""
    resolver = place.resolver
    declared = resolver.find(qualified)
    if not declared or not (place.slot in ("annotation", "interface", "exception") or _sealed_type(place)):
        return True
    nested = (resolver.find(f"{qualified}.{it.name}") for it in declared.members if it.kind in TYPE_KINDS)
    return _is_of_kind(declared, place) or any(it and _is_of_kind(it, place) for it in nested)


def lacks_following_member(qualified: str, place: CursorPlace) -> bool:
    """Whether a dot and a name follow the cursor, as in `Lis¦.of(1)`, and the type has no such member."""
    if place.following != "." or not place.below[1:] or not is_name(place.below[1]):
        return False
    is_known = place.resolver.hierarchy(qualified).complete
    return is_known and place.below[1] not in place.inference.members.table(qualified)


def _sealed_type(place: CursorPlace) -> str:
    """The sealed type that is switched on, if the cursor follows `case`."""
    is_label = place.slot == "type" and place.code.tokens[place.code.end - 1] in ("case", ",")
    declared = place.resolver.find(place.wanted[0].name) if is_label and place.wanted else None
    return declared.qualified_name if declared and declared.permits and place.semantics.labelling else ""


def _is_of_kind(declared: TypeDeclaration, place: CursorPlace) -> bool:
    if sealed := _sealed_type(place):
        own = place.resolver.hierarchy(declared.qualified_name)
        is_above = declared.qualified_name in place.resolver.hierarchy(sealed).types
        return is_above or sealed in own.types or not own.complete
    if place.slot != "exception":
        return declared.kind == place.slot
    types = place.resolver.hierarchy(declared.qualified_name).types
    return declared.kind == "class" and (THROWABLE in types or not all(map(place.resolver.find, types)))
