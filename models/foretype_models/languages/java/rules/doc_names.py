"""Lists the words for a place in a doc comment. No model takes part, so none reads a comment."""

from collections.abc import Iterator

from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.type_kinds import THROWABLE
from foretype_models.languages.java.rules.type_names import type_meanings
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol
from foretype_models.languages.java.syntax.doc_comments import DocCursor
from foretype_models.languages.java.types.directives import package_names
from foretype_models.text.word_list import NO_MATCH, match_score

_BLOCK_TAGS = (
    "param return throws see since deprecated author version apiNote implSpec implNote hidden serial"
)
_INLINE_TAGS = "link code inheritDoc linkplain literal value return snippet index summary docRoot"
_MOST_TYPES = 20


def doc_meanings(cursor: DocCursor, typed: str, place: CursorPlace) -> Iterator[tuple[str, Meaning]]:
    """The words that fit what is typed, the likeliest first. `place` is the start of the comment."""
    if cursor.slot == "exception" or (cursor.slot == "type" and not cursor.owner):
        words = (
            it for it in dict.fromkeys(_type_words(cursor, typed, place)) if match_score(typed, it) > NO_MATCH
        )
        found = ((word, meaning) for word in words for meaning in type_meanings(word, place))
        return (it for it in found if cursor.slot == "type" or _may_be_thrown(it[1], place))
    return (it for it in _other_words(cursor, place) if match_score(typed, it[0]) > NO_MATCH)


def _other_words(cursor: DocCursor, place: CursorPlace) -> Iterator[tuple[str, Meaning]]:
    documented = cursor.documented.symbol if cursor.documented else Symbol("", "field")
    symbols: dict[str, tuple[Symbol, ...]]
    if cursor.slot in ("block_tag", "inline_tag"):
        symbols = dict.fromkeys((_BLOCK_TAGS if cursor.slot == "block_tag" else _INLINE_TAGS).split(), ())
    elif cursor.slot == "parameter":
        symbols = {it.name: (Symbol(it.name, "parameter", it.type),) for it in documented.parameters}
    elif cursor.slot == "type_parameter":
        symbols = {it.name: (Symbol(it.name, "type_parameter"),) for it in documented.type_parameters}
    else:
        symbols = _members(cursor, documented, place)
    described = cursor.parameters if cursor.slot in ("parameter", "type_parameter") else ()
    return ((word, Meaning(word, found)) for word, found in symbols.items() if word not in described)


def _members(cursor: DocCursor, documented: Symbol, place: CursorPlace) -> dict[str, tuple[Symbol, ...]]:
    """What follows the `#` or the dot of a link. A bare `#` means the documented or the enclosing type."""
    resolver, viewer = place.resolver, place.owner
    if documented.kind in TYPE_KINDS:
        viewer = resolver.find(resolver.qualify_name(documented.name, viewer)) or viewer
    owner = resolver.qualify_name(cursor.owner, viewer) if cursor.owner else viewer.qualified_name
    if resolver.find(owner):
        names = place.inference.members.view(owner, viewer, "inside").visible
    else:
        names = package_names(resolver, owner) if cursor.slot == "type" else {}
    wants_types = cursor.slot == "type"
    return {
        name: it.symbols
        for name, it in names.items()
        if (it.symbols[0].kind in (*TYPE_KINDS, "package")) == wants_types
    }


def _type_words(cursor: DocCursor, typed: str, place: CursorPlace) -> Iterator[str]:
    """The types of the documented signature, then those near by, then any that start with what is typed."""
    if cursor.documented:
        symbol = cursor.documented.symbol
        types = (*symbol.throws, *(it.type for it in symbol.parameters), *filter(None, [symbol.type]))
        yield from (simple_name(it.name) for it in types if simple_name(it.name)[:1].isupper())
    yield from (it for it in (*place.semantics.nearby, *place.below) if it[0].isupper())
    if typed:
        yield from (it for it in place.resolver.index.children("java.lang") if it.startswith(typed))
        yield from place.resolver.index.starting_with(typed[0].upper() + typed[1:], _MOST_TYPES)


def _may_be_thrown(meaning: Meaning, place: CursorPlace) -> bool:
    if not meaning.declared:
        return meaning.text.endswith(("Exception", "Error"))
    hierarchy = place.resolver.hierarchy(meaning.declared.qualified_name)
    return THROWABLE in hierarchy.types or (not hierarchy.complete and meaning.text.endswith("Exception"))
