"""Fetches PyTorch when learning first needs it, so that installing Foretype stays quick and small.

A torch in Foretype's own environment is always used. Otherwise pip puts one in the user's cache folder, which
all installations share, and whose path is short enough for Windows.
"""

import importlib.machinery
import importlib.util
import os
import platform
import runpy
import shutil
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import filelock
import platformdirs

from foretype_models.errors import ForetypeError

TESTED, OLDEST = "torch==2.13.0", "torch>=2.11"
INDEX_VARIABLE = "FORETYPE_TORCH_INDEX"
_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_PIP_OPTIONS = ("--only-binary=:all:", "--no-cache-dir", "--no-compile", "--no-input", "--quiet")


class TorchUnavailableError(ForetypeError):
    """PyTorch is not installed, and pip could not fetch it."""


def install_torch() -> None:
    """Fetches torch unless it is there. That can take minutes, and ends if this process does."""
    if importlib.util.find_spec("torch"):
        return
    folder = _folder()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder.parent / "torch.lock"):
            if not (folder / "torch" / "__init__.py").is_file():
                _download(folder)
    except OSError as error:
        raise TorchUnavailableError(
            f"PyTorch could not be installed in {folder} ({error.strerror})"
        ) from None


def add_torch_to_path() -> None:
    """Lets this process import what `install_torch` fetched. The environment's own packages come first."""
    if (folder := str(_folder())) not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()


def _folder() -> Path:
    """One for each version of Python and kind of processor."""
    interpreter = zlib.crc32(importlib.machinery.EXTENSION_SUFFIXES[0].encode())
    return (
        platformdirs.user_cache_path("foretype", appauthor=False, opinion=False) / f"torch-{interpreter:08x}"
    )


def _attempts() -> list[list[str]]:
    """What to ask pip for, in order. Only on Linux does PyPI's build bring gigabytes of CUDA."""
    index = os.environ.get(INDEX_VARIABLE, _CPU_INDEX)
    if platform.system() != "Linux" or not index:
        return [[TESTED], [OLDEST]]
    return [[f"{TESTED}+cpu"], [TESTED, f"--index-url={index}"], [OLDEST, f"--index-url={index}"]]


def _download(folder: Path) -> None:
    """The folder appears whole or not at all."""
    work = folder.with_name("tmp")
    try:
        for arguments in _attempts():
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
            if (failure := _pip_install([*arguments, f"--target={work / 'new'}"], work)) is None:
                shutil.rmtree(folder, ignore_errors=True)
                (work / "new").rename(folder)
                return
    finally:
        shutil.rmtree(work, ignore_errors=True)
    raise TorchUnavailableError(f"PyTorch could not be installed ({failure})")


def _pip_install(arguments: list[str], work: Path) -> str | None:
    """Returns pip's last words if it fails."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, "install", *_PIP_OPTIONS, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "TMPDIR": str(work), "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as pip:
        assert pip.stdout
        lines = pip.stdout.read().decode(errors="replace").strip().splitlines() or ["pip was ended"]
        return lines[-1].removeprefix("ERROR: ") if pip.wait() else None


def _run_pip_while_parent_lives() -> None:
    """The parent holds stdin open, so that no download outlives the editor, however that ends."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _run_pip_while_parent_lives()
