"""Reads source files from a git directory, and writes them out as a workspace."""

import io
import subprocess
import tarfile
from collections.abc import Iterable, Mapping
from pathlib import Path


def git(directory: Path, *arguments: str) -> bytes:
    """The command's output, which is empty if the commit or file does not exist."""
    return subprocess.run(["git", f"--git-dir={directory}", *arguments], capture_output=True).stdout


def java_files_at(directory: Path, commit: str) -> dict[str, bytes]:
    return files_at(directory, commit, [".java"])


def files_at(directory: Path, commit: str, suffixes: Iterable[str]) -> dict[str, bytes]:
    names = git(directory, "ls-tree", "-rz", "--name-only", commit) + b"\0"
    # One pattern without a match would make git refuse them all.
    patterns = [f"*{it}" for it in suffixes if f"{it}\0".encode() in names]
    if not (patterns and (archive := git(directory, "archive", commit, *patterns))):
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
