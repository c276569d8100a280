"""Reads Java files from a git directory, and writes them out as a workspace."""

import io
import subprocess
import tarfile
from collections.abc import Mapping
from pathlib import Path


def git(directory: Path, *arguments: str) -> bytes:
    """The command's output, which is empty if the commit or file does not exist."""
    return subprocess.run(["git", f"--git-dir={directory}", *arguments], capture_output=True).stdout


def java_files_at(directory: Path, commit: str) -> dict[str, bytes]:
    if not (archive := git(directory, "archive", commit, "*.java")):
        return {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {it.name: file.read() for it in tar if it.isfile() and (file := tar.extractfile(it))}


def write_files(root: Path, files: Mapping[str, str | bytes]) -> Path:
    """Creates `root` with the files, which are keyed by their paths below it."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root
