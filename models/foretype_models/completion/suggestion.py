"""What the predictor offers, in the list or as ghost text: a set of text edits, with a confidence."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from foretype_models.java.imports.layout import import_insertion
from foretype_models.java.syntax.declarations import Import
from foretype_models.text.token_buffer import TokenBuffer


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


def with_import_edits(
    edit: TextEdit, imports: tuple[Import, ...], buffer: TokenBuffer
) -> tuple[TextEdit, ...]:
    """`edit`, then the insertions of these imports, less any that would overlap it."""
    if not imports:
        return (edit,)
    head = _head(buffer)
    insertions = (_insertion(head, it) if head else import_insertion(buffer.text, it) for it in imports)
    apart = (it for it in insertions if it[0] <= edit.start < edit.end or not edit.start <= it[0] <= edit.end)
    return edit, *(TextEdit(at, at, line) for at, line in apart)


_insertion = lru_cache(maxsize=256)(import_insertion)


def _head(buffer: TokenBuffer) -> str:
    """All that decides where an import goes: the text through the line of the first `{`, if that is safe."""
    # After a leading `@`, the brace may be in an annotation above the package and the imports.
    if "{" not in buffer.tokens or buffer.tokens[0] == "@":
        return ""
    return buffer.text[: buffer.text.find("\n", buffer.starts[buffer.tokens.index("{")]) + 1]
