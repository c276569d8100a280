"""What the predictor offers, in the list or as ghost text: a set of text edits, with a confidence."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from foretype_models.text.symbols import Import


class TextEdit(NamedTuple):
    """Replaces the characters [start:end] of the document as it was when asked."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    edits: tuple[TextEdit, ...] = ()  # the one at the cursor, then those that add `imports`
    confidence: float = 0.0  # the probability that this is what the user means
    imports: tuple[Import, ...] = ()

    def without_imports(self) -> Self:
        return replace(self, edits=self.edits[:1], imports=())
