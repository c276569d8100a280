"""The pointer network's file: its config, vocabulary and weights."""

from dataclasses import dataclass

from foretype_models.network.base_checkpoint import BaseCheckpoint, lstm_shapes
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_models.text.tokens import NAME_CLASS

# The pointer is told how many of this many tokens before a name match those before the cursor.
MATCH_DEPTH = 4


@dataclass(frozen=True)
class PointerConfig:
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
            **lstm_shapes("lstm", self.embedding, self.hidden),
            **{f"{name}.weight": size for name, size in linear.items()},
            **{f"{name}.bias": size[:1] for name, size in linear.items()},
        }


class PointerCheckpoint(BaseCheckpoint[PointerConfig]):
    format = TensorFormat("checkpoint", 1)
    config_type = PointerConfig
