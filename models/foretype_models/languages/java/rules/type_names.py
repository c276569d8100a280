"""Decides which types a simple name can mean at the cursor, best first, and how each is written."""

from dataclasses import replace
from itertools import takewhile

from foretype_models.languages.java.imports.importable import is_accessible
from foretype_models.languages.java.imports.needed import is_everyday, is_internal, ranked_imports
from foretype_models.languages.java.rules.meaning import LESSER_SHARE, TIED_SHARE, Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.type_kinds import lacks_following_member, suits
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeRef
from foretype_models.languages.java.types.conversions import mentions
from foretype_models.languages.java.types.resolver import OBJECT
from foretype_models.text.brackets import depths
from foretype_models.text.symbols import Import

_LONGEST_ARGUMENTS = 60  # tokens
_MAP_ENTRY = "java.util.Map.Entry"  # libraries list no nested types, and this one is in daily use


def type_meanings(word: str, place: CursorPlace, expected: str = "") -> list[Meaning]:
    """The known types of a name that can stand here. `expected` is one that the place expects."""
    current = in_scope(word, place)
    ranks: dict[str, tuple[int, ...]] = {current: (2,)} if current and suits(current, place) else {}
    is_settled = current in ranks and (current.startswith("java.lang.") or _is_bound(word, current, place))
    if is_settled and not _may_be_beaten(current, place, expected):
        return [_bare(current, place)]
    others = _namesakes(word, place, expected).items()
    ranks |= {name: rank for name, rank in others if name != current and suits(name, place)}
    scores = {name: (len(ranks) > 1 and _fit(name, place, expected), *rank) for name, rank in ranks.items()}
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    if expected in ordered[:1]:
        del ordered[1:]
    elif is_settled:
        del ordered[ordered.index(current) + 1 :]
    ordered[1:] = [name for name in ordered[1:] if not is_internal(name)]
    meanings = [written(name, place) for name in ordered]
    for order, name in enumerate(ordered[1:], 1):
        share = TIED_SHARE if scores[name] == scores[ordered[0]] else LESSER_SHARE
        meanings[order] = replace(meanings[order], share=share / order)
    if not current and meanings and _may_be_supplied(word, ordered[0], expected, place):
        return [Meaning(word), *(replace(it, share=it.share * LESSER_SHARE) for it in meanings)]
    return meanings


def _namesakes(word: str, place: CursorPlace, expected: str) -> dict[str, tuple[int, ...]]:
    """The types of a name that the file declares or can import, each with its rank."""
    resolver = place.resolver
    in_file = (it.qualified_name for it in resolver.outline.types if it.qualified_name.endswith(f".{word}"))
    ranks: dict[str, tuple[int, ...]] = dict.fromkeys((*in_file, *filter(None, [expected])), (1,))
    for each, rank in ranked_imports(word, resolver.outline, resolver.index):
        is_imported_somewhere = rank[0]  # or else it must still exist: the open file may have dropped it
        if not each.static and (is_imported_somewhere or resolver.find(each.name)):
            ranks.setdefault(each.name, (0, *rank))
    if word == simple_name(_MAP_ENTRY) and resolver.find(_MAP_ENTRY):
        ranks.setdefault(_MAP_ENTRY, (0,))
    return ranks


def _bare(qualified: str, place: CursorPlace) -> Meaning:
    word, declared = simple_name(qualified), place.resolver.find(qualified)
    return Meaning(word, (Symbol(word, declared.kind if declared else "class"),), declared)


def in_scope(word: str, place: CursorPlace) -> str:
    """The type that a simple name means without a new import. Empty if none, or if two wildcards clash."""
    resolver = place.resolver
    name = place.environment.type_named(word, place.code.end)
    if not name:
        return ""
    if name.rpartition(".")[0] in (packages := resolver.wildcard_packages(place.owner, word)):
        imported = any(it.name == name and not it.wildcard for it in place.owner.imports)
        if len(packages) > 1 and not imported and not name.startswith(f"{place.owner.package}."):
            return ""
    declared = resolver.find(name)
    return name if not declared or place.can_access(declared) else ""


def written(qualified: str, place: CursorPlace) -> Meaning:
    """A type as it is best written here: by its simple name, imported if need be, or else qualified."""
    resolver, (outer, _, word) = place.resolver, qualified.rpartition(".")
    meaning, current = _bare(qualified, place), in_scope(word, place)
    if current == qualified and _is_only_implied(qualified, place):
        return replace(meaning, needs_import=Import(qualified), source=outer)
    if current == qualified or (not current and not meaning.declared and _is_covered(outer, place)):
        return meaning
    meaning = replace(meaning, source=outer)
    is_free = not current or not (_is_bound(word, current, place) or place.words.is_used(word))
    is_own = resolver.is_own(qualified) or word in place.types_in_declaration
    if is_free and not is_own and is_accessible(Import(qualified), place.owner.package, resolver.index):
        return replace(meaning, needs_import=Import(qualified))
    if resolver.find(outer):
        around = written(outer, place)
        return replace(meaning, text=f"{around.text}.{word}", needs_import=around.needs_import)
    return replace(meaning, text=qualified)


