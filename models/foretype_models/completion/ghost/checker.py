"""What ghost text asks of a language's rules."""

from typing import NamedTuple

from foretype_models.completion.suggestion import Suggestion


class Checked(NamedTuple):
    suggestion: Suggestion  # its edit replaces what is typed, and the closers after it that the text repeats
    length: int  # the characters of the proposed text that it stands for
