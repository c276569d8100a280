"""Java files as read from the user's folders, and a workspace of ten times their size."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.errors import BenchmarkError
from benchmarks.speed.plan import WORKSPACE_FACTOR
from benchmarks.tokens import lex

Sources = Mapping[str, str]  # text by relative path

# Foretype skips very large and generated files, so they would add to a workspace's size and not to its cost.
_MOST_BYTES = 2_000_000
_GENERATED = re.compile(r"(?i:@generated|do not edit|(?:auto|cally)[ -]?generated)|Generated (?:by|from)")
_HEADER_CHARACTERS = 4000


def read_sources(folder: Path) -> Iterator[tuple[str, str]]:
    """Each file's path and text, but for module-info.java: the run merges all modules into one project."""
    for path in sorted(folder.rglob("*.java")):
        name = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in name.parts)
        if is_hidden or path.name == "module-info.java" or not path.is_file():
            continue
        if path.stat().st_size <= _MOST_BYTES:
            text = path.read_text("utf-8-sig", "replace")
            if not _GENERATED.search(text, 0, _HEADER_CHARACTERS):
                yield name.as_posix(), text


def count_tokens(sources: Sources) -> int:
    return sum(len(lex(text)) for text in sources.values())


def enlarged(sources: Sources, folders: Sequence[Path], typed: Sources) -> Sources:
    """Ten times the tokens. Bytes would mislead: most of the JDK's are comments."""
    larger, kept_out = dict(sources), set(typed.values())
    missing = (WORKSPACE_FACTOR - 1) * count_tokens(sources)
    for number, folder in enumerate(folders):
        for name, text in read_sources(folder):
            if text in kept_out:
                continue
            larger[f"added{number}/{name}"] = text
            missing -= len(lex(text))
            if missing <= 0:
                return larger
    raise BenchmarkError(f"--large-workspace is {missing:,} tokens short of {WORKSPACE_FACTOR} projects")
