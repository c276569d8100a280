"""The one container for what Foretype stores: safetensors with a kind, a version and a checksum."""

import hashlib
import json
import os
import stat
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from foretype_models.errors import ForetypeError

Tensors = Mapping[str, NDArray[Any]]


class NewerFormatError(ForetypeError):
    """A later release wrote the file. It is sound, and must not be overwritten."""


@dataclass(frozen=True)
class Contents:
    header: dict[str, Any]
    tensors: dict[str, NDArray[Any]]
    digest: str
    version: int


@dataclass(frozen=True)
class TensorFormat:
    kind: str
    version: int

    def write(self, path: Path, header: Mapping[str, Any], tensors: Tensors) -> None:
        arrays = {name: np.asarray(array, order="C") for name, array in tensors.items()}
        text = json.dumps(header, separators=(",", ":"))
        label = {"kind": self.kind, "version": str(self.version), "sha256": _digest(text, arrays)}
        write_atomically(path, save(arrays, {**label, "header": text}))

    def holds(self, path: Path) -> bool:
        """Whether the file's label names this kind. False for what cannot be read."""
        try:
            if not path.is_file():
                return False
            with safe_open(path, "np") as file:
                return bool((file.metadata() or {}).get("kind") == self.kind)
        except (OSError, ValueError, SafetensorError):
            return False

    def read(self, path: Path) -> Contents:
        try:
            if not stat.S_ISREG(mode := path.stat().st_mode):  # opening a pipe would wait for ever
                what = "a folder" if stat.S_ISDIR(mode) else "a device or a pipe"
                raise ForetypeError(f"{path} is {what}, not a Foretype {self.kind}")
            with safe_open(path, "np") as file:
                label = file.metadata() or {}
                if label.get("kind") != self.kind:
                    raise ForetypeError(f"{path} is not a Foretype {self.kind}")
                if int(label["version"]) > self.version:
                    raise NewerFormatError(
                        f"{path} has format version {label['version']}, and this release reads up to "
                        f"{self.version}: upgrade Foretype"
                    )
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if _digest(label["header"], tensors) != label["sha256"]:
                raise ForetypeError(f"{path} is damaged: its checksum does not match")
            if not isinstance(header := json.loads(label["header"]), dict):
                raise ForetypeError(f"{path} is damaged: its header is no object")
            return Contents(header, tensors, label["sha256"], int(label["version"]))
        except FileNotFoundError as error:
            raise ForetypeError(f"{path}: no such {self.kind}") from error
        except OSError as error:
            raise ForetypeError(f"{path} cannot be read: {error}") from error
        # safetensors raises AttributeError for a type of number that NumPy lacks.
        except (SafetensorError, KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise ForetypeError(f"{path} is damaged, or is not a Foretype {self.kind} ({error})") from error


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part. Only its owner can read it."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".draft")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _digest(header: str, tensors: Tensors) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(tensors.items()):
        digest.update(f"{name}{array.dtype}{array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
