"""Writes a SmolLM2 model as an 8-bit GGUF file, and serves that with llama.cpp on loopback."""

import json
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gguf
import httpx2
import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)
import numpy as np
from huggingface_hub.constants import HF_HUB_CACHE
from numpy.typing import NDArray
from safetensors.numpy import load_file

from benchmarks.client.lsp import PATIENCE, Json
from benchmarks.client.process import ServerProcess
from benchmarks.errors import BenchmarkError

_EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def write_gguf(name: str, path: Path) -> Path:
    """`name` is on the hub, and Foretype has fetched it already."""
    folder = _downloaded(name)
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(path, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, json.loads((folder / "tokenizer.json").read_bytes()), config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, stored in load_file(folder / "model.safetensors").items():
        tensor, target = stored.astype(np.float32), str(names.get_name(key, try_suffixes=(".weight",)))
        if count := heads.get(key.split(".")[-2]):
            tensor = _interleaved(tensor, count)
        if tensor.ndim == 1:
            writer.add_tensor(target, tensor)
        else:
            writer.add_tensor(target, gguf.quantize(tensor, _EIGHT_BITS), raw_dtype=_EIGHT_BITS)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@contextmanager
def llama_server(model: Path, threads: int, *more: str) -> Iterator[str]:
    """Yields its address, once it has loaded the model."""
    if not (program := shutil.which("llama-server")):
        raise BenchmarkError("llama-server is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads {threads} --ctx-size 4096 --offline --device none"
    address = f"http://127.0.0.1:{port}"

    def is_loaded() -> bool:
        with suppress(httpx2.TransportError):
            return http.get(f"{address}/health").is_success
        return False

    # OMP_NUM_THREADS would override --threads in its BLAS.
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    with (
        ServerProcess([program, "--model", str(model), *options.split(), *more], environment) as server,
        httpx2.Client(trust_env=False) as http,
    ):
        server.meter.wait_for("llama.cpp's start", is_loaded, PATIENCE)
        yield address


def _downloaded(name: str) -> Path:
    snapshots = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    if not (weights := next(snapshots.glob("*/model.safetensors"), None)):
        raise BenchmarkError(f"{name} is not in the hub's cache")
    return weights.parent


def _add_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Json, config: Json) -> None:
    vocabulary, special = tokenizer["model"]["vocab"], {it["content"] for it in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if it in special else gguf.TokenType.NORMAL for it in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _interleaved(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """The hub's models rotate a head's two halves against each other, and llama.cpp neighbouring rows."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