def _fit(qualified: str, place: CursorPlace, expected: str) -> int:
    """How well a type agrees with the expected type and with the code after the cursor."""
    resolver = place.resolver
    declared, fit = resolver.find(qualified), 0
    if declared and place.following == "<" and place.below[1:2] != [">"]:
        fit -= 8 * (len(declared.type_parameters) != _arity(place.below))
    elif declared and place.following == "<":
        fit -= 8 * (not declared.type_parameters)
    fit -= 8 * bool(declared and lacks_following_member(qualified, place))
    if qualified == expected:
        return fit + 4
    if any(mentions(each, qualified) for each in _expected(place)):
        return fit + 2
    if (value := place.initial_type) and qualified in resolver.hierarchy(value.name).types:
        return fit + (2 if qualified in (value.name, in_scope(simple_name(qualified), place)) else 1)
    is_subtype = place.wanted and any(it.name in resolver.hierarchy(qualified).types for it in place.wanted)
    return fit + (2 if qualified == in_scope(simple_name(qualified), place) else 1) * bool(is_subtype)


def _arity(tokens: list[str]) -> int:
    """How many type arguments the `<` that starts these tokens holds."""
    inside = takewhile(lambda pair: pair[1], depths(tokens[:_LONGEST_ARGUMENTS], "<>"))
    return 1 + sum(pair == (",", 1) for pair in inside)


def _may_be_beaten(current: str, place: CursorPlace, expected: str) -> bool:
    """Whether a namesake could fit better than the type in scope. Only then are namesakes looked up."""
    word = simple_name(current)
    best = 4 if expected else 2 * any(mentions(each, word, simple=True) for each in _expected(place))
    return (best > 0 or place.following in ("<", ".")) and _fit(current, place, expected) < best


def _expected(place: CursorPlace) -> tuple[TypeRef, ...]:
    """The expected types. In the type arguments of `new ArrayList<`, those of the whole expression."""
    code = place.code
    opener = code.parent[code.end]
    created = code.created_before(opener) if code.tokens[opener] == "<" else None
    return place.inference.expected_at(created[1]).types if created else place.wanted


def _is_bound(word: str, current: str, place: CursorPlace) -> bool:
    """Whether a name keeps its meaning under a new import, or already has an import of its own."""
    outer = current.rpartition(".")[0]
    is_loose = outer in (
        "java.lang",
        place.owner.package,
        *place.resolver.wildcard_packages(place.owner, word),
    )
    return (
        not is_loose
        or any(it.name == current and not it.wildcard for it in place.owner.imports)
        or place.resolver.is_own(current)
    )


def _is_only_implied(qualified: str, place: CursorPlace) -> bool:
    """Whether a type is in scope only by a compact file's implied import, which came with `java.lang.IO`."""
    imports, package = place.owner.imports, qualified.rpartition(".")[0]
    return (
        any(it.module for it in imports)
        and package != "java.lang"
        and package in place.resolver.exports("java.base")
        and not any(it.name in (qualified, package) for it in imports)
        and not place.words.has("import", "module")
        and not place.resolver.find("java.lang.IO")
    )


def _is_covered(outer: str, place: CursorPlace) -> bool:
    """Whether the types of a package or class that is not on the disk are in scope."""
    if outer == place.owner.package or any(it.wildcard and it.name == outer for it in place.owner.imports):
        return True
    return any(simple_name(outer) == simple_name(name) for name in _ancestors(place))


def _ancestors(place: CursorPlace) -> list[str]:
    """The supertypes of all the enclosing types."""
    resolver = place.resolver
    around = (each.qualified_name for each in resolver.nesting(place.owner) if each is not resolver.file)
    return [name for each in around for name in resolver.hierarchy(each).types if name != OBJECT.name]


def _may_be_supplied(word: str, best: str, expected: str, place: CursorPlace) -> bool:
    """Whether something unknown may supply the name, so that an import would change its meaning."""
    if _is_covered(best.rpartition(".")[0], place):
        return False
    if not place.has_unknown_wildcard:  # a nested type may be inherited from a class that is not on the disk
        return (
            place.words.is_used(word)
            and not is_everyday(best)
            and not all(map(place.resolver.find, _ancestors(place)))
        )
    is_certain = is_everyday(best) or place.resolver.in_project(best) or _fit(best, place, expected) > 0
    return place.words.is_used(word) or not is_certain
