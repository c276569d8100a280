"""What the expert on analogy asks of a language: how parallel code goes through a file's declarations."""

from collections.abc import Iterator
from typing import NamedTuple

from foretype_models.experts.analogy.precedents import Precedent
from foretype_models.experts.context import CompletionContext
from foretype_models.text.language import Service


class Match(NamedTuple):
    """What the token after a precedent becomes at the cursor."""

    word: str
    outcome: str
    precedent: Precedent
    part: float  # of the precedent's vote


class ParallelCode(Service):
    def declared_type(self, precedent: Precedent, context: CompletionContext) -> str:
        """If the precedent went on with the type of its variable, the type of the one that replaces it."""
        return ""

    def next_in_series(self, precedent: Precedent, context: CompletionContext) -> Iterator[Match]:
        """No renaming has reached the name. It stays, or it is the one in which parallel code differs."""
        is_varying = varies(precedent)
        yield Match(precedent.token, "varying" if is_varying else "unchanged", precedent, not is_varying)


def varies(precedent: Precedent) -> bool:
    """Whether the name after a precedent was itself new there."""
    partners = precedent.alignment.partners
    return precedent.token not in partners and precedent.token in partners.values()
