"""What goes into next edit and what comes out, and the interface of a rule between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.suggestion import Suggestion

CERTAIN = 100.0
"""The evidence for a site that no longer compiles. `evidence.py` has the scale for the others."""


@dataclass(frozen=True, kw_only=True)
class NextEdit(Suggestion):
    key: str  # of the file that its edits are in


class TokenChange(NamedTuple):
    """An edit in tokens: `before[start:old_end]` became `after[start:new_end]`."""

    before: Source
    after: Source
    start: int
    old_end: int
    new_end: int


class Site(NamedTuple):
    """A place where a rule applies, in offsets."""

    start: int
    end: int
    text: str
    evidence: float  # that the user wants the change here


class Neighbours(NamedTuple):
    """The tokens on either side of a change, nearest first."""

    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()


class Rule(Protocol):
    """A change that can be made in other places. Two edits that do the same thing give equal rules."""

    follows_declaration: ClassVar[bool]
    """Whether it mends the uses of a changed declaration. If not, it repeats an edit."""

    @property
    def needed_words(self) -> tuple[str, ...]:
        """Names that another file must hold to be searched. With none, no other file is."""

    def sites(self, source: Source, examples: Sequence[Neighbours]) -> Iterator[Site]:
        """Where it applies, from the top down. There is one example for each time that the user did it."""
