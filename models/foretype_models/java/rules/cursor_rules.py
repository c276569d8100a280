"""The way into the rules: one object that judges every candidate at one cursor."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from foretype_models.java.rules import preferences
from foretype_models.java.rules.constructors import as_constructed, usable_constructors
from foretype_models.java.rules.doc_names import doc_meanings
from foretype_models.java.rules.meaning import Meaning
from foretype_models.java.rules.member_names import member_meanings
from foretype_models.java.rules.overrides import overridable, override_meanings
from foretype_models.java.rules.place import CursorPlace, ProjectWords
from foretype_models.java.rules.preferences import LAST, ORDINARY, SECOND, Preference
from foretype_models.java.rules.simple_names import expected_constants, simple_name_meanings
from foretype_models.java.rules.slots import TYPE_SLOTS
from foretype_models.java.rules.undeclared_words import (
    follows_case_pattern,
    follows_supertype,
    is_keyword_allowed,
    may_declare,
    names_an_element,
)
from foretype_models.java.syntax.code import simple_name
from foretype_models.java.syntax.doc_comments import DocCursor
from foretype_models.java.syntax.limits import TooDeepError
from foretype_models.java.syntax.naming import is_lambda_parameter
from foretype_models.java.types.members import OwnedMember
from foretype_models.java.types.semantic_context import SemanticContext
from foretype_models.text.lexer import is_name

_Result = TypeVar("_Result")
_MOST_FURTHER_TYPES = 20


class Choice(NamedTuple):
    meaning: Meaning
    tier: int  # a lower one comes earlier, whatever the probabilities


class ConstructorCall(NamedTuple):
    is_generic: bool
    has_parameters: bool


class CursorRules:
    """Judges words one by one, so that only those that rank high cost any time."""

    def __init__(
        self,
        semantics: SemanticContext,
        above: list[str],
        below: list[str],
        following: str,
        project: ProjectWords | None,
    ) -> None:
        """`following` is the token after the word under the cursor, if it is on the same line."""
        self._semantics, self._below = semantics, below
        self._choices: dict[str, list[Choice]] = {}
        self._place: CursorPlace | None = None
        if semantics.analysis:
            with suppress(TooDeepError, RecursionError):
                self._place = CursorPlace(semantics, semantics.analysis, above, below, following, project)

    def is_new_name(self, word: str = "x") -> bool:
        """Whether a word at the cursor is being declared."""
        semantics = self._semantics
        if semantics.declaring or semantics.naming:
            return True
        return not semantics.after_dot and not semantics.labelling and is_lambda_parameter(word, self._below)

    def choices(self, word: str) -> list[Choice]:
        """What a word can mean here, the likeliest first. Empty if it cannot stand here."""
        if word not in self._choices:
            found = self._ask(lambda place: self._judge(word, place), None)
            if found is None:
                visible, semantics = self._semantics.names.get(word), self._semantics
                is_static = word == "static" and not semantics.after_dot
                is_invented = semantics.exhaustive and not visible and not is_static
                found = (
                    []
                    if is_invented
                    else [Choice(Meaning(word, visible.symbols if visible else ()), ORDINARY)]
                )
            self._choices[word] = found
        return self._choices[word]

    def asked_for(self, typed: str) -> list[str]:
        """Words that belong in the list even if no expert proposes them."""
        if self._ask(follows_case_pattern, False):
            return ["when"]
        if not self._place or self._semantics.after_dot or self.is_new_name():
            return []
        if self._overridable:
            code = self._place.code
            is_announced = "Override" in code.tokens[code.statement_start(code.end) :]
            due = (name for name, its in self._overridable.items() if is_announced and its[0].symbol.abstract)
            return list(self._overridable if typed else due)
        if typed or self._ask(preferences.in_annotation, False):
            return [*self._preferred, *self._ask(lambda place: list(expected_constants(place)), list[str]())]
        return list(self._preferred)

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
        constructors = [] if preferences.creates_array(place) else usable_constructors(declared, place)
        has_parameters = any(each.parameters for each in constructors)
        return ConstructorCall(bool(declared.type_parameters), has_parameters) if constructors else None

    def in_doc_comment(self, cursor: DocCursor, typed: str, count: int) -> list[tuple[str, Meaning]]:
        """The first words for a place in the doc comment that starts at this cursor."""
        return self._ask(lambda place: list(islice(doc_meanings(cursor, typed, place), count)), [])

    def _ask(self, question: Callable[[CursorPlace], _Result], unknown: _Result) -> _Result:
        """Code past the limits is unknown code."""
        with suppress(TooDeepError, RecursionError):
            return question(self._place) if self._place else unknown
        return unknown

    @cached_property
    def _preferred(self) -> dict[str, Preference]:
        preferred: dict[str, Preference] = {}
        if not self._semantics.after_dot:
            for each in self._ask(lambda place: list(preferences.preferred_types(place)), list[Preference]()):
                preferred.setdefault(simple_name(each.qualified), each)
        return preferred

    @cached_property
    def _overridable(self) -> dict[str, list[OwnedMember]]:
        return self._ask(overridable, {})

    def _judge(self, word: str, place: CursorPlace) -> list[Choice]:
        if follows_case_pattern(place):
            return [Choice(Meaning(word), ORDINARY)] if word == "when" else []
        if not is_name(word):
            return [Choice(Meaning(word), ORDINARY)] if is_keyword_allowed(word, place) else []
        if follows_supertype(place):
            return [Choice(Meaning(word), ORDINARY)] if word == "permits" else []
        if word in self._overridable:
            meanings = override_meanings(self._overridable[word], place)
            return [Choice(it, LAST if it.is_deprecated else ORDINARY) for it in meanings]
        if self.is_new_name(word):
            tier = SECOND if names_an_element(word, place) else ORDINARY
            return [Choice(Meaning(word), tier)] if may_declare(word, place) else []
        preferred = self._preferred.get(word)
        if self._semantics.after_dot:
            meanings = member_meanings(word, place)
        else:
            meanings = simple_name_meanings(word, place, preferred.qualified if preferred else "")
        choices: list[Choice] = []
        for meaning in (as_constructed(it, place) for it in meanings):
            tier = preferences.tier_of(word, meaning, place)
            if preferred and not choices:
                tier = min(tier, preferred.tier) if preferred.tier < ORDINARY else tier
            elif choices:  # a namesake never passes the first meaning
                tier = max(tier, choices[0].tier, ORDINARY)
            is_discouraged = meaning.is_deprecated and not place.file_has(".", word)
            choices.append(Choice(meaning, LAST if is_discouraged else tier))
        return choices
