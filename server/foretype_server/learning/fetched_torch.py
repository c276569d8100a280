"""Removes the PyTorch that releases up to 0.3 fetched into the user's cache folder, about 1 GB."""

import re
import shutil
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

_FETCHED = re.compile(r"torch-[0-9a-f]{8}")
_REMOVING = ".removing"


@cache
def start_removal() -> None:
    """Once in each process, in the background."""
    folder = platformdirs.user_cache_path("foretype", appauthor=False, opinion=False)
    threading.Thread(target=remove_fetched_torch, args=(folder,), name="tidying", daemon=True).start()


def remove_fetched_torch(cache_folder: Path) -> None:
    """Takes only what has both the fetch's name and its contents, and follows no link."""
    for path in list(cache_folder.glob("t*")):
        with suppress(OSError):  # the next start tries again
            if path.is_symlink():
                continue
            if _FETCHED.fullmatch(path.name) and (path / "torch" / "__init__.py").is_file():
                # Renamed first, so that it is still recognised if the server ends halfway.
                shutil.rmtree(path.rename(path.with_suffix(_REMOVING)))
            elif (path.suffix == _REMOVING and _FETCHED.fullmatch(path.stem)) or _is_broken_download(path):
                shutil.rmtree(path)
            elif path.name == "torch.lock" and not path.stat().st_size:
                path.unlink()


def _is_broken_download(path: Path) -> bool:
    return path.name == "tmp" and all(it.name == "new" or it.name.startswith("pip-") for it in path.iterdir())
