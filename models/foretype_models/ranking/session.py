"""Everything that is cached for one open document."""

from collections.abc import Iterator
from dataclasses import replace

from foretype_models.experts.context import CompletionContext, Query
from foretype_models.experts.experts import Experts
from foretype_models.experts.name_generation import stem_of
from foretype_models.java.types.file_analyzer import FileAnalyzer
from foretype_models.networks.pointer.inference import Readers, Weights, anchor_of
from foretype_models.project.file_counts import REACH, FileCounts, Numbering
from foretype_models.project.project_counts import ProjectMatches, ProjectView
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.features import FeatureExtractor
from foretype_models.tensors.arrays import Floats
from foretype_models.text.layout import Layout
from foretype_models.text.lexer import is_name
from foretype_models.text.token_buffer import TokenBuffer

_MOST_WORDS = 20_000  # half-typed words pile up in a long-lived numbering
_SUSPECT_LOSS = 0.15  # nats a token by which a dynamic copy may trail the static network and still be heard
_MOST_CONTINUATIONS = 40
_LOOK_AHEAD = 96  # tokens before the anchor moves, at which reading from the next one starts
_RESEMBLE_EVERY = 16  # tokens


class DocumentSession:
    """Holds caches only: what it answers depends on the query alone. Use it from one thread at a time."""

    def __init__(self, static: Weights, usual_gaps: Floats) -> None:
        self._usual_gaps = usual_gaps
        self.buffer = TokenBuffer()
        self.numbering = Numbering()
        self._analysis = FileAnalyzer()
        self._static = Readers(static)
        self._dynamic: Readers | None = None
        self._view: ProjectView | None = None
        # While one word is typed, and between its list and its ghost text, the experts say the same.
        self._surroundings: tuple[str, int, int, str, ProjectSnapshot] | None = None
        self._context: CompletionContext | None = None
        self._consulted: dict[tuple[str, ...], FeatureExtractor] = {}

    def locate(self, query: Query) -> CompletionContext | None:
        """None in a comment or a literal."""
        self.buffer.update(query.text)
        if self._context and query == self._context.query:
            return self._context
        cursor = self.buffer.cursor(query.offset)
        if cursor is None:
            return None
        without_word = query.text[: cursor.start] + query.text[cursor.end :]
        surroundings = without_word, cursor.start, cursor.above, query.key, query.snapshot
        if self._context and surroundings == self._surroundings:
            self._context = replace(self._context, query=query, cursor=cursor)
            return self._context
        self._consulted.clear()
        if len(self.numbering.words) > _MOST_WORDS:
            self.numbering = Numbering()
        scope = self._analysis.scope_at(without_word, cursor.start, query.snapshot.types, query.key)
        tokens = self.buffer.tokens
        first = max(anchor_of(cursor.above) - REACH, 0)  # moves in strides, like the anchor, so caches hold
        above, below = tokens[first : cursor.above], tokens[cursor.below : cursor.below + REACH]
        ids = self.numbering.ids("above", above)
        wider_gaps = self._usual_gaps, query.snapshot.counts.gap_counts
        layout = Layout(self.buffer, cursor, self.numbering.kinds[ids], *wider_gaps)
        self._context = CompletionContext(
            query, cursor, scope, first, above, below, self._project(query, above), layout
        )
        self._surroundings = surroundings
        return self._context

    def consult(self, context: CompletionContext, extra: list[str]) -> FeatureExtractor:
        """The experts on the token that follows the cursor and then the `extra` ones, at the latest site."""
        if (continuation := tuple(extra)) not in self._consulted:
            if len(self._consulted) > _MOST_CONTINUATIONS:
                self._consulted.clear()
            self._consulted[continuation] = FeatureExtractor(self._experts(context, extra))
        return self._consulted[continuation]

    def prepare(self, query: Query) -> Iterator[None]:
        context = self.locate(query)
        if context is None:
            return
        yield
        yield from self._read_from(anchor_of(context.cursor.above), context)
        self.consult(context, [])
        if (coming := anchor_of(context.cursor.above + _LOOK_AHEAD)) != anchor_of(context.cursor.above):
            yield
            yield from self._read_from(coming, context)

    def _read_from(self, anchor: int, context: CompletionContext) -> Iterator[None]:
        for readers in filter(None, (self._static, self._dynamic_readers(context))):
            yield from readers.at(anchor).read_gradually(context.above[anchor - context.first :], anchor == 0)

    def _dynamic_readers(self, context: CompletionContext) -> Readers | None:
        weights = context.query.snapshot.dynamic
        if not self._dynamic or self._dynamic.weights is not weights:
            self._dynamic = Readers(weights) if weights else None
        return self._dynamic

    def _experts(self, context: CompletionContext, extra: list[str]) -> Experts:
        above = context.above + extra
        anchor = anchor_of(context.cursor.above)
        recent = above[anchor - context.first :]
        static = self._static.at(anchor)
        static.read(recent, anchor == 0)
        dynamic, gain = None, 0.0
        if readers := self._dynamic_readers(context):
            copy = readers.at(anchor)
            copy.read(recent, anchor == 0)
            gain = (static.grammar_loss() - copy.grammar_loss()) / (len(recent) + 10)
            dynamic = copy.forecast() if gain > -_SUSPECT_LOSS else None
        return Experts(
            above,
            context.query.key,
            context.scope.semantics(above[-300:]),
            context.query.snapshot.types,
            static.forecast(),
            dynamic,
            gain,
            FileCounts(self.numbering, above, context.below),
            ProjectMatches(context.project, above) if context.project else None,
        )

    def _project(self, query: Query, above: list[str]) -> ProjectView | None:
        counts = query.snapshot.counts
        if counts.keys in ([], [query.key]):
            self._view = None
            return None
        if not self._view or self._view.counts is not counts or self._view.key != query.key:
            self._view = ProjectView(counts, query.key)
        end = len(above) - len(above) % _RESEMBLE_EVERY
        stem = stem_of(query.key)
        tested = stem.removesuffix("s").removesuffix("Test")
        self._view.resemble(frozenset(filter(is_name, {stem, tested, *above[max(end - 1200, 0) : end]})))
        return self._view
