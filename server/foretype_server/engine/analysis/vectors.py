"""Vectors for the methods, files or names under some paths, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from foretype_models.analysis.listing import Listing
from foretype_models.analysis.methods import file_vectors, mean_states, methods_of
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import is_name
from foretype_server.engine.analysis.sources import texts_of

_BATCH = 200  # files


@dataclass(frozen=True)
class Embedded:
    name: str
    vector: Floats
    file: Path | None = None  # None for a name
    line: int | None = None  # for a method


def embed(weights: AttentiveWeights, paths: Sequence[Path], unit: str) -> Iterator[Embedded]:
    listings = ((file, Listing(text)) for file, text in texts_of(paths))
    if unit == "names":
        for name in sorted({token for _, listing in listings for token in listing.tokens if is_name(token)}):
            yield Embedded(name, weights.vectors([name])[0])
        return
    while batch := list(islice(listings, _BATCH)):
        if unit == "methods":
            methods = [(file, method) for file, listing in batch for method in methods_of(listing)]
            states = mean_states(weights, [method.tokens for _, method in methods])
            for (file, method), state in zip(methods, states, strict=True):
                yield Embedded(method.name, state, file, method.line)
        elif filled := {file: listing for file, listing in batch if listing.members}:
            for file, state in zip(filled, file_vectors(weights, list(filled.values())), strict=True):
                yield Embedded(file.stem, state, file)
