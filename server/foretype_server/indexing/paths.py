"""Answers where a path really is, which repository it is in, and which files are near it."""

import os
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from foretype_models.languages.plain.files import may_hold_secrets
from foretype_models.text.token_buffer import shared_prefix


def real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path


def is_secret(path: Path) -> bool:
    """Whether a file, or the one that it links to, is of a kind that holds keys or passwords."""
    return any(it.suffix != ".java" and may_hold_secrets(it.as_posix()) for it in (path, real(path)))


def repository_of(path: Path) -> Path | None:
    return next((it for it in (path, *path.parents) if os.path.lexists(it / ".git")), None)


def nearest_files(file: Path, sizes: Mapping[Path, int], most_bytes: int) -> list[Path]:
    """Returns the files that share the most folders with `file`, up to a total size."""
    files = sorted(sizes, key=lambda other: (-shared_prefix(file.parts, other.parts), other.as_posix()))
    totals = accumulate(sizes[it] for it in files)
    return [it for it, total in zip(files, totals, strict=True) if total <= most_bytes]
