"""Computes what `similar` compares of each method, and caches it with the project's state."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from foretype_models.analysis.listing import Listing
from foretype_models.analysis.methods import Method, mean_states, methods_of
from foretype_models.errors import ForetypeError
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats, Integers
from foretype_server.indexing.method_cache import FORMAT
from foretype_server.indexing.reading import digest_of
from foretype_server.indexing.storage import Storage

_LEAST_CACHED_TOKENS = 20_000  # fewer are quick to read, and leave no trace
_BATCH = 200  # files


@dataclass(frozen=True)
class MethodVectors:
    """One file's methods, in order. They hold no name: a token is its hash."""

    states: Floats  # [methods, hidden]
    sizes: Integers  # [methods]
    labels: Integers  # [methods, 3]: the hash of its name, the line of that, and its last line
    tokens: Integers  # method after method

    def sequences(self) -> list[list[int]]:
        tokens, ends = self.tokens.tolist(), np.cumsum(self.sizes).tolist()
        return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def label(self, row: int, text: str) -> tuple[str, int, int]:
        """Returns a method's name, which is looked up in its file's text, its line and its last line."""
        name, line, last_line = self.labels[row].tolist()
        return (
            next(it for it in set(lex(without_doubtful_quoting(text))) if _hash(it) == name),
            line,
            last_line,
        )


def method_vectors(
    checkpoint: AttentiveCheckpoint, root: Path, texts: Sequence[str], stored: int
) -> list[MethodVectors]:
    """Returns those of each text. The cache keeps only the first `stored`, so it follows the files."""
    storage, digests = Storage(root, writable=True), list(map(digest_of, texts))
    network = checkpoint.digest
    cached = _load(storage.folder.methods_file, network)
    found = {digest: cached[digest] for digest in digests if digest in cached}
    missing = [(digest, text) for digest, text in zip(digests, texts, strict=True) if digest not in found]
    with tqdm(total=len(missing), unit=" files", disable=None, delay=1, leave=False) as progress:
        for first in range(0, len(missing), _BATCH):
            batch = {digest: methods_of(Listing(text)) for digest, text in missing[first : first + _BATCH]}
            found |= _compute(AttentiveWeights(checkpoint), batch)
            progress.update(len(batch))
    kept = {digest: found[digest] for digest in digests[:stored]}
    is_large = sum(len(it.tokens) for it in kept.values()) >= _LEAST_CACHED_TOKENS
    if kept and kept.keys() != cached.keys() and (is_large or cached):
        storage.write("methods", lambda: _save(storage.folder.methods_file, network, kept))
    return [found[digest] for digest in digests]


def _compute(weights: AttentiveWeights, files: Mapping[str, list[Method]]) -> dict[str, MethodVectors]:
    methods = [method for own in files.values() for method in own]
    states = mean_states(weights, [it.tokens for it in methods]).astype(np.float16)
    sizes = np.array([len(it.tokens) for it in methods], np.int32)
    labels = np.array([(_hash(it.name), it.line, it.end[0]) for it in methods], np.int32).reshape(-1, 3)
    tokens = np.array([_hash(token) for it in methods for token in it.tokens], np.int32)
    return _split({digest: len(own) for digest, own in files.items()}, states, sizes, labels, tokens)


def _hash(token: str) -> int:
    return zlib.crc32(token.encode(errors="replace")) >> 1


def _split(
    counts: Mapping[str, int], states: Floats, sizes: Integers, labels: Integers, tokens: Integers
) -> dict[str, MethodVectors]:
    """Cuts the arrays of several files apart, given each one's number of methods."""
    rows, starts = np.cumsum([0, *counts.values()]).tolist(), [0, *np.cumsum(sizes).tolist()]
    return {
        digest: MethodVectors(
            states[first:end], sizes[first:end], labels[first:end], tokens[starts[first] : starts[end]]
        )
        for digest, first, end in zip(counts, rows, rows[1:], strict=False)
    }


def _load(path: Path, network: str) -> dict[str, MethodVectors]:
    with suppress(ForetypeError, LookupError, TypeError, AttributeError):
        contents = FORMAT.read(path)
        if contents.header["network"] == network:
            return _split(contents.header["methods"], **contents.tensors)
    return {}


def _save(path: Path, network: str, files: Mapping[str, MethodVectors]) -> None:
    header = {"network": network, "methods": {digest: len(it.sizes) for digest, it in files.items()}}
    names = ("states", "sizes", "labels", "tokens")
    FORMAT.write(
        path, header, {name: np.concatenate([getattr(it, name) for it in files.values()]) for name in names}
    )
