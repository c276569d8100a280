"""Reads a Llama or Qwen2 model as the Hugging Face hub stores it, and refuses any other."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveFloat, PositiveInt, ValidationError
from safetensors import SafetensorError, safe_open

from foretype_models.errors import ForetypeError

_ROWS_AT_ONCE = 2048


class HubConfig(BaseModel):
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    num_key_value_heads: PositiveInt | None = None
    head_dim: PositiveInt | None = None
    vocab_size: PositiveInt
    rms_norm_eps: PositiveFloat = 1e-6
    rope_theta: PositiveFloat = 10000
    tie_word_embeddings: bool = False
    bos_token_id: int | None = None

    @property
    def key_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads


def read_config(folder: Path) -> HubConfig:
    config = _read_json(folder / "config.json")
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    kind, rope_kind = config.get("model_type"), rope.get("rope_type", rope.get("type", "default"))
    for is_unsupported, reason in [
        (kind not in ("llama", "qwen2"), f"its type is {kind}, not llama or qwen2"),
        (config.get("hidden_act", "silu") != "silu", "its activation is not SiLU"),
        (rope_kind != "default", f"its positions are scaled ({rope_kind})"),
        (config.get("use_sliding_window"), "it attends through a sliding window"),
        (config.get("quantization_config"), "its weights are already quantised"),
    ]:
        if is_unsupported:
            raise _unsupported(folder, reason)
    try:
        parsed = HubConfig.model_validate(config | rope)
    except ValidationError as error:
        raise _unsupported(folder, f"config.json has no valid {error.errors()[0]['loc'][0]}") from error
    if parsed.head_size % 16:
        raise _unsupported(folder, "the size of its attention heads is not a multiple of 16")
    return parsed


def read_tokenizer(folder: Path, config: HubConfig) -> dict[str, Any]:
    tokenizer = _read_json(folder / "tokenizer.json")
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = [it for it in splitter.get("pretokenizers", [splitter]) if it.get("type") == "ByteLevel"]
    if not steps or steps[0].get("add_prefix_space") or "merges" not in tokenizer.get("model", {}):
        raise _unsupported(folder, "its tokenizer is not a plain byte-level BPE")
    if max(tokenizer["model"]["vocab"].values()) >= config.vocab_size:
        raise _unsupported(folder, "its tokenizer has more tokens than it has")
    return tokenizer


class HubWeights:
    """The tensors of all shards, read a few rows at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, Path] = {}
        for path in sorted(folder.glob("model*.safetensors")):
            try:
                with safe_open(path, "np") as file:
                    self._files |= dict.fromkeys(file.keys(), path)
            except (OSError, SafetensorError) as error:
                raise ForetypeError(f"{path} is damaged: {error}") from error

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def rows(self, name: str, *shape: int) -> Iterator[NDArray[np.float32]]:
        if name not in self:
            raise _unsupported(self._folder, f"no model*.safetensors file holds {name}")
        for start in range(0, shape[0], _ROWS_AT_ONCE):
            with safe_open(self._files[name], "np") as file:  # closing it unmaps what was read
                tensor = file.get_slice(name)
                if tuple(tensor.get_shape()) != shape:
                    raise _unsupported(self._folder, f"{name} has another shape than config.json gives it")
                yield tensor[start : min(start + _ROWS_AT_ONCE, shape[0])].astype(np.float32)

    def vector(self, name: str, size: int) -> NDArray[np.float32]:
        return np.concatenate(list(self.rows(name, size)))


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise ForetypeError(f"cannot read {path}: {error}") from error


def _unsupported(folder: Path, reason: str) -> ForetypeError:
    return ForetypeError(f"cannot run the model in {folder}: {reason}")
