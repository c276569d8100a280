"""Works out, for one open file, what every expert needs to know about a place in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from foretype_models.arrays import Floats
from foretype_models.counts.file_counts import REACH, FileCounts, Numbering
from foretype_models.counts.project_counts import ProjectMatches, ProjectView
from foretype_models.java.analysis import Analysis, Scope
from foretype_models.knowledge import Knowledge
from foretype_models.layout import Layout
from foretype_models.lexer import is_name
from foretype_models.mixer.coinage import stem_of
from foretype_models.mixer.evidence import Hearing
from foretype_models.mixer.experts import Experts
from foretype_models.network.runtime import Readers, Weights, anchor_of
from foretype_models.token_buffer import Cursor, TokenBuffer

_MOST_WORDS = 20_000  # half-typed words pile up in a long-lived numbering
_SUSPECT_LOSS = 0.15  # nats a token by which a dynamic copy may trail the static network and still be heard
_MOST_CONTINUATIONS = 40
_LOOK_AHEAD = 96  # tokens before the anchor moves, at which reading from the next one starts
_RESEMBLE_EVERY = 16  # tokens


@dataclass(frozen=True)
class Query:
    text: str
    offset: int  # in characters
    key: str = ""  # the file's path within its project; outside one its name, if it has any
    knowledge: Knowledge = field(default_factory=Knowledge)
    dynamic_weight: float | None = None  # a fixed weight instead of the learned mixer


@dataclass(frozen=True)
class Site:
    query: Query
    cursor: Cursor
    scope: Scope
    first: int  # the index in the file of above[0]
    above: list[str]
    below: list[str]
    project: ProjectView | None
    layout: Layout

    @property
    def typed(self) -> str:
        return self.query.text[self.cursor.start : self.cursor.offset]


class FileContext:
    """Holds caches only: what it answers depends on the query alone. Use it from one thread at a time."""

    def __init__(self, static: Weights, usual_gaps: Floats) -> None:
        self._usual_gaps = usual_gaps
        self.buffer = TokenBuffer()
        self.numbering = Numbering()
        self._analysis = Analysis()
        self._static = Readers(static)
        self._dynamic: Readers | None = None
        self._view: ProjectView | None = None
        # While one word is typed, and between its list and its ghost text, the experts say the same.
        self._surroundings: tuple[str, int, int, str, Knowledge] | None = None
        self._site: Site | None = None
        self._consulted: dict[tuple[str, ...], Hearing] = {}

    def locate(self, query: Query) -> Site | None:
        """None in a comment or a literal."""
        self.buffer.update(query.text)
        if self._site and query == self._site.query:
            return self._site
        cursor = self.buffer.cursor(query.offset)
        if cursor is None:
            return None
        without_word = query.text[: cursor.start] + query.text[cursor.end :]
        surroundings = without_word, cursor.start, cursor.above, query.key, query.knowledge
        if self._site and surroundings == self._surroundings:
            self._site = replace(self._site, query=query, cursor=cursor)
            return self._site
        self._consulted.clear()
        if len(self.numbering.words) > _MOST_WORDS:
            self.numbering = Numbering()
        scope = self._analysis.scope_at(without_word, cursor.start, query.knowledge.types, query.key)
        tokens = self.buffer.tokens
        first = max(anchor_of(cursor.above) - REACH, 0)  # moves in strides, like the anchor, so caches hold
        above, below = tokens[first : cursor.above], tokens[cursor.below : cursor.below + REACH]
        ids = self.numbering.ids("above", above)
        wider_gaps = self._usual_gaps, query.knowledge.counts.gap_counts
        layout = Layout(self.buffer, cursor, self.numbering.kinds[ids], *wider_gaps)
        self._site = Site(query, cursor, scope, first, above, below, self._project(query, above), layout)
        self._surroundings = surroundings
        return self._site

    def consult(self, site: Site, extra: list[str]) -> Hearing:
        """The experts on the token that follows the cursor and then the `extra` ones, at the latest site."""
        if (continuation := tuple(extra)) not in self._consulted:
            if len(self._consulted) > _MOST_CONTINUATIONS:
                self._consulted.clear()
            self._consulted[continuation] = Hearing(self._experts(site, extra))
        return self._consulted[continuation]

    def prepare(self, query: Query) -> Iterator[None]:
        site = self.locate(query)
        if site is None:
            return
        yield
        yield from self._read_from(anchor_of(site.cursor.above), site)
        self.consult(site, [])
        if (coming := anchor_of(site.cursor.above + _LOOK_AHEAD)) != anchor_of(site.cursor.above):
            yield
            yield from self._read_from(coming, site)

    def _read_from(self, anchor: int, site: Site) -> Iterator[None]:
        for readers in filter(None, (self._static, self._dynamic_readers(site))):
            yield from readers.at(anchor).read_gradually(site.above[anchor - site.first :], anchor == 0)

    def _dynamic_readers(self, site: Site) -> Readers | None:
        weights = site.query.knowledge.dynamic
        if not self._dynamic or self._dynamic.weights is not weights:
            self._dynamic = Readers(weights) if weights else None
        return self._dynamic

    def _experts(self, site: Site, extra: list[str]) -> Experts:
        above = site.above + extra
        anchor = anchor_of(site.cursor.above)
        recent = above[anchor - site.first :]
        static = self._static.at(anchor)
        static.read(recent, anchor == 0)
        dynamic, gain = None, 0.0
        if readers := self._dynamic_readers(site):
            copy = readers.at(anchor)
            copy.read(recent, anchor == 0)
            gain = (static.grammar_loss() - copy.grammar_loss()) / (len(recent) + 10)
            dynamic = copy.forecast() if gain > -_SUSPECT_LOSS else None
        return Experts(
            above,
            site.query.key,
            site.scope.situation(above[-300:]),
            site.query.knowledge.types,
            static.forecast(),
            dynamic,
            gain,
            FileCounts(self.numbering, above, site.below),
            ProjectMatches(site.project, above) if site.project else None,
        )

    def _project(self, query: Query, above: list[str]) -> ProjectView | None:
        counts = query.knowledge.counts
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
