"""Where projects' state lives: one folder each, with a manifest, and a bound on them all."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from foretype_models.network.dynamic.state import FORMAT as NETWORK_FORMAT
from foretype_models.project.record import RECORD_VERSION
from foretype_models.tensors.tensor_file import write_atomically
from foretype_server.indexing.state_home import state_home

MOST_BYTES = 1_000_000_000
MOST_PROJECTS = 100
FORMATS = {"folder": 1, "study": RECORD_VERSION, "network": NETWORK_FORMAT.version}
_FOLDER_NAME = re.compile(r".*-[0-9a-f]{16}")
_LOCK_SECONDS = 20


@dataclass(frozen=True)
class Manifest:
    identity: str  # drawn anew after each erasure, which is how a running server notices one
    formats: dict[str, int]
    root: Path | None

    @property
    def is_newer(self) -> bool:
        return any(version > FORMATS.get(name, 0) for name, version in self.formats.items())


@dataclass(frozen=True)
class StateFolder:
    path: Path

    @staticmethod
    def of(root: Path) -> "StateFolder":
        label = re.sub(r"[^A-Za-z0-9_]", "_", root.name)[:40]
        digest = hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]
        return StateFolder(state_home() / "projects" / f"{label}-{digest}")

    @staticmethod
    def all() -> list["StateFolder"]:
        paths = sorted((state_home() / "projects").glob("*"))
        return [StateFolder(it) for it in paths if _FOLDER_NAME.fullmatch(it.name) and it.is_dir()]

    @property
    def manifest_file(self) -> Path:
        return self.path / "project.json"

    @property
    def records_file(self) -> Path:
        return self.path / "studies.sqlite"

    @property
    def network_file(self) -> Path:
        return self.path / "network.safetensors"

    @property
    def methods_file(self) -> Path:
        return self.path / "methods.safetensors"

    @property
    def learner_lock_file(self) -> Path:
        return self.path / "learner.lock"

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def manifest(self) -> Manifest | None:
        with suppress(
            OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError
        ):
            data = json.loads(self.manifest_file.read_bytes())
            formats = {name: int(version) for name, version in data["formats"].items()}
            return Manifest(
                str(data.get("identity")), formats, Path(data["root"]) if "root" in data else None
            )
        return None

    def size(self) -> int:
        total = 0
        with suppress(OSError):
            for file in self.path.iterdir():
                total += file.stat().st_size
        return total

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lets one process at a time write or erase state. Readers need no lock, since writes are atomic."""
        projects = self.path.parent
        projects.parent.mkdir(0o700, parents=True, exist_ok=True)
        projects.mkdir(0o700, exist_ok=True)
        with FileLock(projects / "writer.lock", timeout=_LOCK_SECONDS, mode=0o600):
            yield

    def establish(self, root: Path, identity: str) -> None:
        self.path.mkdir(0o700, exist_ok=True)
        for draft in self.path.glob("*.draft"):  # left by a writer that was killed
            draft.unlink()
        manifest = {"formats": FORMATS, "root": str(root), "identity": identity}
        write_atomically(self.manifest_file, json.dumps(manifest).encode())

    def erase(self) -> None:
        for file in (self.network_file, self.methods_file, self.records_file, self.manifest_file):
            file.unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)  # Windows keeps a lock file that is in use

    def make_room(self) -> None:
        """Marks this project as used, and erases those that were used longest ago."""
        os.utime(self.path)
        folders = sorted(self.all(), key=lambda it: (it != self, -it.path.stat().st_mtime_ns))
        total = 0
        for rank, folder in enumerate(folders):
            total += folder.size()
            if rank and (total > MOST_BYTES or rank >= MOST_PROJECTS):
                manifest = folder.manifest()
                if not (manifest and manifest.is_newer):
                    folder.erase()
