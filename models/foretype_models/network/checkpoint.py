"""The attentive network's sizes, and the file that holds its weights."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Self

from foretype_models.network.base_checkpoint import BaseCheckpoint, lstm_shapes
from foretype_models.network.inputs import RELATIONS
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_models.text.tokens import NAME_CLASS

SHIPPED_ATTENTIVE = Path(__file__).parents[1] / "weights" / "attentive.safetensors"
MOST_LAYERS = 64


@dataclass(frozen=True)
class AttentiveConfig:
    embedding: int = 192
    hidden: int = 256  # of the LSTM that reads forwards
    backward: int = 128  # of the LSTM that reads the code below
    width: int = 256
    inner: int = 512  # of an attention layer's feed-forward part
    layers: int = 3
    heads: int = 4
    key: int = 64
    value: int = 128
    pointer: int = 96

    @property
    def entry(self) -> int:
        """The width of a slot in memory: its key, its value and its key for the pointer."""
        return self.key + self.value + self.pointer

    def is_sound(self) -> bool:
        return all(type(it) is int and it > 0 for it in astuple(self)) and self.layers <= MOST_LAYERS

    def tensors(self, rows: int) -> dict[str, tuple[int, ...]]:
        embedding, width = self.embedding, self.width
        with_bias = {
            "classify": (NAME_CLASS + 1, width),
            "attention_biases": (self.heads * RELATIONS, width),
            "predict": (embedding + self.pointer + RELATIONS + 1, width),
        }
        linear = with_bias | {
            "type_projection": (2 * embedding, embedding),
            "hidden_projection": (width, self.hidden + embedding),
            "below_projection": (width, self.backward),
            "feed_forward.up": (2 * width, width),
            "feed_forward.down": (width, width),
            "entry_above": (self.entry, 2 * width + embedding),
            "entry_below": (self.entry, 2 * self.backward + embedding),
        }
        for layer in range(self.layers):
            linear |= {
                f"layers.{layer}.query": (self.heads * self.key, width),
                f"layers.{layer}.output": (width, self.heads * self.value),
                f"layers.{layer}.feed_forward.up": (2 * self.inner, width),
                f"layers.{layer}.feed_forward.down": (width, self.inner),
            }
        return {
            "table": (rows, embedding),
            **lstm_shapes("forwards", embedding, self.hidden),
            **lstm_shapes("backwards", embedding, self.backward),
            **{f"{name}.weight": size for name, size in linear.items()},
            **{f"{name}.bias": size[:1] for name, size in with_bias.items()},
        }


class AttentiveCheckpoint(BaseCheckpoint[AttentiveConfig]):
    format = TensorFormat("attentive checkpoint", 1)
    config_type = AttentiveConfig

    @classmethod
    def load(cls, path: Path = SHIPPED_ATTENTIVE) -> Self:
        return super().load(path)
