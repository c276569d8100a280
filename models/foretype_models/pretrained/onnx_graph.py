"""Writes a transformer as two ONNX graphs: its layers, and its output head."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from foretype_models.pretrained.graph_writer import CONTRIB, GraphWriter, writing_graph
from foretype_models.pretrained.hub_model import HubConfig, HubWeights
from foretype_models.pretrained.model_folder import CACHE_SLOTS
from foretype_models.pretrained.quantization import Quantized, multiply, quantize


def write_layers(path: Path, config: HubConfig, weights: HubWeights) -> None:
    """From embeddings to final states. New keys and values are appended to the caches in place."""
    size = config.head_size
    angles = np.outer(np.arange(CACHE_SLOTS), config.rope_theta ** -(np.arange(0, size, 2) / size))
    with writing_graph(path) as graph:
        parts = _Parts(graph, config, weights)
        x = graph.input("embeddings", TensorProto.FLOAT, 1, "new", config.hidden_size)
        places = [
            graph.input("last_slot", TensorProto.INT32, 1),
            graph.input("slots", TensorProto.INT32),
            graph.constant(np.cos(angles).astype(np.float32)),
            graph.constant(np.sin(angles).astype(np.float32)),
            graph.input("positions", TensorProto.INT64, 1, "new"),
            graph.input("mask", TensorProto.FLOAT, 1, 1, "new", "all"),
        ]
        for layer in range(config.num_hidden_layers):
            x = graph.node("Add", x, parts.attention(x, layer, places))
            x = graph.node("Add", x, parts.feed_forward(x, layer))
        graph.node("Identity", x, outputs=[graph.output("states")])


def write_head(path: Path, config: HubConfig, weights: HubWeights) -> None:
    """From final states to the next token's probabilities."""
    with writing_graph(path) as graph:
        parts = _Parts(graph, config, weights)
        x = parts.norm(graph.input("states", TensorProto.FLOAT, 1, "rows", config.hidden_size), "model.norm")
        name = "model.embed_tokens" if config.tie_word_embeddings else "lm_head"
        logits = parts.linear(x, {name: config.vocab_size})
        graph.node("Softmax", logits, outputs=[graph.output("probabilities")], axis=-1)


class _Parts:
    def __init__(self, graph: GraphWriter, config: HubConfig, weights: HubWeights) -> None:
        self._graph, self._config, self._weights = graph, config, weights

    def attention(self, x: str, layer: int, places: list[str]) -> str:
        graph, config, name = self._graph, self._config, f"model.layers.{layer}.self_attn"
        queries, keys = config.num_attention_heads * config.head_size, config.key_heads * config.head_size
        normed = self.norm(x, f"model.layers.{layer}.input_layernorm")
        packed = self.linear(
            normed, {f"{name}.q_proj": queries, f"{name}.k_proj": keys, f"{name}.v_proj": keys}
        )
        shape = (1, config.key_heads, CACHE_SLOTS, config.head_size)
        caches = [graph.input(f"{it}_{layer}", TensorProto.FLOAT, *shape) for it in ("keys", "values")]
        attended = graph.node(
            "GroupQueryAttention",
            *(packed, "", "", *caches, *places),
            outputs=[f"attended_{layer}", *(graph.output(f"new_{it}") for it in caches)],
            domain=CONTRIB,
            num_heads=config.num_attention_heads,
            kv_num_heads=config.key_heads,
            do_rotary=1,
        )
        return self.linear(quantize(graph, attended, queries), {f"{name}.o_proj": config.hidden_size})

    def feed_forward(self, x: str, layer: int) -> str:
        graph, inner, name = self._graph, self._config.intermediate_size, f"model.layers.{layer}.mlp"
        normed = self.norm(x, f"model.layers.{layer}.post_attention_layernorm")
        gate, up = (self.linear(normed, {f"{name}.{it}_proj": inner}) for it in ("gate", "up"))
        gated = graph.node("Mul", graph.node("QuickGelu", gate, domain=CONTRIB, alpha=1.0), up)  # SiLU
        return self.linear(quantize(graph, gated, inner), {f"{name}.down_proj": self._config.hidden_size})

    def norm(self, x: str, name: str) -> Quantized:
        graph, width = self._graph, self._config.hidden_size
        scale = graph.constant(self._weights.vector(f"{name}.weight", width))
        x = graph.node("SimplifiedLayerNormalization", x, scale, epsilon=self._config.rms_norm_eps, axis=-1)
        return quantize(graph, x, width)

    def linear(self, x: Quantized, heights: dict[str, int]) -> str:
        """One product with the named matrices, stacked."""
        graph, weights = self._graph, self._weights
        rows = (
            it for name, height in heights.items() for it in weights.rows(f"{name}.weight", height, x.width)
        )
        y = multiply(graph, x, sum(heights.values()), rows)
        if f"{next(iter(heights))}.bias" not in weights:
            return y
        biases = [weights.vector(f"{name}.bias", height) for name, height in heights.items()]
        return graph.node("Add", y, graph.constant(np.concatenate(biases)))
