"""Says whether a value of one type can stand for another: surely (True), surely not (False), or None."""

from collections.abc import Iterable
from dataclasses import replace

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.conversions import assignable, boxed, is_numeric
from foretype_models.languages.java.types.resolver import OBJECT, Resolver
from foretype_models.text.written_types import PRIMITIVES

_ABOVE_ARRAYS = (OBJECT.name, "java.lang.Cloneable", "java.io.Serializable")
_NUMBERS = tuple(map(TypeRef, ("int", "long", "float", "double", "byte", "short", "char")))


def is_assignable(resolver: Resolver, actual: TypeRef, wanted: TypeRef) -> bool | None:
    """Follows widening, boxing, supertypes, arrays and type arguments. Both types are qualified."""
    if actual.name == "void" or wanted.name == "void":
        return False
    if actual.guessed and is_primitive(actual):  # some number
        return agreed(is_assignable(resolver, each, wanted) for each in _NUMBERS)
    verdict = None if actual.guessed else _is_assignable(resolver, actual, wanted)
    return None if verdict is False and (wanted.guessed or wanted.wildcard == "super") else verdict


def may_be_cast(resolver: Resolver, one: TypeRef, other: TypeRef) -> bool:
    """False if surely no value has both types, so that neither a cast nor `==` can join them."""
    erased = [replace(it, arguments=()) for it in (one, other)]
    if all(map(is_numeric, erased)) or any(
        is_assignable(resolver, *it) is not False for it in (erased, erased[::-1])
    ):
        return True
    kinds = ((found := resolver.find(it.name)) and found.kind for it in erased)
    return not any(map(is_primitive, erased)) and not {"interface", "annotation"}.isdisjoint(kinds)


def is_primitive(actual: TypeRef) -> bool:
    return actual.name in PRIMITIVES and not actual.dimensions


def all_of(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return False if False in found else None if None in found else True


def any_of(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return True if True in found else None if None in found else False


def agreed(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return found.pop() if len(found) == 1 else None


def _is_assignable(resolver: Resolver, actual: TypeRef, wanted: TypeRef) -> bool | None:
    if wanted == OBJECT:
        return True
    if UNKNOWN.name in (actual.name, wanted.name):
        return None
    if actual.dimensions:
        return _is_array_assignable(resolver, actual, wanted)
    if is_primitive(wanted) and assignable(resolver, actual, wanted):
        return True
    if not wanted.dimensions and (ancestor := resolver.as_ancestor(boxed(actual), wanted.name)):
        pairs = zip(ancestor.arguments, wanted.arguments, strict=False)
        return all_of(_contains(resolver, *pair) for pair in pairs)
    is_whole = is_primitive(actual) or resolver.knows_ancestors(actual.name)
    if wanted.dimensions or wanted.name in PRIMITIVES:
        return False if is_whole or resolver.find(actual.name) else None
    # A name that is not qualified may be a type variable, or may yet be imported.
    is_named = resolver.find(wanted.name) or (wanted.name[0].islower() and "." in wanted.name)
    return False if is_named and resolver.knows_ancestors(boxed(actual).name) else None


def _is_array_assignable(resolver: Resolver, actual: TypeRef, wanted: TypeRef) -> bool | None:
    if not wanted.dimensions:
        is_known = wanted.name in PRIMITIVES or resolver.find(wanted.name)
        return wanted.name in _ABOVE_ARRAYS if is_known else None
    ours, theirs = (replace(each, dimensions=each.dimensions - 1) for each in (actual, wanted))
    if is_primitive(ours) or is_primitive(theirs):
        return ours == theirs
    return _is_assignable(resolver, ours, theirs)


def _contains(resolver: Resolver, actual: TypeRef, wanted: TypeRef) -> bool | None:
    """Compares type arguments. Related ones are never refused: inference may have chosen either."""
    if wanted.name == UNKNOWN.name or (actual == wanted and actual.wildcard in ("", wanted.wildcard)):
        return True
    ours, theirs = replace(actual, wildcard=""), replace(wanted, wildcard="")
    up, down = is_assignable(resolver, ours, theirs), is_assignable(resolver, theirs, ours)
    if actual.wildcard in ("", wanted.wildcard) and {"extends": up, "super": down}.get(wanted.wildcard):
        return True
    return False if up is False and down is False and actual.wildcard != "super" else None
