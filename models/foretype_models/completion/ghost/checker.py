"""What ghost text asks of a language's rules."""

from abc import abstractmethod
from typing import NamedTuple

from foretype_models.completion.ghost.site import Site
from foretype_models.completion.suggestion import Suggestion
from foretype_models.experts.context import CompletionContext
from foretype_models.text.language import Service


class Checked(NamedTuple):
    suggestion: Suggestion  # its edit replaces what is typed, and the closers after it that the text repeats
    length: int  # the characters of the proposed text that it stands for


class GhostChecker(Service):
    @abstractmethod
    def longest_valid_start(self, site: Site, text: str) -> Checked | None:
        """The longest start of a proposed text that can be shown, laid out as the open file is.

        `text` begins with what is typed.
        """

    def may_write(self, context: CompletionContext, token: str) -> bool:
        """Whether a token can come next as it is."""
        return True

    def certain_after(self, context: CompletionContext, token: str) -> list[str]:
        """The tokens that must follow if this one comes next, such as a method's brackets."""
        return []

    def follows_a_template(self, context: CompletionContext, token: str) -> bool:
        """Whether convention dictates that a token comes next, as in a getter's body."""
        return False
