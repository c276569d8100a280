"""Judges the words that refer to no declaration: keywords, and names that are being declared."""

from foretype_models.java.rules.place import CursorPlace
from foretype_models.java.rules.slots import TYPE_SLOTS
from foretype_models.java.rules.type_names import in_scope
from foretype_models.java.syntax.code import PRIMITIVES

_KEYWORDS_OF = {
    "annotation": ("interface",),
    "new": tuple(PRIMITIVES - {"void"}),
    "interface": (),
    "exception": ("final",),
    "constant": ("null", "default"),
}


def is_keyword_allowed(word: str, place: CursorPlace) -> bool:
    if place.semantics.after_dot:
        receiver = place.receiver
        is_primitive = receiver and receiver.type.name in PRIMITIVES and not receiver.type.dimensions
        return (
            not is_primitive
            and place.slot not in TYPE_SLOTS
            and not (receiver and receiver.form == "package")
        )
    if place.slot in _KEYWORDS_OF:
        return word in _KEYWORDS_OF[place.slot]
    if place.slot == "type" and place.code.tokens[place.code.end - 1] == "case":
        return word in ("null", "final")
    is_static = place.scope and place.scope.is_static and place.slot == "expression"
    return not (is_static and word in ("this", "super"))


def may_declare(word: str, place: CursorPlace) -> bool:
    """A variable takes neither the name of another, nor that of a type or of an annotation's element."""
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
    return not is_type and not place.is_only_an_element(word)
