"""What the project's index asks of a language: which text to count, and what a file declares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple, Self

from foretype_models.text.language import Language, Service
from foretype_models.text.typed_tokens import TypedTokens


class DeclarationIndex(ABC):
    """A language's own index of all files' declarations. It starts empty, and never changes."""

    @abstractmethod
    def updated(self, changes: Mapping[str, "Declarations | None"]) -> Self:
        """The index with these files replaced. None forgets a file."""


class DeclaredName(NamedTuple):
    """A name that files in other languages may refer to."""

    kind: str
    name: str
    owner: str = ""  # the class, if it is a member


class Declarations(ABC):
    """What one file declares. Only its own language can read more of that than the `names`."""

    index: ClassVar[type[DeclarationIndex] | None] = None  # that gathers them

    @abstractmethod
    def names(self) -> Iterable[DeclaredName]: ...

    @abstractmethod
    def to_json(self) -> object: ...


class Indexer(Service):
    @abstractmethod
    def counted_text(self, text: str, language: Language) -> str:
        """The text whose tokens may be counted and stored."""

    @abstractmethod
    def declarations(
        self, counted: str, language: Language, tokens: TypedTokens, is_whole: bool
    ) -> Declarations:
        """Those of a counted text, which `is_whole` if that is all the file's text."""

    @abstractmethod
    def from_json(self, data: object) -> Declarations:
        """Reads what `Declarations.to_json` gave. ValueError if it is damaged."""

    @abstractmethod
    def is_generated(self, text: str) -> bool:
        """Whether a tool wrote the text, so that only its declarations are kept."""

    def encoding_problem(self, text: str) -> str | None:
        """Why a decoded file cannot be read as it was meant, as the end of a sentence about that file."""
        return "is binary or UTF-16: source must be UTF-8" if "\0" in text else None
