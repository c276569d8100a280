"""The files of a converted model, and the manifest that describes them."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from foretype_models.errors import ForetypeError

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
EMBEDDINGS = "embeddings.bin"  # float16 [vocabulary, width]
LAYERS = "layers.onnx"
HEAD = "head.onnx"
CACHE_SLOTS = 2048


class Manifest(BaseModel):
    version: int
    layers: int
    width: int
    key_heads: int
    head_size: int
    vocabulary: int
    start_token: int | None
    fill_in_tokens: tuple[int, int, int] | None  # prefix, suffix, middle
    special_tokens: list[int]


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError) as error:
        raise ForetypeError(f"{folder} does not hold a converted model") from error
    if manifest.version != FORMAT_VERSION:
        raise ForetypeError(f"{folder} was converted by another version of Foretype")
    return manifest
