"""Decides what a name with no dot before it can mean at the cursor. No meaning: it cannot stand there."""

from functools import partial
from itertools import takewhile
from operator import is_not

from foretype_models.languages.java.rules.file_words import TYPE_KEYWORDS
from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.slots import TYPE_SLOTS
from foretype_models.languages.java.rules.static_imports import StaticImports
from foretype_models.languages.java.rules.type_names import in_scope, type_meanings, written
from foretype_models.languages.java.syntax.code import MODIFIERS
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol
from foretype_models.languages.java.types.project_scan import scan_of
from foretype_models.languages.java.types.scope_analyzer import is_in_constructor_call
from foretype_models.text.symbols import Import
from foretype_models.text.tokens import START

_STATEMENT_STARTS = (START, ";", "{", "}", ":", ")", *MODIFIERS)
_USUAL_ENUMS = {  # interfaces of the JDK whose values are nearly always one enum's constants
    "java.nio.file.CopyOption": "java.nio.file.StandardCopyOption",
    "java.nio.file.OpenOption": "java.nio.file.StandardOpenOption",
    "java.time.temporal.TemporalField": "java.time.temporal.ChronoField",
    "java.time.temporal.TemporalUnit": "java.time.temporal.ChronoUnit",
}


def simple_name_meanings(
    word: str, place: CursorPlace, imports: StaticImports, expected: str
) -> list[Meaning]:
    semantics, slot = place.semantics, place.slot
    visible = semantics.names.get(word)
    if slot == "constant" and word in place.later_labels:
        return []
    if word in semantics.called_for and slot in ("element", "constant"):
        return [Meaning(word, visible.symbols if visible and slot == "constant" else ())]
    if slot == "inner":
        return _inner_class(word, place)
    if slot == "constant":
        return [written(it.name, place) for it in place.wanted if in_scope(word, place) == it.name]
    if place.needs_element_name:
        return []
    if slot == "element" and place.elements is None and word[0].islower():
        return [Meaning(word)]
    if visible and word[0].isupper() and _needs_outer_instance(word, place):
        return []
    if visible and visible.symbols[0].kind == "type_parameter":
        return [] if slot in ("annotation", "new", "class", "interface") else [Meaning(word, visible.symbols)]
    if slot not in TYPE_SLOTS:
        if visible and visible.symbols[0].kind not in TYPE_KINDS:
            is_later = visible.origin == "own" and place.is_declared_later(word)
            symbols = tuple(each for each in visible.symbols if not is_later or each.kind != "field")
            return [Meaning(word, symbols)] if symbols else []
        if place.scope and place.scope.needs_instance(word):
            return []
        if constant := _expected_constant(word, place, imports):
            return [constant]
    if meanings := type_meanings(word, place, expected) if word[0].isupper() or visible else []:
        return meanings
    if slot not in TYPE_SLOTS and (meanings := imports.meanings(word)):
        return meanings
    if place.is_package_root(word):
        return [Meaning(word, (Symbol(word, "package"),) if slot in TYPE_SLOTS else ())]
    is_possible = _is_contextual_keyword(word, place) or (not visible and _may_exist(word, place))
    return [Meaning(word)] if is_possible else []


def expected_constants(place: CursorPlace) -> dict[str, tuple[str, Symbol]]:
    """The constants of the enums that are expected, each with its enum."""
    return {
        each.name: (declared.qualified_name, each)
        for wanted in reversed(place.wanted)
        if (declared := place.resolver.find(_USUAL_ENUMS.get(wanted.name, wanted.name)))
        if declared.kind == "enum"
        for each in declared.members
        if each.kind == "enum_constant"
    }


def _expected_constant(word: str, place: CursorPlace, imports: StaticImports) -> Meaning | None:
    """An expected enum's constant, qualified, or imported if that is the file's or project's habit."""
    if not (found := expected_constants(place).get(word)) or place.following in (".", "("):
        return None
    enum, symbol = found
    habit = Import(f"{enum}.{word}", static=True)
    if imports.imports_from(enum) or any(each == habit for each, _ in place.resolver.index.imports_of(word)):
        return Meaning(word, (symbol,), None, habit, enum)
    owner = written(enum, place)
    return Meaning(f"{owner.text}.{word}", (symbol,), None, owner.needs_import, enum)


