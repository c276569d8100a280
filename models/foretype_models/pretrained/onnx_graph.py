"""Writes a transformer as two ONNX graphs with 8-bit weights: its layers, and its output head."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper

from foretype_models.pretrained.hub_model import HubConfig, HubWeights
from foretype_models.pretrained.model_folder import CACHE_SLOTS

_BLOCK = 64  # weights, and activations, that share one scale
_ALIGNMENT = 65536  # Windows maps a file only from multiples of this
_CONTRIB = "com.microsoft"


class _Graph:
    """Nodes gather in memory. Weights go straight to a file beside the graph, so they may pass 2 GB."""

    def __init__(self, weights: HubWeights, data: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[onnx.ValueInfoProto] = []
        self._weights, self._data = weights, data

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str) -> str:
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def node(self, kind: str, *inputs: str, outputs: list[str] | None = None, **attributes: Any) -> str:
        outputs = outputs or [f"{kind}_{len(self.nodes)}"]
        self.nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs[0]

    def constant(self, array: NDArray[Any]) -> str:
        self._data.write(bytes(-self._data.tell() % (_ALIGNMENT if array.nbytes > _ALIGNMENT else 64)))
        tensor = TensorProto(
            name=f"constant_{len(self.constants)}",
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": Path(self._data.name).name, "offset": self._data.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(array.data)
        self.constants.append(tensor)
        return tensor.name

    def linear(self, x: str, width: int, heights: dict[str, int], outputs: list[str] | None = None) -> str:
        """One product with the named matrices, stacked."""
        height, blocks = sum(heights.values()), -(-width // _BLOCK)
        codes, scales = np.empty((height, blocks, _BLOCK), np.uint8), np.empty((height, blocks), np.float32)
        end = 0
        for name, size in heights.items():
            for rows in self._weights.rows(f"{name}.weight", size, width):
                start, end = end, end + len(rows)
                codes[start:end], scales[start:end] = _quantised(rows)
        inputs = [x, self.constant(codes), self.constant(scales)]
        if f"{next(iter(heights))}.bias" in self._weights:
            biases = [self._weights.vector(f"{name}.bias", size) for name, size in heights.items()]
            inputs += ["", "", self.constant(np.concatenate(biases))]
        shape = {"K": width, "N": height, "bits": 8, "block_size": _BLOCK}
        return self.node("MatMulNBits", *inputs, outputs=outputs, domain=_CONTRIB, accuracy_level=4, **shape)

    def norm(self, x: str, name: str, config: HubConfig, outputs: list[str] | None = None) -> str:
        scale = self.constant(self._weights.vector(f"{name}.weight", config.hidden_size))
        return self.node(
            "SimplifiedLayerNormalization", x, scale, outputs=outputs, epsilon=config.rms_norm_eps, axis=-1
        )


def _quantised(rows: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    blocks = np.pad(rows, [(0, 0), (0, -rows.shape[1] % _BLOCK)]).reshape(len(rows), -1, _BLOCK)
    scales = np.maximum(np.abs(blocks).max(-1), 1e-12) / 127
    return np.rint(blocks / scales[..., None]) + 128, scales


@contextmanager
def _writing(path: Path, weights: HubWeights) -> Iterator[_Graph]:
    with path.with_suffix(".bin").open("wb") as data:
        yield (graph := _Graph(weights, data))
    body = helper.make_graph(graph.nodes, path.stem, graph.inputs, graph.outputs, graph.constants)
    versions = [helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)]
    path.write_bytes(helper.make_model(body, opset_imports=versions, ir_version=10).SerializeToString())


def write_layers(path: Path, config: HubConfig, weights: HubWeights) -> None:
    """From embeddings to final states. New keys and values are appended to the caches in place."""
    width, inner, size = config.hidden_size, config.intermediate_size, config.head_size
    queries, keys = config.num_attention_heads * size, config.key_heads * size
    angles = np.outer(np.arange(CACHE_SLOTS), config.rope_theta ** -(np.arange(0, size, 2) / size))
    with _writing(path, weights) as graph:
        x = graph.input("embeddings", TensorProto.FLOAT, 1, "new", width)
        shared = [
            graph.input("last_slot", TensorProto.INT32, 1),
            graph.input("slots", TensorProto.INT32),
            graph.constant(np.cos(angles).astype(np.float32)),
            graph.constant(np.sin(angles).astype(np.float32)),
            graph.input("positions", TensorProto.INT64, 1, "new"),
            graph.input("mask", TensorProto.FLOAT, 1, 1, "new", "all"),
        ]
        for index in range(config.num_hidden_layers):
            layer = f"model.layers.{index}"
            attention, mlp = f"{layer}.self_attn", f"{layer}.mlp"
            caches = [
                graph.input(f"{it}_{index}", TensorProto.FLOAT, 1, config.key_heads, CACHE_SLOTS, size)
                for it in ("keys", "values")
            ]
            heights = {
                f"{attention}.q_proj": queries,
                f"{attention}.k_proj": keys,
                f"{attention}.v_proj": keys,
            }
            packed = graph.linear(graph.norm(x, f"{layer}.input_layernorm", config), width, heights)
            attended = graph.node(
                "GroupQueryAttention",
                *(packed, "", "", *caches, *shared),
                outputs=[f"attended_{index}", *(graph.output(f"new_{it}") for it in caches)],
                domain=_CONTRIB,
                num_heads=config.num_attention_heads,
                kv_num_heads=config.key_heads,
                do_rotary=1,
            )
            x = graph.node("Add", x, graph.linear(attended, queries, {f"{attention}.o_proj": width}))
            normed = graph.norm(x, f"{layer}.post_attention_layernorm", config)
            gate = graph.linear(normed, width, {f"{mlp}.gate_proj": inner})
            gate = graph.node("QuickGelu", gate, domain=_CONTRIB, alpha=1.0)  # SiLU
            gated = graph.node("Mul", gate, graph.linear(normed, width, {f"{mlp}.up_proj": inner}))
            x = graph.node("Add", x, graph.linear(gated, inner, {f"{mlp}.down_proj": width}))
        graph.norm(x, "model.norm", config, [graph.output("states")])


def write_head(path: Path, config: HubConfig, weights: HubWeights) -> None:
    """From final states to the next token's probabilities."""
    name = "model.embed_tokens" if config.tie_word_embeddings else "lm_head"
    with _writing(path, weights) as graph:
        states = graph.input("states", TensorProto.FLOAT, "rows", config.hidden_size)
        logits = graph.linear(states, config.hidden_size, {name: config.vocab_size})
        graph.node("Softmax", logits, outputs=[graph.output("probabilities")], axis=-1)
