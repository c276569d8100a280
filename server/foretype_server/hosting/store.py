"""The converted models in the user's cache folder."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock

from foretype_models.errors import ForetypeError
from foretype_models.pretrained.model_folder import FORMAT_VERSION
from foretype_server.hosting.machine import LARGER, SMALLER
from foretype_server.hosting.source import HubModel, ModelFolder

CACHE_VARIABLE = "FORETYPE_CACHE_DIR"
MODEL_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model*.safetensors*",
)
_SIZES = "sizes.json"
REVISIONS = {
    SMALLER: "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    LARGER: "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
}


def converted_folder(model: HubModel | ModelFolder) -> Path:
    """Where the model is kept, or would be. A folder of the user's gets a new one when its files change."""
    base = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("foretype", False, opinion=False)
    if isinstance(model, HubModel):
        name, version = model.name.replace("/", "--"), REVISIONS.get(model, "main")[:12]
    else:
        name, version = f"folder--{_digest(model.name)}", _digest(_files_in(model.path))
    return Path(base).expanduser().absolute() / "models" / name / f"{FORMAT_VERSION}-{version}"


def is_whole(folder: Path) -> bool:
    """Whether a converted model is there, and no cleaner of caches has taken a part of it."""
    try:
        sizes = dict(json.loads((folder / _SIZES).read_bytes()))
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError, TypeError):
        return False


def write_once(folder: Path, write: Callable[[Path], None]) -> None:
    """Fills a converted folder, unless another process does so first, and removes those that it outdates."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name("lock")):
        if is_whole(folder):
            return
        partial = folder.with_name("partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        try:
            write(partial)
            sizes = {it.name: it.stat().st_size for it in partial.iterdir()}
            (partial / _SIZES).write_text(json.dumps(sizes), "utf-8")
            _flush(partial)
            shutil.rmtree(folder, ignore_errors=True)
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        for other in folder.parent.iterdir():
            if (
                other != folder
                and (found := re.match(r"(\d+)-", other.name))
                and int(found[1]) <= FORMAT_VERSION
            ):
                shutil.rmtree(other, ignore_errors=True)


def _flush(folder: Path) -> None:
    """Or a power cut could leave the new name on half-written weights."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _files_in(folder: Path) -> list[tuple[str, int, int]]:
    if not (folder / "config.json").is_file():
        raise ForetypeError(f"{folder} is not a model's folder: it has no config.json")
    paths = sorted(path for pattern in MODEL_FILES for path in folder.glob(pattern))
    return [(it.name, it.stat().st_size, it.stat().st_mtime_ns) for it in paths]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
