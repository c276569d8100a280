"""Java files, read from the user's folders and written to the run's own."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmark.plan import WORKSPACE_FACTOR, BenchmarkError
from foretype_models.java.syntax.source_text import MAX_SOURCE_BYTES, decode, is_generated
from foretype_models.text.lexer import lex

Sources = Mapping[str, str]  # text by relative path


def read_sources(folder: Path) -> Iterator[tuple[str, str]]:
    """Without module-info.java, since the run merges all modules into one project."""
    for path in sorted(folder.rglob("*.java")):
        name = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in name.parts)
        if is_hidden or path.name == "module-info.java" or not path.is_file():
            continue
        if path.stat().st_size <= MAX_SOURCE_BYTES:
            text = decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
            if not is_generated(text):
                yield name.as_posix(), text


def write_sources(root: Path, sources: Sources) -> Path:
    for name, text in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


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
