"""The names and methods of a folder that resemble a given one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype_models.analysis.likeness import MethodIndex, nearest_names
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.methods import methods_of
from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.inference import AttentiveWeights
from foretype_models.text.tokens import is_name
from foretype_server.engine.analysis.method_vectors import method_vectors
from foretype_server.engine.analysis.sources import texts_of
from foretype_server.engine.document import Document
from foretype_server.engine.file_completion import offset_in, read_file
from foretype_server.engine.stored_state import find_root
from foretype_server.indexing.paths import real

MOST_BYTES = 20_000_000


@dataclass(frozen=True)
class SimilarName:
    name: str
    similarity: float
    in_project: bool


@dataclass(frozen=True)
class SimilarMethod:
    file: Path
    name: str
    line: int
    last_line: int
    similarity: float


def similar_names(
    weights: AttentiveWeights, name: str, folder: Path, count: int, own_only: bool
) -> list[SimilarName]:
    own = {token for _, text in texts_of([folder], MOST_BYTES) for token in Listing(text).tokens}
    offered = {*filter(is_name, own), *(() if own_only else weights.lexicon.words)}
    return [
        SimilarName(word, near, word in own) for word, near in nearest_names(weights, name, offered, count)
    ]


def similar_methods(
    checkpoint: AttentiveCheckpoint, file: Path, at: tuple[int, int], folder: Path, count: int
) -> list[SimilarMethod]:
    """Returns the methods in a folder that are most like the one at a position, the best first."""
    own, text = real(file), read_file(file)
    number = _number_of_method_at(file, text, at)
    texts = dict(texts_of([folder], MOST_BYTES))
    searched, texts[own] = set(texts), text
    # A file that is not among those searched may be ignored, so it is not cached.
    found = method_vectors(checkpoint, find_root(folder), [*texts.values()], stored=len(searched))
    vectors = dict(zip(texts, found, strict=True))
    places = [(path, row) for path, it in vectors.items() for row in range(len(it.sizes))]
    sequences = [tokens for it in vectors.values() for tokens in it.sequences()]
    states = np.concatenate([it.states for it in vectors.values()], dtype=np.float32)
    asked = places.index((own, number))
    likeness = MethodIndex(sequences, states).by_both(sequences[asked], states[asked])
    ranked = np.argsort(-likeness.round(4), kind="stable").tolist()
    best = [row for row in ranked if row != asked and places[row][0] in searched][:count]
    chosen = {places[row]: float(likeness[row]) for row in best}
    return [
        SimilarMethod(path, *vectors[path].label(row, texts[path]), it) for (path, row), it in chosen.items()
    ]


def _number_of_method_at(file: Path, text: str, at: tuple[int, int]) -> int:
    """Counts from 0 in the file. The indentation before a method counts as a part of it."""
    offset_in(Document(text), file, *at)  # refuses a place that the file lacks
    methods = methods_of(Listing(text))
    on_line = [number for number, it in enumerate(methods) if it.start[0] <= at[0] <= it.end[0]]
    if not on_line:
        raise ForetypeError(f"{file} has no method with a body on line {at[0]}")
    return next((number for number in on_line if at <= methods[number].end), on_line[-1])
