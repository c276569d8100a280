"""The way into the rules: one object that judges every candidate at one cursor."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.rules.annotations import is_constant
from foretype_models.languages.java.rules.constructors import (
    as_constructed,
    cannot_construct,
    creates_array,
    usable_constructors,
)
from foretype_models.languages.java.rules.doc_names import doc_meanings
from foretype_models.languages.java.rules.expected_words import ExpectedWords
from foretype_models.languages.java.rules.file_words import ProjectWords
from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.member_names import member_meanings
from foretype_models.languages.java.rules.overrides import override_meanings
from foretype_models.languages.java.rules.place import CursorPlace, Surroundings
from foretype_models.languages.java.rules.preferences import preferences_of
from foretype_models.languages.java.rules.simple_names import simple_name_meanings
from foretype_models.languages.java.rules.slots import TYPE_SLOTS
from foretype_models.languages.java.rules.undeclared_words import (
    follows_case_pattern,
    follows_supertype,
    is_keyword_allowed,
    may_declare,
)
from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.languages.java.syntax.doc_comments import DocCursor
from foretype_models.languages.java.syntax.naming import is_lambda_parameter
from foretype_models.languages.java.types.semantic_context import SemanticContext
from foretype_models.text.tokens import is_name
from foretype_models.text.word_list import NO_MATCH, match_score

_Result = TypeVar("_Result")
_MOST_EXPECTED, _MOST_FURTHER_TYPES = 24, 20


class ConstructorCall(NamedTuple):
    is_generic: bool
    has_parameters: bool


class CursorRules:
    """Judges words one by one, so that only those that rank high cost any time."""

    def __init__(
        self, semantics: SemanticContext, around: Surroundings, project: ProjectWords | None
    ) -> None:
        self._semantics, self._below = semantics, around.below
        self._meanings: dict[str, list[Meaning]] = {}
        self._place: CursorPlace | None = None
        if semantics.analysis:
            with suppress(TooDeepError, RecursionError):
                self._place = CursorPlace(semantics, semantics.analysis, around, project)
                self._expected = ExpectedWords(self._place)

    def is_new_name(self, word: str = "x") -> bool:
        """Whether a word at the cursor is being declared."""
        semantics = self._semantics
        if semantics.declaring or semantics.naming:
            return True
        return not semantics.after_dot and not semantics.labelling and is_lambda_parameter(word, self._below)

    def meanings(self, word: str) -> list[Meaning]:
        """What a word can mean here, the likeliest first. Empty if it cannot stand here."""
        if word not in self._meanings:
            found = self._ask(lambda place: self._judge(word, place), None)
            if found is None:
                visible, semantics = self._semantics.names.get(word), self._semantics
                is_static = word == "static" and not semantics.after_dot
                is_invented = semantics.exhaustive and not visible and not is_static
                found = [] if is_invented else [Meaning(word, visible.symbols if visible else ())]
            self._meanings[word] = found
        return self._meanings[word]

    def is_discouraged(self, word: str, meaning: Meaning) -> bool:
        """Whether it is deprecated, and the file does not have it already."""
        return meaning.is_deprecated and not self._ask(lambda place: place.words.has(word), False)

    def cannot_construct(self, meaning: Meaning) -> bool:
        return self._ask(
            lambda place: bool(meaning.declared and cannot_construct(meaning.declared, place)), False
        )

    def expected_words(self, typed: str) -> list[str]:
        """The words that the place expects, and static members to import, that fit what is typed."""

        def fitting(place: CursorPlace) -> list[str]:
            words = (it for it in self._expected.proposals(typed) if match_score(typed, it) > NO_MATCH)
            return list(islice(words, _MOST_EXPECTED))

        return self._ask(fitting, [])

    def shortcuts(self, typed: str) -> dict[str, str]:
        """Words whose item starts with another token, each with that token."""
        return self._ask(lambda _: self._expected.shortcuts(typed), {})

    def once_imported(self, word: str) -> tuple[Symbol, bool] | None:
        """The static member that a word out of scope can mean, and whether it has an expected type."""
        return self._ask(lambda _: self._expected.once_imported(word), None)

    def preferences(self, word: str) -> list[tuple[str, float]]:
        """What speaks for or against a name, as values of `PREFERENCES`."""
        return self._ask(lambda _: list(preferences_of(word, self._expected)), [])

    def further_types(self, typed: str) -> Iterator[str]:
        """Names of types that start with what is typed, to fill a list that the rules have left short."""
        place = self._place
        if place and not self._semantics.after_dot and not self.is_new_name():
            prefix, index = typed[:1].upper() + typed[1:], place.resolver.index
            if place.slot == "annotation":
                yield from index.starting_with(prefix, _MOST_FURTHER_TYPES, annotations=True) if typed else ()
            elif len(typed) == 1 and (typed.isupper() or place.slot in TYPE_SLOTS):  # later, experts do
                yield from index.starting_with(prefix, _MOST_FURTHER_TYPES)

    def constructor_call(self, meaning: Meaning) -> ConstructorCall | None:
        """How a type is constructed, if the cursor follows `new` and brackets are to be added."""
        place, declared = self._place, meaning.declared
        if not place or not declared or place.slot != "new" or place.following in ("<", "."):
            return None
        constructors = [] if creates_array(place) else usable_constructors(declared, place)
        has_parameters = any(each.parameters for each in constructors)
        return ConstructorCall(bool(declared.type_parameters), has_parameters) if constructors else None

    def in_doc_comment(self, cursor: DocCursor, typed: str, count: int) -> list[tuple[str, Meaning]]:
        """The first words for a place in the doc comment that starts at this cursor."""
        return self._ask(lambda place: list(islice(doc_meanings(cursor, typed, place), count)), [])

    def _ask(self, question: Callable[[CursorPlace], _Result], unknown: _Result) -> _Result:
        """Code past the limits is unknown code."""
        try:
            return question(self._place) if self._place else unknown
        except (TooDeepError, RecursionError):
            return unknown

    def _judge(self, word: str, place: CursorPlace) -> list[Meaning]:
        if follows_case_pattern(place):
            return [Meaning(word)] if word == "when" else []
        if not is_name(word):
            return [Meaning(word)] if is_keyword_allowed(word, place) else []
        if follows_supertype(place):
            return [Meaning(word)] if word == "permits" else []
        if overloads := self._expected.overrides.get(word):
            return override_meanings(overloads, place)
        if self.is_new_name(word):
            return [Meaning(word)] if may_declare(word, place) else []
        if self._semantics.after_dot:
            meanings, is_whole = member_meanings(word, place), self._semantics.exhaustive
        else:
            expected = self._expected.types.get(word, "")
            meanings = simple_name_meanings(word, place, self._expected.static_imports, expected)
            is_whole = place.knows_inherited
        return [
            as_constructed(it, place)
            for it in meanings
            if not (is_whole and place.lacks_due_value(it.symbols))
            if not place.needs_constant or word in self._semantics.called_for or is_constant(it, place)
        ]
