"""Gets a model's files from the Hugging Face hub, into the hub's own cache."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError, RepositoryNotFoundError
from tqdm import tqdm

from foretype_models.errors import ForetypeError
from foretype_server.hosting.source import HubModel
from foretype_server.hosting.store import MODEL_FILES, REVISIONS

_LEAST_BYTES_SHOWN = 10_000_000  # the small files are complete before the weights' size is known


def downloaded(model: HubModel) -> Path | None:
    """The model's files, if they are on the disk. It uses no network."""
    try:
        folder = _snapshot(model, local_files_only=True)
    except (OSError, HFValidationError):
        return None
    needed = ("config.json", "tokenizer.json", "model*.safetensors")
    return folder if all(any(folder.glob(it)) for it in needed) else None


def fetch(model: HubModel, on_progress: Callable[[float], None]) -> Path:
    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **named: Any) -> None:
            super().__init__(*arguments, **{**named, "file": io.StringIO(), "disable": False})

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if self.unit == "B" and self.total and self.total > _LEAST_BYTES_SHOWN:
                on_progress(min(self.n / self.total, 1))

    try:
        return _snapshot(model, tqdm_class=Progress)
    except (RepositoryNotFoundError, HFValidationError):
        raise ForetypeError(f"The hub has no model {model.name} that you may read") from None
    except (LocalEntryNotFoundError, httpx2.HTTPError):
        raise ForetypeError("It could not be fetched: the hub is out of reach, or refused") from None


def _snapshot(model: HubModel, **options: Any) -> Path:
    """The user's token goes only with a model of their own choice, which may be gated."""
    revision = REVISIONS.get(model)
    token = False if revision else None
    files = list(MODEL_FILES)
    return Path(
        snapshot_download(model.name, revision=revision, token=token, allow_patterns=files, **options)
    )
