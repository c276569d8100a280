"""What ghost text asks of a language's rules."""

from typing import NamedTuple

from foretype_models.completion.ghost.site import Site
from foretype_models.completion.suggestion import Suggestion, TextEdit
from foretype_models.experts.context import CompletionContext
from foretype_models.text.language import Service
from foretype_models.text.lines import end_of_line


class Checked(NamedTuple):
    suggestion: Suggestion  # its edit replaces what is typed, and the closers after it that the text repeats
    length: int  # the characters of the proposed text that it stands for


class GhostChecker(Service):
    def longest_valid_start(self, site: Site, text: str) -> Checked | None:
        """The longest start of a proposed text that can be shown, laid out as the open file is.

        `text` begins with what is typed. Without rules, that is its first line, where the cursor ends a line.
        """
        written, offset = site.context.query.text, site.end - site.shift
        line = text[: end_of_line(text, 0)].rstrip()
        if not line or written[offset : end_of_line(written, offset)].strip():
            return None
        return Checked(Suggestion(edits=(TextEdit(site.start, site.end, line),)), len(line))

    def may_write(self, context: CompletionContext, token: str) -> bool:
        """Whether a token can come next as it is."""
        return True

    def certain_after(self, context: CompletionContext, token: str) -> list[str]:
        """The tokens that must follow if this one comes next, such as a method's brackets."""
        return []

    def follows_a_template(self, context: CompletionContext, token: str) -> bool:
        """Whether convention dictates that a token comes next, as in a getter's body."""
        return False
