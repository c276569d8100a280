"""What a network's file holds: its config, vocabulary and weights."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats
from foretype_models.tensors.tensor_file import TensorFormat, Tensors

_LARGEST_WEIGHT = np.finfo(np.float16).max


class Config(Protocol):
    """A dataclass of a network's sizes."""

    def is_sound(self) -> bool: ...

    def tensors(self, rows: int) -> dict[str, tuple[int, ...]]:
        """The shape of each weight, given the rows of the embedding table."""


_Config = TypeVar("_Config", bound=Config)


@dataclass(frozen=True)
class BaseCheckpoint(Generic[_Config]):
    """Each network has a subclass, which names its format and its type of config."""

    format: ClassVar[TensorFormat]
    config_type: ClassVar[Callable[..., Any]]

    shape: _Config
    vocabulary: Vocabulary
    weights: dict[str, Floats]
    origin: dict[str, Any] = field(default_factory=dict)  # how it was trained
    digest: str = ""  # identifies the file that it was loaded from

    def with_vocabulary(self, vocabulary: Vocabulary) -> Self:
        """A new row is all zeros, so a new name is spelt by its pieces just as before."""
        old_rows = {label: row for row, label in enumerate(self.vocabulary.row_labels())}
        rows = np.array([old_rows.get(label, -1) for label in vocabulary.row_labels()])
        table = self.weights["table"][rows] * (rows >= 0)[:, None]
        return replace(
            self, vocabulary=vocabulary, weights={**self.weights, "table": table}, origin={}, digest=""
        )

    def header(self) -> dict[str, Any]:
        """All but the weights."""
        return {
            "shape": dict(vars(self.shape)),
            "names": self.vocabulary.names,
            "pieces": self.vocabulary.pieces,
            "origin": self.origin,
        }

    def save(self, path: Path) -> None:
        halved = {name: it.astype(np.float16) for name, it in self.weights.items()}
        self.format.write(path, self.header(), halved)

    @classmethod
    def load(cls, path: Path) -> Self:
        contents = cls.format.read(path)
        return cls.of(path, contents.header, contents.tensors, contents.digest)

    @classmethod
    def of(cls, path: Path, header: Any, tensors: Tensors, digest: str) -> Self:
        """From what was read at `path`, if that makes a network that can run."""
        try:
            shape, origin = cls.config_type(**header["shape"]), header["origin"]
            names, pieces = header["names"], header["pieces"]
        except (KeyError, TypeError) as error:
            raise ForetypeError(f"{path} is damaged: its header is incomplete ({error})") from error
        if not (shape.is_sound() and _is_word_list(names) and _is_word_list(pieces) and type(origin) is dict):
            raise ForetypeError(f"{path} is damaged: its header describes no network")
        vocabulary = Vocabulary(names, pieces)
        if {name: array.shape for name, array in tensors.items()} != shape.tensors(vocabulary.rows):
            raise ForetypeError(f"{path} is damaged: its weights do not fit its config")
        weights: dict[str, Floats] = {name: array.astype(np.float32) for name, array in tensors.items()}
        are_floats = all(it.dtype.kind == "f" for it in tensors.values())
        if not (are_floats and all(max(it.max(), -it.min()) <= _LARGEST_WEIGHT for it in weights.values())):
            raise ForetypeError(f"{path} is damaged: some weights are not finite")
        return cls(shape, vocabulary, weights, origin, digest)


def lstm_shapes(name: str, inputs: int, hidden: int) -> dict[str, tuple[int, ...]]:
    """The weights of a `torch.nn.LSTM` with one layer."""
    return {
        f"{name}.weight_ih_l0": (4 * hidden, inputs),
        f"{name}.weight_hh_l0": (4 * hidden, hidden),
        f"{name}.bias_ih_l0": (4 * hidden,),
        f"{name}.bias_hh_l0": (4 * hidden,),
    }


def _is_word_list(words: object) -> bool:
    return type(words) is list and all(type(it) is str and it for it in words)
