"""Judges the words that refer to no declaration: keywords, and names that are being declared."""

from foretype_models.languages.java.rules.annotations import is_constant_keyword
from foretype_models.languages.java.rules.constructors import usable_constructors
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.slots import TYPE_SLOTS
from foretype_models.languages.java.rules.type_names import in_scope
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES

_KEYWORDS_OF = {
    "annotation": ("interface",),
    "new": tuple(PRIMITIVES - {"void"}),
    "class": (),
    "interface": (),
    "exception": ("final",),
    "constant": ("null", "default"),
}


def is_keyword_allowed(word: str, place: CursorPlace) -> bool:
    if place.semantics.after_dot:
        return place.slot not in TYPE_SLOTS and _may_follow_dot(word, place)
    if place.needs_element_name:
        return False
    if place.in_annotation and place.slot in ("element", "expression"):
        return is_constant_keyword(word, place)
    if place.slot in _KEYWORDS_OF:
        return word in _KEYWORDS_OF[place.slot]
    if place.slot == "type" and place.code.tokens[place.code.end - 1] == "case":
        return word in ("null", "final", *_KEYWORDS_OF["new"])
    is_static = place.scope and place.scope.is_static and place.slot == "expression"
    return not (is_static and word in ("this", "super"))


def _may_follow_dot(word: str, place: CursorPlace) -> bool:
    code, receiver = place.code, place.receiver
    if code.tokens[code.end - 1] == "::":
        return word == "new" and _has_constructor_reference(place)
    if code.tokens[code.end - 2] in PRIMITIVES or place.in_annotation:
        return word == "class" and (not receiver or receiver.form == "type")
    if not receiver:
        return True
    if receiver.form == "package" or (receiver.type.name in PRIMITIVES and not receiver.type.dimensions):
        return False
    if code.tokens[code.chain_start(code.end - 1) - 1] == "case":
        return False
    if word == "new" and place.semantics.exhaustive:
        members = (it for named in place.inference.members.table(receiver.type.name).values() for it in named)
        return any(it.symbol.kind == "class" and not it.symbol.static for it in members)
    if word == "this":
        around = (simple_name(it.qualified_name) for it in place.resolver.nesting(place.owner))
        return receiver.form == "type" and simple_name(receiver.type.name) in around
    # A constant may have the name of a type, as in `enum Kind { Long(Long.class) }`.
    return word != "class" or receiver.form == "type" or bool(in_scope(code.tokens[code.end - 2], place))


def _has_constructor_reference(place: CursorPlace) -> bool:
    receiver = place.receiver
    if not receiver or receiver.form != "type":
        return not receiver
    declared = None if receiver.type.dimensions else place.resolver.find(receiver.type.name)
    if declared and declared.complete and not usable_constructors(declared, place):
        return False
    return place.inference.reference_fits(place.code.end - 1, "new") is not False


def follows_supertype(place: CursorPlace) -> bool:
    """Whether only a keyword can stand here, as after `extends Base`."""
    tokens, end = place.code.tokens, place.code.end
    return tokens[end - 2] in ("extends", "implements") and is_name(tokens[end - 1])


def follows_case_pattern(place: CursorPlace) -> bool:
    """Whether only a guard can start here, as after `case String s` or `case Point(int x, int y)`."""
    code, last = place.code, place.code.end - 1
    if not place.semantics.labelling or not (is_name(code.tokens[last]) or code.tokens[last] == ")"):
        return False
    pattern_type = code.type_before(code.opener.get(last, last))
    return pattern_type is not None and code.tokens[pattern_type[1] - 1] in ("case", "final")


def may_declare(word: str, place: CursorPlace) -> bool:
    """A variable takes neither the name of another, nor that of a type or of an annotation's element."""
    if place.semantics.place == "members":
        return not _repeats_a_member(word, place)
    if place.semantics.place not in ("code", "parameters") or not place.semantics.declaring:
        return True
    code, blocks = place.code, place.inference.blocks
    body = next((it for it in blocks.around(code.end) if blocks.role(it) == "type"), -1)
    other = place.environment.variable(word, code.end)
    if other and other.at > body and not other.is_pattern:
        return False
    is_type = (
        word[0].isupper()
        and not word.isupper()
        and (in_scope(word, place) or place.resolver.index.named(word))
    )
    return not is_type and not place.words.is_only_an_element(word)


def _repeats_a_member(word: str, place: CursorPlace) -> bool:
    """A field and a method may share a name, as overloads do, so only what follows makes it a duplicate."""
    is_field = place.semantics.naming or place.following in (";", "=", ",")
    is_bare_method = place.following == "(" and place.below[1:2] == [")"]
    return any(
        is_field if each.kind != "method" else is_bare_method and not each.parameters
        for each in place.owner.members
        if each.name == word and each.kind in ("field", "enum_constant", "method")
        if not each.accessor and place.owner.kind != "record"  # what is implied may be written out
    )
