"""Converts a model from the hub's format into the folder that `OnnxDecoder` runs."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from foretype_models.pretrained.hub_model import HubConfig, HubWeights, read_config, read_tokenizer
from foretype_models.pretrained.model_folder import (
    EMBEDDINGS,
    FORMAT_VERSION,
    HEAD,
    LAYERS,
    MANIFEST,
    TOKENIZER,
    Manifest,
)
from foretype_models.pretrained.onnx_graph import write_head, write_layers

_FILL_IN_TOKENS = [
    ("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"),
    ("<fim_prefix>", "<fim_suffix>", "<fim_middle>"),
]


def convert(folder: Path, out: Path) -> None:
    """`out` appears whole or not at all. It must be absent or empty, and have one writer at a time."""
    config = read_config(folder)
    tokenizer, weights = read_tokenizer(folder, config), HubWeights(folder)
    draft = out.with_name(f".{out.name}.converting")
    shutil.rmtree(draft, ignore_errors=True)  # what a killed conversion left
    draft.mkdir(parents=True)
    try:
        _write(draft, config, tokenizer, weights)
        if out.exists():
            out.rmdir()
        draft.rename(out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write(out: Path, config: HubConfig, tokenizer: dict[str, Any], weights: HubWeights) -> None:
    (out / MANIFEST).write_text(_manifest(config, tokenizer).model_dump_json(), "utf-8")
    # Without these, users' text stays text, and tokens spell it byte for byte.
    plain = dict.fromkeys(("normalizer", "post_processor", "truncation", "padding"))
    (out / TOKENIZER).write_text(json.dumps(tokenizer | plain | {"added_tokens": []}), "utf-8")
    with (out / EMBEDDINGS).open("wb") as file:
        for rows in weights.rows("model.embed_tokens.weight", config.vocab_size, config.hidden_size):
            file.write(rows.astype(np.float16).data)
    write_layers(out / LAYERS, config, weights)
    write_head(out / HEAD, config, weights)


def _manifest(config: HubConfig, tokenizer: dict[str, Any]) -> Manifest:
    added = {it["content"]: it["id"] for it in tokenizer.get("added_tokens", [])}
    fill_in = [
        (added[prefix], added[suffix], added[middle])
        for prefix, suffix, middle in _FILL_IN_TOKENS
        if {prefix, suffix, middle} <= added.keys()
    ]
    return Manifest(
        version=FORMAT_VERSION,
        layers=config.num_hidden_layers,
        width=config.hidden_size,
        key_heads=config.key_heads,
        head_size=config.head_size,
        vocabulary=config.vocab_size,
        start_token=config.bos_token_id,
        fill_in_tokens=fill_in[0] if fill_in else None,
        special_tokens=list(added.values()),
    )
