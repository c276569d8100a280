"""What a network must offer in order to be served. Each network's own caches and tensors stay behind this."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from foretype_models.tensors.arrays import Floats
from foretype_models.text.token_buffer import Cursor, TokenBuffer


@dataclass(frozen=True)
class Prompt:
    """The place whose token is to be predicted. Read it at once: the buffer changes with each edit."""

    buffer: TokenBuffer
    cursor: Cursor
    key: str = ""  # the file's path within its project
    generated: tuple[str, ...] = ()  # the ghost text so far, which comes after the tokens above the cursor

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


class NetworkSession(Protocol):
    """A network's caches for one document. They change only the speed of an answer."""

    def prepare(self, prompt: Prompt) -> Iterator[None]:
        """Reads ahead of a request, in steps of a millisecond or two. It may be dropped at any step."""

    def read(self, prompt: Prompt) -> Distribution:
        """Predicts the next token."""


class Network(Protocol):
    """Weights that never change, so that all documents can share them."""

    def open(self) -> NetworkSession: ...
