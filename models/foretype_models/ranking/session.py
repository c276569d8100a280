"""Turns a query into a completion context, and holds all that is cached for one open document."""

from collections.abc import Iterator
from dataclasses import replace

from foretype_models.experts.binder import NameBinder
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.project.file_counts import REACH, Numbering
from foretype_models.project.file_usage import FileUsage
from foretype_models.project.project_view import ProjectView
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.ranker import Ranker
from foretype_models.tensors.arrays import Floats
from foretype_models.text.edit import EditsAtCursor
from foretype_models.text.language import Language
from foretype_models.text.layout import SpacingModel
from foretype_models.text.token_buffer import Cursor, TokenBuffer
from foretype_models.text.token_window import TokenWindow

_MOST_WORDS = 20_000  # half-typed words pile up in a long-lived numbering
_STRIDE = 512  # tokens by which the start of `above` moves, so that caches hold in between
_NO_PROJECT = ProjectSnapshot()


class DocumentSession:
    """One document's tokens, analysis and ranker. They change only speed. Use one thread at a time."""

    def __init__(self, language: Language, ranker: Ranker, usual_gaps: Floats, alone: bool = False) -> None:
        """`alone` is for the papers' models, which are shown neither declarations nor the project."""
        self.ranker = ranker
        self.buffer = TokenWindow(language) if language.is_plain else TokenBuffer(language)
        self._usual_gaps = usual_gaps
        self._numbering = Numbering()
        self._usage = FileUsage()
        self._alone = alone
        self._scope_at = (NameBinder() if alone else language.service(NameBinder)).open()
        self._view: ProjectView | None = None
        self._context: CompletionContext | None = None
        self._place: tuple[str, int, int, str, ProjectSnapshot, EditsAtCursor] | None = None

    def locate(self, query: Query) -> CompletionContext | None:
        """The context at the cursor, or None in a comment or a literal. A word's letters share caches."""
        if self._alone:
            query = replace(query, snapshot=_NO_PROJECT)
        self.buffer.update_around(query.text, query.offset)
        if self._context and query == self._context.query:
            return self._context
        cursor = self.buffer.cursor(query.offset)
        if cursor is None:
            return None
        without_word = query.text[: cursor.start] + query.text[cursor.end :]
        edits = EditsAtCursor.of(query.edits, query.key, query.text, cursor)
        place = without_word, cursor.start, cursor.above, query.key, query.snapshot, edits
        typed = query.text[cursor.start : cursor.offset]
        if self._context and place == self._place:
            self._context = replace(self._context, query=query, cursor=cursor, typed=typed)
        else:
            self._context, self._place = self._new_context(query, cursor, typed, without_word, edits), place
        return self._context

    def prepare(self, query: Query) -> Iterator[None]:
        if context := self.locate(query):
            yield
            yield from self.ranker.prepare(context)

    def _new_context(
        self, query: Query, cursor: Cursor, typed: str, without_word: str, edits: EditsAtCursor
    ) -> CompletionContext:
        if len(self._numbering.words) > _MOST_WORDS:
            self._numbering = Numbering()
        scope = self._scope_at(without_word, cursor.start, query.key, query.snapshot)
        buffer, numbering = self.buffer, self._numbering
        reach = 2 * REACH if query.language.is_plain else REACH  # where blanks are tokens too
        first = max((cursor.above // _STRIDE - 1) * _STRIDE - reach, 0)
        above, below = buffer.tokens[first : cursor.above], buffer.tokens[cursor.below : cursor.below + reach]
        ids = numbering.ids("above", above)
        layout = SpacingModel(
            buffer,
            cursor,
            numbering.kinds[ids],
            self._usual_gaps,
            query.snapshot.counts_for(query.language).gap_counts,
        )
        project = self._project(query, above)
        return CompletionContext(
            query, buffer, cursor, typed, above, below, scope, project, layout, numbering, self._usage, edits
        )

    def _project(self, query: Query, above: list[str]) -> ProjectView | None:
        counts = query.snapshot.counts_for(query.language)
        if counts.keys in ([], [query.key]):
            self._view = None
            return None
        if not self._view or self._view.counts is not counts or self._view.key != query.key:
            self._view = ProjectView(counts, query.key)
        self._view.weigh_files_near(above)
        return self._view
