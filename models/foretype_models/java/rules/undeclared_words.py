"""Judges the words that refer to no declaration: keywords, and names that are being declared."""

from foretype_models.java.rules.place import CursorPlace
from foretype_models.java.rules.slots import TYPE_SLOTS
from foretype_models.java.rules.type_names import in_scope
from foretype_models.java.syntax.code import PRIMITIVES, simple_name
from foretype_models.text.lexer import is_name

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
    if place.slot in _KEYWORDS_OF:
        return word in _KEYWORDS_OF[place.slot]
    if place.slot == "type" and place.code.tokens[place.code.end - 1] == "case":
        return word in ("null", "final")
    is_static = place.scope and place.scope.is_static and place.slot == "expression"
    return not (is_static and word in ("this", "super"))


def _may_follow_dot(word: str, place: CursorPlace) -> bool:
    code, receiver = place.code, place.receiver
    if code.tokens[code.end - 2] in PRIMITIVES:
        return word == "class"
    if not receiver:
        return True
    if receiver.form == "package" or (receiver.type.name in PRIMITIVES and not receiver.type.dimensions):
        return False
    if code.tokens[code.chain_start(code.end - 1) - 1] == "case":
        return False
    if word == "new" and code.tokens[code.end - 1] == "." and place.semantics.exhaustive:
        members = (it for named in place.inference.members.table(receiver.type.name).values() for it in named)
        return any(it.symbol.kind == "class" and not it.symbol.static for it in members)
    if word == "this":
        around = (simple_name(it.qualified_name) for it in place.resolver.nesting(place.owner))
        return receiver.form == "type" and simple_name(receiver.type.name) in around
    # A constant may have the name of a type, as in `enum Kind { Long(Long.class) }`.
    return word != "class" or receiver.form == "type" or bool(in_scope(code.tokens[code.end - 2], place))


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


def names_an_element(word: str, place: CursorPlace) -> bool:
    """Whether a word is as `parcel` in a first `for (Parcel`, in a file that has `parcels`."""
    start = ["for", "(", word[0].upper() + word[1:]]
    if place.above[-3:] != start or not word[0].islower():
        return False
    plurals = (f"{word}s", f"{word}es", f"{word[:-1]}ies")
    # Another loop over the type shows the author's habit, which the models follow.
    return (
        any(map(place.file_has, plurals))
        and place.count_in_file(*start) == 1
        and not (place.project and place.project.has_sequence(start))
    )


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
