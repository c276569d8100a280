"""Checks that a type is of the kind that its slot asks for, such as an annotation or an exception."""

from foretype_models.languages.java.rules.annotations import may_annotate
from foretype_models.languages.java.rules.constructors import needs_constructor
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.slots import header_keyword
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, TypeDeclaration
from foretype_models.text.tokens import is_name

THROWABLE = "java.lang.Throwable"
DEEPEST_SEALED = 4
_SLOTS_WITH_A_KIND = ("annotation", "class", "interface", "exception")


def suits(qualified: str, place: CursorPlace) -> bool:
    """Whether a type can be of the kind that the slot asks for, or can lead to a nested one that is."""
    resolver = place.resolver
    declared = resolver.find(qualified)
    if not declared or not (
        place.slot in _SLOTS_WITH_A_KIND or _sealed_type(place) or needs_constructor(place)
    ):
        return True
    nested = (f"{qualified}.{it.name}" for it in declared.members if it.kind in TYPE_KINDS)
    return _is_of_kind(declared, place) or any(resolver.find(it) and suits(it, place) for it in nested)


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
        return _may_overlap(sealed, declared, place)
    if place.slot == "new":  # access is not judged, since Lombok adds constructors unseen
        return declared.kind in ("class", "record") and not declared.abstract
    if place.slot == "annotation":
        return declared.kind == "annotation" and may_annotate(declared, place)
    if place.slot != "exception":
        return declared.kind == place.slot and not declared.final and not _is_in_header(declared, place)
    types = place.resolver.hierarchy(declared.qualified_name).types
    is_thrown = THROWABLE in types or not all(map(place.resolver.find, types))
    return declared.kind == "class" and is_thrown and place.caught.isdisjoint(types)


def _may_overlap(name: str, pattern: TypeDeclaration, place: CursorPlace, depth: int = 0) -> bool:
    """Whether some value of a type can match a pattern of another."""
    resolver, declared = place.resolver, place.resolver.find(name)
    ours, theirs = resolver.hierarchy(name), resolver.hierarchy(pattern.qualified_name)
    if pattern.qualified_name in ours.types or name in theirs.types:
        return True
    if not declared or not ours.complete or not theirs.complete or depth > DEEPEST_SEALED:
        return True
    if declared.permits:
        subtypes = (resolver.qualify_name(each.name, declared) for each in declared.permits)
        return any(_may_overlap(each, pattern, place, depth + 1) for each in subtypes)
    is_closed = any(it.final or it.kind in ("record", "enum") for it in (declared, pattern))
    return not is_closed and "interface" in (declared.kind, pattern.kind)


def _is_in_header(declared: TypeDeclaration, place: CursorPlace) -> bool:
    """Whether a type is the one being declared, or is among its supertypes already."""
    code, name = place.code, declared.qualified_name
    keyword = header_keyword(place.inference, code.end)
    if keyword is None:
        return False
    if simple_name(name) == code.tokens[keyword + 1]:
        return place.environment.type_named(simple_name(name), code.end) == name and place.resolver.is_own(
            name
        )
    listed = (code.type_before(at) for at in code.level(keyword, code.end) if code.tokens[at] == ",")
    return any(it and place.environment.qualify(it[0], code.end).name == name for it in listed)
