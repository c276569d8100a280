"""The interface of a rule, which is what next edit makes of an edit."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol

from foretype_models.completion.next_edit.source import Source
from foretype_models.text.symbols import Import

CERTAIN = 100.0
"""The evidence for a site that no longer compiles. `rewrites/evidence.py` has the scale for the others."""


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
    evidence: float = CERTAIN  # that the user wants the change here
    imports: tuple[Import, ...] = ()  # that `text` needs and the file lacks
    selection: tuple[int, int] | None = None  # the part of `text` that the user may want to type over
    is_unmended: bool = False  # it must change, but the rule cannot say how


class Example(NamedTuple):
    """A place where the user did what a rule does, or where the rule might be applied."""

    key: str  # of the file
    offset: int = 0
    left: tuple[str, ...] = ()  # the tokens on either side of the change, nearest first
    right: tuple[str, ...] = ()
    number: int = 1  # how many times the user has done it, with this one


class Rule(Protocol):
    """A change that can be made in other places. Two edits that do the same thing give equal rules."""

    follows_declaration: ClassVar[bool]
    """Whether it follows from one changed declaration. If not, it repeats an edit."""

    @property
    def needed_words(self) -> Sequence[tuple[str, ...]]:
        """Another file is searched if it holds all the names of one of these."""

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        """Where it is worth offering, from the top down. They do not overlap."""
