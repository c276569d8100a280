"""All that the pipeline knows of a language.

A `Language` says how its files are recognised and scanned. Whatever else it does in its own way, such as
binding names or checking ghost text, is a `Service`. The layer that needs a service declares its class, and
the language lists an instance of a subclass. Where it lists none the class itself serves, unless abstract.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TypeVar

Scanned = tuple[str, int, int]
"""A token, with its start and end offsets."""


class Service(ABC):  # noqa: B024
    """A step of the pipeline that differs between languages. It keeps no state."""


_Service = TypeVar("_Service", bound=Service)


class Language(ABC):
    name: str
    suffixes: tuple[str, ...]  # of its files' names, with the dot
    editor_ids: tuple[str, ...]  # as in LSP's `languageId`
    statement_ends: tuple[str, ...]  # tokens
    is_plain = False  # whether `scan` hides nothing, so that even blanks and line breaks are tokens
    services: tuple[Service, ...] = ()

    @abstractmethod
    def scan(self, text: str, start: int = 0) -> Iterator[Scanned]:
        """Each token from `start` on, which is 0 or the end of a token.

        What the models should not read is left out, or given as a placeholder of `text/tokens.py`.
        """

    @abstractmethod
    def comment(self, line: str) -> str:
        """A line of prose, written as a comment."""

    @abstractmethod
    def redacted(self, text: str) -> str:
        """What may be shown in another file: the same lines, without their values, literals and comments."""

    def is_open(self, text: str, start: int, offset: int) -> bool:
        """Whether `offset` is inside a comment or a quoted literal that `scan` hides, from `start` on."""
        return False

    def lex(self, text: str) -> list[str]:
        return [token for token, _, _ in self.scan(text)]

    def service(self, kind: type[_Service]) -> _Service:
        """This language's own service of a kind, or else the default."""
        return next((it for it in self.services if isinstance(it, kind)), None) or kind()

    def __eq__(self, other: object) -> bool:
        """By name, since a copy may come from another process."""
        return isinstance(other, Language) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)
