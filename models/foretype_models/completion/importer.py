"""What suggestions ask of a language that has imports."""

from collections.abc import Sequence

from foretype_models.completion.suggestion import TextEdit
from foretype_models.text.language import Service
from foretype_models.text.symbols import Import
from foretype_models.text.token_buffer import TokenBuffer


class Importer(Service):
    def with_imports(
        self, edit: TextEdit, imports: tuple[Import, ...], buffer: TokenBuffer
    ) -> tuple[TextEdit, ...]:
        """`edit`, then the insertions of these imports."""
        return (edit,)

    def adding(self, imports: Sequence[Import], text: str) -> TextEdit | None:
        """One edit that adds those of the imports which a text lacks, if there are any."""
        return None
