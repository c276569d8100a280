"""Adds the imports that a suggestion needs to its edits."""

from collections.abc import Sequence
from functools import lru_cache

from foretype_models.completion.importer import Importer
from foretype_models.completion.suggestion import TextEdit
from foretype_models.languages.java.imports.layout import import_insertion
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.text.symbols import Import
from foretype_models.text.token_buffer import TokenBuffer


def with_import_edits(
    edit: TextEdit, imports: tuple[Import, ...], buffer: TokenBuffer
) -> tuple[TextEdit, ...]:
    """`edit`, then the insertions of these imports, less any that would overlap it."""
    if not imports:
        return (edit,)
    insertions = _insertions(buffer, imports).items()
    apart = (it for it in insertions if it[0] <= edit.start < edit.end or not edit.start <= it[0] <= edit.end)
    return edit, *(TextEdit(at, at, line) for at, line in apart)


class JavaImporter(Importer):
    with_imports = staticmethod(with_import_edits)

    def adding(self, imports: Sequence[Import], text: str) -> TextEdit | None:
        new, present = text, outline(text).imports
        head = tail = len(text)  # characters that stay at either end
        for needed in imports:
            if needed not in present:
                at, line = import_insertion(new, needed)
                new, head, tail = new[:at] + line + new[at:], min(head, at), min(tail, len(new) - at)
        return TextEdit(head, len(text) - tail, new[head : len(new) - tail]) if new != text else None


def _insertions(buffer: TokenBuffer, imports: tuple[Import, ...]) -> dict[int, str]:
    """The text to add at each offset. Imports that go to one offset are laid out among each other."""
    head, found = _head(buffer), dict[int, str]()
    for each in imports:
        at, line = _insertion(head, each) if head else import_insertion(buffer.text, each)
        if earlier := found.get(at):
            text = head or buffer.text
            there, among = import_insertion(text[:at] + earlier + text[at:], each)
            is_inside = 0 <= (cut := there - at) <= len(earlier)
            line = earlier[:cut] + among + earlier[cut:] if is_inside else earlier + line
        found[at] = line
    return found


_insertion = lru_cache(maxsize=256)(import_insertion)


def _head(buffer: TokenBuffer) -> str:
    """All that decides where an import goes: the text through the line of the first `{`, if that is safe."""
    # After a leading `@`, the brace may be in an annotation above the package and the imports.
    if "{" not in buffer.tokens or buffer.tokens[0] == "@":
        return ""
    return buffer.text[: buffer.text.find("\n", buffer.starts[buffer.tokens.index("{")]) + 1]
