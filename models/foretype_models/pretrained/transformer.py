"""Runs a converted model's graphs on onnxruntime. Each token that it reads fills one slot of its cache."""

import mmap
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foretype_models.pretrained.model_folder import CACHE_SLOTS, EMBEDDINGS, HEAD, LAYERS, Manifest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the library loads
os.environ["ORT_GQA_DISABLE_FLASH_ATTENTION"] = "1"  # it is slower on so few tokens
import onnxruntime

onnxruntime.disable_telemetry_events()

Floats = NDArray[np.float32]

_SESSION_SETTINGS = {
    "session.intra_op.spin_duration_us": "200",  # threads stay awake from one operator to the next
    "session.force_spinning_stop": "1",  # and sleep between passes
}


class Transformer:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self._layers, self._head = _session(folder / LAYERS, threads), _session(folder / HEAD, threads)
        self._embeddings, self._width = folder / EMBEDDINGS, manifest.width
        self._states = _untouched(CACHE_SLOTS, manifest.width)
        self._caches = _untouched(manifest.layers * 2, 1, manifest.key_heads, CACHE_SLOTS, manifest.head_size)
        self._binding = self._layers.io_binding()
        names = [f"{it}_{index}" for index in range(manifest.layers) for it in ("keys", "values")]
        for name, cache in zip(names, self._caches, strict=True):
            value = onnxruntime.OrtValue.ortvalue_from_numpy(cache)
            self._binding.bind_ortvalue_input(name, value)
            self._binding.bind_ortvalue_output(f"new_{name}", value)

    def read(self, tokens: Sequence[int], positions: Sequence[int], mask: Floats) -> None:
        """Fills the last slots of `mask` [tokens, slots], which is added to the attention scores."""
        slots = mask.shape[1]
        if len(tokens) == slots > 1:  # with an empty cache, the attention operator ignores positions
            self.read(tokens[:1], positions[:1], mask[:1, :1])
            tokens, positions, mask = tokens[1:], positions[1:], mask[1:]
        inputs = {
            "embeddings": self._embed(tokens)[None],
            "positions": np.array([positions], np.int64),
            "mask": mask[None, None],
            "last_slot": np.array([slots - 1], np.int32),
            "slots": np.array(slots, np.int32),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        states = onnxruntime.OrtValue.ortvalue_from_numpy(self._states[None, slots - len(tokens) : slots])
        self._binding.bind_ortvalue_output("states", states)
        self._layers.run_with_iobinding(self._binding)

    def probabilities(self, slots: list[int]) -> Floats:
        """[slots, vocabulary]: of the token that follows each."""
        rows: Floats = self._head.run(None, {"states": self._states[None, slots]})[0][0]
        return rows

    def move(self, slots: list[int], start: int) -> None:
        """Puts what these slots hold side by side, from `start` on."""
        end = start + len(slots)
        self._states[start:end] = self._states[slots]
        for cache in self._caches:
            cache[:, :, start:end] = cache[:, :, slots]

    def _embed(self, tokens: Sequence[int]) -> Floats:
        """The table stays on the disk: it is an eighth of a small model, and a pass needs a few rows."""
        rows = np.empty((len(tokens), self._width), np.float16)
        with self._embeddings.open("rb", buffering=0) as file:
            for row, token in zip(rows, tokens, strict=True):
                file.seek(token * row.nbytes)
                file.readinto(row.data)
        return rows.astype(np.float32)


def _session(graph: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    for key, value in _SESSION_SETTINGS.items():
        options.add_session_config_entry(key, value)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _untouched(*shape: int) -> Floats:
    """Zeros that take memory only where they are written. NumPy's own would ask for huge pages."""
    return np.frombuffer(mmap.mmap(-1, 4 * int(np.prod(shape))), np.float32).reshape(shape)
