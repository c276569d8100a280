"""The list at the cursor: for each word, what an editor shows and what accepting it inserts."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Literal

from foretype_models.completion.suggestion import Suggestion
from foretype_models.experts.context import Query
from foretype_models.ranking.session import DocumentSession
from foretype_models.text.language import Service
from foretype_models.text.symbols import Kind

Call = Literal["no", "empty", "with_arguments"]


@dataclass(frozen=True)
class ListItem(Suggestion):
    """Its first edit replaces what is typed by the word, qualified if need be, and by a call's brackets."""

    word: str
    kind: Kind | Literal["keyword", "name"] = "name"  # `name` if no declaration is known
    detail: str = ""  # a variable's type, a method's signature, a type's package
    call: Call = "no"  # whether it ends with `()`, and whether the cursor belongs inside
    deprecated: bool = False
    caret: int | None = None  # for an override, where in the text its body's statement starts

    def without_call(self) -> "ListItem":
        first, *others = self.edits
        text = first.text.removesuffix("()").removesuffix("<>")
        return replace(self, call="no", edits=(first._replace(text=text), *others))


@dataclass(frozen=True)
class Completion:
    """The list for the word at [start:end]. An editor may extend an item's edit to the end of that word."""

    start: int
    end: int
    suggestions: list[ListItem]
    declaring: bool = False  # the word is a new name
    whole_word: bool = False  # what is typed may be all that the user means, so Enter should not replace it
    crosses_languages: bool = False  # the word is declared in another language, which other servers lack


class ListMaker(Service):
    @abstractmethod
    def complete(self, session: DocumentSession, query: Query, count: int) -> Completion:
        """The best `count` items at the cursor."""
