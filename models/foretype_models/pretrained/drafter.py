"""What ghost text asks of a pretrained model: text before and after the cursor in, pieces of text out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol


class TextPrompt(NamedTuple):
    """In the order in which a model without fill-in tokens reads it. Only `before` changes with a key."""

    context: str  # whole lines from elsewhere: like code and recent edits
    after: str  # the code below the cursor's line
    heading: str  # a comment that names the file, on a line of its own
    before: str  # ends at the cursor, perhaps inside a word or an indent


class DraftRequest(NamedTuple):
    prompt: TextPrompt
    guess: str = ""  # a likely continuation, which is checked in one pass. It changes only speed.
    is_invoked: bool = False  # by hand: take the time to find the line that best leads on to `after`
    line_end: str = ""  # what stands between the cursor and `after`, with the line break


class Piece(NamedTuple):
    """One of the model's own tokens, less any start of it that `before` holds already."""

    text: str
    probability: float  # given the prompt, all of `before`, and the earlier pieces
    alternatives: tuple[tuple[str, float], ...] = ()  # the next likeliest texts in its place, best first


class Decoder(Protocol):
    """A model that computes on the caller's thread: the built-in one, or the client of a server."""

    def read_ahead(self, prompt: TextPrompt, is_cancelled: Callable[[], bool]) -> None:
        """Fills the cache for a draft at this place."""

    def decode(self, request: DraftRequest, is_cancelled: Callable[[], bool]) -> Iterator[Piece]:
        """The greedy continuation. It ends with the text, at a limit, or soon after it is cancelled."""


class Draft(Protocol):
    """A continuation that may still be on its way."""

    def piece(self, index: int, timeout: float) -> Piece | None:
        """None past its end, or if it was cancelled or the model failed. TimeoutError if it is to come."""


class Drafter(Protocol):
    """One editor's use of a decoder that runs elsewhere. No call waits, and each cancels the one before."""

    @property
    def is_ready(self) -> bool:
        """Whether the model is loaded. Asking wakes one that was unloaded."""

    def read_ahead(self, prompt: TextPrompt) -> None: ...

    def draft(self, request: DraftRequest) -> Draft: ...

    def cancel(self) -> None: ...
