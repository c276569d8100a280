"""The pointer network's file: its config, vocabulary and weights."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.networks.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats
from foretype_models.tensors.tensor_file import TensorFormat, Tensors
from foretype_models.text.lexer import NAME_CLASS

FORMAT = TensorFormat("checkpoint", 1)
SHIPPED_CHECKPOINT = Path(__file__).parents[2] / "weights" / "network.safetensors"
# The pointer is told how many of this many tokens before a name match those before the cursor.
MATCH_DEPTH = 4
_LARGEST_WEIGHT = np.finfo(np.float16).max


@dataclass(frozen=True)
class NetworkConfig:
    embedding: int = 160
    hidden: int = 288
    summary: int = 192  # the width of the hidden projection
    key: int = 64
    window: int = 256  # how many recent names the pointer can copy; 0 for no pointer

    def is_sound(self) -> bool:
        sizes = (self.embedding, self.hidden, self.summary, self.key)
        return all(type(it) is int for it in (*sizes, self.window)) and min(sizes) > 0 and self.window >= 0

    def tensors(self, rows: int) -> dict[str, tuple[int, ...]]:
        linear = {
            "summarise": (self.summary, self.hidden + self.embedding),
            "classify": (NAME_CLASS + 1, self.summary),
            "generate": (self.embedding, self.summary),
            "ask": (self.key + MATCH_DEPTH + 2, self.summary),
            "key": (self.key, 2 * self.summary),
        }
        return {
            "table": (rows, self.embedding),
            "lstm.weight_ih_l0": (4 * self.hidden, self.embedding),
            "lstm.weight_hh_l0": (4 * self.hidden, self.hidden),
            "lstm.bias_ih_l0": (4 * self.hidden,),
            "lstm.bias_hh_l0": (4 * self.hidden,),
            **{f"{name}.weight": size for name, size in linear.items()},
            **{f"{name}.bias": size[:1] for name, size in linear.items()},
        }


@dataclass(frozen=True)
class Checkpoint:
    shape: NetworkConfig
    vocabulary: Vocabulary
    weights: dict[str, Floats]
    origin: dict[str, Any] = field(default_factory=dict)  # how it was trained
    digest: str = ""  # identifies the file that it was loaded from

    def with_vocabulary(self, vocabulary: Vocabulary) -> "Checkpoint":
        """A new row is all zeros, so a new name is spelt by its pieces just as before."""
        old_rows = {label: row for row, label in enumerate(self.vocabulary.row_labels())}
        rows = np.array([old_rows.get(label, -1) for label in vocabulary.row_labels()])
        table = self.weights["table"][rows] * (rows >= 0)[:, None]
        return Checkpoint(self.shape, vocabulary, {**self.weights, "table": table})

    def header(self) -> dict[str, Any]:
        """All but the weights."""
        return {
            "shape": asdict(self.shape),
            "names": self.vocabulary.names,
            "pieces": self.vocabulary.pieces,
            "origin": self.origin,
        }

    def save(self, path: Path) -> None:
        FORMAT.write(path, self.header(), {name: it.astype(np.float16) for name, it in self.weights.items()})

    @staticmethod
    def empty() -> "Checkpoint":
        """Stands in where another kind of model is served, and nothing is learned."""
        return Checkpoint(NetworkConfig(), Vocabulary([], []), {})

    @staticmethod
    def load(path: Path = SHIPPED_CHECKPOINT) -> "Checkpoint":
        contents = FORMAT.read(path)
        return Checkpoint.of(path, contents.header, contents.tensors, contents.digest)

    @staticmethod
    def of(path: Path, header: Any, tensors: Tensors, digest: str) -> "Checkpoint":
        """From what was read at `path`, if that makes a network that can run."""
        try:
            shape, origin = NetworkConfig(**header["shape"]), header["origin"]
            names, pieces = header["names"], header["pieces"]
        except (KeyError, TypeError) as error:
            raise ForetypeError(f"{path} is damaged: its header is incomplete ({error})") from error
        if not (shape.is_sound() and _is_word_list(names) and _is_word_list(pieces) and type(origin) is dict):
            raise ForetypeError(f"{path} is damaged: its header describes no network")
        vocabulary = Vocabulary(names, pieces)
        if {name: array.shape for name, array in tensors.items()} != shape.tensors(vocabulary.rows):
            raise ForetypeError(f"{path} is damaged: its weights do not fit its config")
        if not all(it.dtype.kind == "f" and (np.abs(it) <= _LARGEST_WEIGHT).all() for it in tensors.values()):
            raise ForetypeError(f"{path} is damaged: some weights are not finite")
        weights: dict[str, Floats] = {name: array.astype(np.float32) for name, array in tensors.items()}
        return Checkpoint(shape, vocabulary, weights, origin, digest)


def _is_word_list(words: object) -> bool:
    return type(words) is list and all(type(it) is str and it for it in words)
