"""What the server and the model's process send each other, pickled."""

from typing import NamedTuple

from foretype_models.pretrained.drafter import DraftRequest, Piece, TextPrompt
from foretype_server.hosting.source import ModelSource


class Load(NamedTuple):
    """The first message to the child. It answers with `ModelStatus`es."""

    source: ModelSource
    may_fetch: bool


class Job(NamedTuple):
    """It replaces the same editor's last job."""

    editor: int
    number: int
    work: DraftRequest | TextPrompt | None  # to draft, to read ahead, or nothing


class Output(NamedTuple):
    editor: int
    number: int  # of the job
    piece: Piece | None  # None ends the job


class Converted(NamedTuple):
    """The child has converted the model and ends, to give its memory back. Another is to load it."""


class Fault(NamedTuple):
    """For the log. It never holds an exception's message, which may quote the user's code."""

    trace: str
