"""The interface of a rule, which is what next edit makes of an edit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from foretype_models.completion.next_edit.source import Source
from foretype_models.text.language import Language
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


class Rule(ABC):
    """A change that can be made in other places. Two edits that do the same thing give equal rules."""

    follows_declaration: ClassVar[bool] = False
    """Whether it follows from one changed declaration. If not, it repeats an edit."""

    renames_declarations: ClassVar[bool] = False
    """Then one site is offered at a time, since its uses must follow before the next is renamed."""

    is_last_resort: ClassVar[bool] = False
    """Whether it is offered only once the other rules have no site in any file."""

    @property
    def needed_words(self) -> Sequence[tuple[str, ...]]:
        """Another file in the edit's language is searched if it holds all the names of one of these."""
        return ()

    @property
    def foreign_files(self) -> Mapping[str, Language]:
        """The files in other languages that are searched, by their keys."""
        return {}

    @abstractmethod
    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        """Where it is worth offering, from the top down. They do not overlap."""


class UseMender(Rule):
    """Carries a changed declaration to its uses. An edit at one of those starts no change of its own."""

    follows_declaration = True

    def remember(self, key: str, text: str) -> None:
        """Notes a file's text from before any of it was mended."""

    def learn(self, site: Site, after: Source) -> bool:
        """Sees how the user mended a site differently. Returns whether that is all there is to the edit."""
        return False


def with_sites(text: str, sites: Sequence[Site]) -> tuple[str, list[int]]:
    """The text with these sites, less their imports, and the offset in it at which each site starts."""
    pieces, starts, at, growth = [], [0] * len(sites), 0, 0
    for number, site in sorted(enumerate(sites), key=lambda it: it[1].start):
        pieces += [text[at : site.start], site.text]
        starts[number], at = site.start + growth, site.end
        growth += len(site.text) - (site.end - site.start)
    return "".join(pieces) + text[at:], starts


def imports_of(sites: Iterable[Site]) -> tuple[Import, ...]:
    return tuple(dict.fromkeys(it for site in sites for it in site.imports))
