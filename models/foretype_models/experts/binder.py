"""What ranking asks of a language's binder. These base classes stand for a language that has none."""

from collections.abc import Callable

from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Service


class Semantics:
    """What the declarations say about the next token."""

    __slots__ = ()

    @property
    def follows_type(self) -> bool:
        """Whether it is the name of a declaration whose type has just been written."""
        return False

    @property
    def is_new_name(self) -> bool:
        """Whether it is the name of any declaration."""
        return False

    @property
    def receiver_type(self) -> str:
        """The simple name of the type before the dot, if there is one and it is known."""
        return ""

    def is_in_scope(self, word: str) -> bool:
        return False

    def allows(self, token: str, above: list[str]) -> bool:
        """A quick test that keeps a token from being ranked after the tokens `above`."""
        return True


class Scope:
    """The declarations around the cursor."""

    def semantics(self, tokens: list[str], below: list[str]) -> Semantics:
        """Describes the word after `tokens`, which may go on past the cursor, as ghost text does."""
        return Semantics()


ScopeReader = Callable[[str, int, str, ProjectSnapshot], Scope]
"""Takes a text less the word under the cursor, that word's offset, the file's key and its project."""


class NameBinder(Service):
    def open(self) -> ScopeReader:
        """A reader for one document, which may keep caches."""
        return lambda text, offset, key, snapshot: Scope()