def _is_contextual_keyword(word: str, place: CursorPlace) -> bool:
    code, blocks = place.code, place.inference.blocks
    before = code.tokens[code.end - 1]
    if word == "var":
        return place.semantics.place == "code" and before in (*_STATEMENT_STARTS, "(", ",")
    if word == "yield":
        return before in _STATEMENT_STARTS and any(
            blocks.role(it) == "switch" for it in blocks.around(code.end)
        )
    if word == "when":
        return place.semantics.labelling
    in_header = place.semantics.place in ("top", "members") and place.slot in ("any", "type")
    return (word in ("record", "sealed", "non") and in_header) or (
        word == "record" and before in (";", "{", "}")
    )


def _may_exist(word: str, place: CursorPlace) -> bool:
    """Whether a name with no known meaning here may have an unknown one."""
    if word[0].isupper():
        return _may_be_unknown_type(word, place)
    if place.slot in TYPE_SLOTS:
        return False
    if place.words.is_used_undeclared(word) or not place.knows_inherited:
        return True
    is_open = place.slot == "any" or place.has_unknown_static_wildcard
    return (is_open and not place.resolver.index.is_hidden(word)) or _may_be_lambda_parameter(word, place)


def _may_be_unknown_type(word: str, place: CursorPlace) -> bool:
    """Or an unknown constant, where a value may stand."""
    index, slot, is_constant = place.resolver.index, place.slot, word.isupper()
    if (
        len(word) == 1
        and (slot in ("type", "class") or place.knows_inherited)
        and not place.has_unknown_wildcard
    ):
        return False  # a type variable is declared above its use
    if word in place.types_in_declaration and slot == "type":  # in its own header
        return True
    if place.words.is_used_undeclared(word) and not in_scope(word, place):
        return slot != "annotation" or place.words.has("@", word)
    if index.is_hidden(word) or (
        is_constant and slot in TYPE_SLOTS and ("_" in word or word in place.words.members)
    ):
        return False
    if place.has_unknown_wildcard or (is_constant and place.has_unknown_static_wildcard):
        return True
    if index.named(word) or word in scan_of(index).private_types:  # out of reach, or of the wrong kind
        is_open = slot in ("any", "type", "class", "expression") and not place.knows_inherited
        return is_open and bool(index.named(word))
    if slot == "any" or not place.knows_inherited:
        return not any(place.words.has(keyword, word) for keyword in TYPE_KEYWORDS)
    # A type that the package uses and no source declares is generated, or written in another language.
    return (
        not is_constant
        and bool(place.words.project and place.words.project.has_nearby(word))
        and (slot != "annotation" or place.words.has_precedent("@", word))
        and not any(place.words.has_precedent(before, word) for before in (*TYPE_KEYWORDS, "."))
    )


def _inner_class(word: str, place: CursorPlace) -> list[Meaning]:
    """What a name means after `outer.new`."""
    outer = place.inference.before(place.code.end - 2)
    if not outer or not place.resolver.hierarchy(outer.type.name).complete:
        return [Meaning(word)] if word[0].isupper() else []
    visible = place.inference.members.view(outer.type.name, place.owner, "types").visible.get(word)
    return [Meaning(word, visible.symbols)] if visible and not visible.symbols[0].static else []


def _may_be_lambda_parameter(word: str, place: CursorPlace) -> bool:
    """Whether a lambda can start here, and the name has been a lambda's parameter in a like place."""
    if place.lambda_start in ("parameters", "no"):
        return place.lambda_start == "parameters"
    is_files_habit = place.lambda_start == "expected" and place.words.has(word, "->")
    return is_files_habit or place.words.has_precedent(*place.above[-2:], word, "->")


def _needs_outer_instance(word: str, place: CursorPlace) -> bool:
    """Whether a type is an inner class or a type variable of a class of which static code has no instance."""
    for outer in place.scope.without_instance if place.scope else ():
        if any(each.name == word for each in outer.type_parameters):
            if is_in_constructor_call(place.inference):  # it has no instance yet, but is not static
                return False
            members = place.inference.blocks.member_positions(place.code.end)
            own = [it for at in members for it in place.inference.blocks.type_parameters(at)]
            inner = takewhile(partial(is_not, outer), place.resolver.nesting(place.owner))
            return all(
                it.name != word for it in (*own, *(it for each in inner for it in each.type_parameters))
            )
        if (outer.type_parameters or place.slot == "new") and place.following != "[":
            is_inner = any(it.name == word and it.kind == "class" and not it.static for it in outer.members)
            if is_inner and in_scope(word, place) == f"{outer.qualified_name}.{word}":
                return True
    return False
