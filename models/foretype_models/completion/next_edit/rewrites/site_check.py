"""Has the last word on the places where a rewrite matches."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from foretype_models.completion.next_edit.privacy import shared_gain
from foretype_models.completion.next_edit.rewrites.pattern import Abstraction, Match
from foretype_models.completion.next_edit.rule import Site, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.text.tokens import LINE_BREAK


class SiteCheck(ABC):
    @abstractmethod
    def passed(self, source: Source, found: Sequence[tuple[Match, Site]], is_elsewhere: bool) -> list[Site]:
        """The sites that may be offered. A file `is_elsewhere` if the user has not made the edit in it."""


SiteCheckMaker = Callable[[TokenChange, Abstraction], SiteCheck]


class PrivacyCheck(SiteCheck):
    """In a plain language values and comments are tokens too. A rewrite that writes any stays in its file."""

    def __init__(self, change: TokenChange, sides: Abstraction) -> None:
        self._change, self._sides = change, sides

    def passed(self, source: Source, found: Sequence[tuple[Match, Site]], is_elsewhere: bool) -> list[Site]:
        return [] if found and is_elsewhere and self._is_private else [site for _, site in found]

    @cached_property
    def _is_private(self) -> bool:
        old, new = (Counter(it for it in side if isinstance(it, str)) for side in self._sides[:2])
        del new[LINE_BREAK]
        return not new - old <= shared_gain(self._change)
