"""What a network must offer in order to be served. Each network's own caches and tensors stay behind this."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from foretype_models.tensors.arrays import Floats
from foretype_models.text.token_buffer import Cursor, TokenBuffer


class SourceFile(Protocol):
    """One version of a file. A file that changes gets another."""

    def tokens(self) -> list[str]: ...


@dataclass(frozen=True)
class Prompt:
    """The place whose token is to be predicted. Read it at once: the buffer changes with each edit."""

    buffer: TokenBuffer
    cursor: Cursor
    key: str = ""  # the file's path within its project
    generated: tuple[str, ...] = ()  # the ghost text so far, which comes after the tokens above the cursor
    files: Mapping[str, SourceFile] = field(default_factory=dict)  # the project's, by their keys
    # Finds chunks of so many tokens in the other `files`, the most alike first: each a key and a start.
    search: Callable[[int], Sequence[tuple[str, int]]] = lambda size: ()

    def tokens_from(self, first: int) -> list[str]:
        return [*self.buffer.tokens[first : self.cursor.above], *self.generated]


class Distribution(Protocol):
    """The probabilities of the next token."""

    @property
    def unknown(self) -> float:
        """The probability of all the tokens that it cannot name."""

    def top(self, typed: str, count: int) -> list[str]:
        """At most `count` likely tokens, chosen with regard to the letters typed, in no order."""

    def score(self, tokens: list[str]) -> Floats:
        """The log-probability of each token."""


_Answer_co = TypeVar("_Answer_co", bound=Distribution, covariant=True)


class NetworkSession(Protocol[_Answer_co]):
    """A network's caches for one document. Once it is prepared, they change only the speed of an answer."""

    def prepare(self, prompt: Prompt) -> Generator[None, None, bool]:
        """Reads ahead of a request, in steps of a millisecond or two. It may be dropped at any step.

        Only this searches other files. It returns whether it has retrieved anything that changes the answer.
        """

    def read(self, prompt: Prompt) -> _Answer_co:
        """Predicts the next token."""


class Network(Protocol[_Answer_co]):
    """Weights that never change, so that all documents can share them."""

    def open(self) -> NetworkSession[_Answer_co]: ...
