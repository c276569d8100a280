"""One document's memory of the project's other files, which is renewed between keystrokes."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, NamedTuple

from foretype_models.network.chunks import CHUNK, ChunkReader, read_gradually
from foretype_models.network.inputs import header_of
from foretype_models.network.interface import Prompt, SourceFile
from foretype_models.network.memory import Slots
from foretype_models.text.source_file import stem_of
from foretype_models.text.typed_tokens import TypedTokens

if TYPE_CHECKING:
    from foretype_models.network.inference import AttentiveWeights

_RETRIEVED, _CACHED = 6, 24  # chunks
_TYPED_AT_A_TIME = 4 * CHUNK  # tokens


class _ChunkId(NamedTuple):
    key: str
    file: SourceFile
    start: int

    def is_current(self, prompt: Prompt) -> bool:
        return prompt.files.get(self.key) is self.file


class RetrievedMemory:
    """A request takes the memory as it is. Only `catch_up` searches and reads."""

    def __init__(self, weights: "AttentiveWeights") -> None:
        self._weights = weights
        self._cache: dict[_ChunkId, Slots] = {}  # the latest used last
        self._reading: Iterator[None] = iter(())
        self._in_memory: dict[_ChunkId, Slots] = {}

    def slots(self, prompt: Prompt) -> list[Slots]:
        """Of each chunk that has been read, less any whose file has since changed or gone."""
        return [slots for chunk, slots in self._in_memory.items() if chunk.is_current(prompt)]

    def catch_up(self, prompt: Prompt) -> Generator[None, None, bool]:
        """Returns whether the memory changed. If it is dropped, the next call goes on from there."""
        wanted = [_ChunkId(key, prompt.files[key], start) for key, start in prompt.search(CHUNK)[:_RETRIEVED]]
        while True:
            for _ in self._reading:  # not `yield from`, which would close it along with this generator
                yield
            if not (missing := [it for it in wanted if it not in self._cache]):
                break
            self._reading = self._read(missing)
        others = [it for it in self._cache if it not in wanted and it.is_current(prompt)]
        self._cache = {it: self._cache[it] for it in [*others, *wanted][-_CACHED:]}
        has_changed = self._in_memory.keys() != set(wanted)
        self._in_memory = {it: self._cache[it] for it in sorted(wanted, key=lambda it: (it.key, it.start))}
        return has_changed

    def _read(self, chunks: list[_ChunkId]) -> Iterator[None]:
        readers = {}
        for key, file in dict.fromkeys((it.key, it.file) for it in chunks):
            own, tokens = [it for it in chunks if it.file is file and it.key == key], file.tokens()
            header, skipped = header_of(stem_of(key), tokens)
            end = max(skipped, *(it.start for it in own)) + CHUNK
            body, text = [*header, *tokens[skipped:end]], TypedTokens()
            for at in range(0, len(body), _TYPED_AT_A_TIME):
                text.extend(body[at : at + _TYPED_AT_A_TIME])
                yield
            for chunk in own:
                start = len(header) + chunk.start - skipped if chunk.start > skipped else 0
                readers[chunk] = ChunkReader(self._weights, text, start)
        yield from read_gradually(self._weights, list(readers.values()))
        self._cache |= {chunk: reader.slots for chunk, reader in readers.items()}
