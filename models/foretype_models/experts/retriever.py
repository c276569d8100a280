"""Keeps one document's memory of the project's other files, which is renewed between keystrokes."""

from collections.abc import Iterator
from typing import NamedTuple

from foretype_models.experts.context import CompletionContext
from foretype_models.java.syntax.declared_types import TypedTokens
from foretype_models.java.syntax.source_text import stem_of
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.inputs import header_of
from foretype_models.network.memory import CHUNK, ChunkReader, Slots
from foretype_models.project.record import FileRecord
from foretype_models.project.retrieval import similar_chunks, similar_files
from foretype_models.project.snapshot import ProjectSnapshot

_RETRIEVED, _CACHED = 6, 48  # chunks
_RENEW_EVERY, _LOOK_BACK = 32, 512  # tokens


class _ChunkId(NamedTuple):
    """Names a chunk of one version of a file."""

    key: str
    record: FileRecord  # a file that changes gets another
    start: int


class Retriever:
    """A request takes the memory as it is. Only `catch_up` searches and reads."""

    def __init__(self, weights: AttentiveWeights) -> None:
        self._weights = weights
        self._cache: dict[_ChunkId, Slots] = {}  # the latest used last
        self._wanted: list[_ChunkId] = []
        self._reading: Iterator[None] = iter(())
        self._asked: tuple[object, ...] = ()
        self._snapshot: ProjectSnapshot | None = None
        self._in_memory: list[_ChunkId] = []
        self._memory = Slots.empty(weights)

    def memory(self, context: CompletionContext) -> Slots:
        """What has been read so far, less any file that has since changed or gone."""
        snapshot = context.query.snapshot
        if snapshot is not self._snapshot:
            self._snapshot, self._asked, self._reading = snapshot, (), iter(())
            self._cache = {
                it: slots for it, slots in self._cache.items() if snapshot.records.get(it.key) is it.record
            }
            self._use(self._in_memory)
        return self._memory

    def catch_up(self, context: CompletionContext) -> Iterator[None]:
        """Searches and reads in short steps. If it is dropped, the next call goes on from there."""
        self.memory(context)
        end, snapshot = len(context.above) // _RENEW_EVERY * _RENEW_EVERY, context.query.snapshot
        recent = context.above[max(end - _LOOK_BACK, 0) : end]
        files = similar_files(context.project) if context.project else []
        if (files, recent) != self._asked:
            found = similar_chunks(snapshot.counts, files, recent, CHUNK)[:_RETRIEVED]
            self._wanted = [_ChunkId(key, snapshot.records[key], start) for key, start in found]
            self._asked = files, recent
            yield
        while True:
            for _ in self._reading:  # not `yield from`, which would close it along with this generator
                yield
            missing = next((it for it in self._wanted if it not in self._cache), None)
            if missing is None:
                break
            self._reading = self._read(missing)
        if self._use(self._wanted):
            context.clear_cache()

    def _read(self, chunk: _ChunkId) -> Iterator[None]:
        tokens = chunk.record.tokens()
        header, skipped = header_of(stem_of(chunk.key), tokens)
        body, text = [*header, *tokens[skipped : max(chunk.start, skipped) + CHUNK]], TypedTokens()
        for at in range(0, len(body), 4 * CHUNK):
            text.extend(body[at : at + 4 * CHUNK])
            yield
        reader = ChunkReader(
            self._weights, len(header) + chunk.start - skipped if chunk.start > skipped else 0
        )
        yield from reader.read_gradually(text)
        self._cache[chunk] = reader.slots
        for stale in [it for it in self._cache if it not in (*self._wanted, *self._in_memory)][:-_CACHED]:
            del self._cache[stale]

    def _use(self, chunks: list[_ChunkId]) -> bool:
        """Makes the memory of those that have been read. Returns whether it changed."""
        chunks = [it for it in chunks if it in self._cache]
        if set(chunks) == set(self._in_memory):
            return False
        self._cache |= {it: self._cache.pop(it) for it in chunks}
        self._in_memory = sorted(chunks, key=lambda it: (it.key, it.start))
        self._memory = Slots.joined(
            [Slots.empty(self._weights), *map(self._cache.__getitem__, self._in_memory)]
        )
        return True
