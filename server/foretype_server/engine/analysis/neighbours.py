"""The names and methods of a folder that resemble a given one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype_models.analysis.likeness import MethodIndex, nearest_names
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.methods import Method, methods_of
from foretype_models.errors import ForetypeError
from foretype_models.networks.pointer.batched import mean_states
from foretype_models.networks.pointer.inference import Weights
from foretype_models.text.lexer import is_name
from foretype_server.engine.analysis.sources import text_before, texts_of
from foretype_server.engine.file_completion import read_file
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
    method: Method
    similarity: float


def similar_names(weights: Weights, name: str, folder: Path, count: int, own_only: bool) -> list[SimilarName]:
    own = {token for _, text in texts_of([folder], MOST_BYTES) for token in Listing(text).tokens}
    offered = {*filter(is_name, own), *(() if own_only else weights.lexicon.words)}
    return [
        SimilarName(word, near, word in own) for word, near in nearest_names(weights, name, offered, count)
    ]


def similar_methods(
    weights: Weights, file: Path, at: tuple[int, int], folder: Path, count: int
) -> list[SimilarMethod]:
    asked = _method_at(file, at)
    found = [(path, it) for path, text in texts_of([folder], MOST_BYTES) for it in methods_of(Listing(text))]
    own = real(file)
    others = [(path, method) for path, method in found if method.start != asked.start or path != own]
    sequences = [*(method.tokens for _, method in others), asked.tokens]
    states = mean_states(weights, sequences)
    likeness = MethodIndex(sequences, states).by_both(asked.tokens, states[-1])[:-1]
    best = np.argsort(-likeness.round(4), kind="stable")[:count].tolist()
    return [SimilarMethod(others[row][0], others[row][1], float(likeness[row])) for row in best]


def _method_at(file: Path, at: tuple[int, int]) -> Method:
    """Returns the method at a position. The indentation before a method counts as a part of it."""
    text_before(file, *at)  # refuses a place that the file lacks
    on_line = [it for it in methods_of(Listing(read_file(file))) if it.start[0] <= at[0] <= it.end[0]]
    if not on_line:
        raise ForetypeError(f"{file} has no method with a body on line {at[0]}")
    return next((method for method in on_line if at <= method.end), on_line[-1])
