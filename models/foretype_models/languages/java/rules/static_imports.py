"""Finds the static members that a new import could bring into scope."""

from collections.abc import Iterator
from dataclasses import replace

from foretype_models.languages.java.imports.importable import members_named
from foretype_models.languages.java.imports.needed import ranked_imports
from foretype_models.languages.java.rules.meaning import LESSER_SHARE, TIED_SHARE, Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.text.symbols import Import

_USUAL_IN_TESTS = (
    "org.junit.jupiter.api.Assertions",
    "org.junit.jupiter.api.Assumptions",
    "org.junit.Assert",
    "org.testng.Assert",
    "org.assertj.core.api.Assertions",
    "com.google.common.truth.Truth",
    "org.hamcrest.MatcherAssert",
    "org.hamcrest.Matchers",
    "org.hamcrest.CoreMatchers",
    "org.mockito.Mockito",
    "org.springframework.test.web.servlet.request.MockMvcRequestBuilders",
    "org.springframework.test.web.servlet.result.MockMvcResultMatchers",
)
_Ranked = tuple[tuple[int, ...], tuple[Symbol, ...]]


class StaticImports:
    """Siblings of what the file imports, what the project imports, and what tests usually do."""

    def __init__(self, place: CursorPlace) -> None:
        self._place, imports = place, place.owner.imports
        self._imported = dict.fromkeys(
            it.name.rpartition(".")[0] for it in imports if it.static and not it.wildcard
        )
        is_test = "Test" in place.resolver.key or any(
            it.name.startswith(("org.junit.", "org.testng.")) for it in imports
        )
        holders = filter(place.resolver.find, (*self._imported, *_USUAL_IN_TESTS * is_test))
        self._views = {it: place.inference.members.view(it, place.owner, "static").members for it in holders}

    def names(self, initial: str) -> Iterator[str]:
        """The siblings and usual members that start with a letter, in either case."""
        initials = (initial.lower(), initial.upper())
        return (name for view in self._views.values() for name in view if name.startswith(initials))

    def members(self, word: str) -> list[OwnedMember]:
        """The siblings and usual members of a name."""
        return [
            each for holder, view in self._views.items() if word in view for each in self._of(holder, word)
        ]

    def imports_from(self, holder: str) -> bool:
        return holder in self._imported

    def meanings(self, word: str) -> list[Meaning]:
        place, found = self._place, self._candidates(word)
        ordered, meanings = sorted(found, key=lambda it: found[it][0], reverse=True), list[Meaning]()
        for order, each in enumerate(ordered):
            rank, symbols = found[each]
            if Import(each.name.rpartition(".")[0], static=True, wildcard=True) in place.owner.imports:
                return [Meaning(word, symbols)]
            share = (TIED_SHARE if rank == found[ordered[0]][0] else LESSER_SHARE) / order if order else 1.0
            meanings.append(Meaning(word, symbols, None, each, each.name, share))
        if meanings and (
            place.has_unknown_static_wildcard or (not place.knows_inherited and place.words.is_used(word))
        ):
            return [Meaning(word), *(replace(it, share=it.share * LESSER_SHARE) for it in meanings)]
        return meanings

    def _of(self, holder: str, word: str) -> list[OwnedMember]:
        named = self._views[holder].get(word, ())
        return [it for it in named if it.symbol.kind not in TYPE_KINDS and it.symbol.access != "private"]

    def _candidates(self, word: str) -> dict[Import, _Ranked]:
        """Each import of a name, with its rank and what it declares."""
        resolver, imports, found = self._place.resolver, self._place.owner.imports, dict[Import, _Ranked]()
        for holder in self._views:
            if members := self._of(holder, word):
                owner, symbols = members[0].owner, tuple(it.symbol for it in members)
                source = owner.qualified_name if owner.access == "public" else holder
                near = any(
                    it.name in (owner.package, f"{owner.package}.{simple_name(it.name)}") for it in imports
                )
                rank: tuple[int, ...] = (holder in self._imported, 0, not symbols[0].deprecated, near)
                found.setdefault(Import(f"{source}.{word}", static=True), (rank, symbols))
        for each, rank in ranked_imports(word, resolver.outline, resolver.index):
            if each.static:
                symbols = tuple(it for it in members_named(each.name, resolver.index) if it.static)
                found[each] = ((each.name.rpartition(".")[0] in self._imported, *rank), symbols)
        return found
