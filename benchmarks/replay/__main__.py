"""Scores a Java completion server by typing a project's files into it over LSP.

A tenth of the project's files, chosen by a hash of their path, are kept out of the workspace. Some of
them are then typed, and on a sample of lines the server is asked at every token. Comments and package and
import lines are typed but not scored.

Prints one JSON object:
    names        Top-k and MRR@10 for identifiers, declarations included, nothing typed yet
    names_typed  the same after the name's first character
    keywords     the same for keywords, nothing typed yet: names must not win by burying them
    ghost        inline completions. precision: the share that were right to their end, where a right one
                 of punctuation alone does not count. spaced: the share of right ones with the author's
                 spacing. saved: the share of non-blank keystrokes saved, at one key an accept
    *_ms         from the edit sent to the answer received
    memory_mb    proportional set size of the server and its children, in MiB
"""

import argparse
import random
import re
import zlib
from pathlib import Path

from benchmarks.client.lsp import Client, Json
from benchmarks.client.positions import width
from benchmarks.errors import BenchmarkError
from benchmarks.files import write_files
from benchmarks.replay.lines import Tally, scored_rows, type_line
from benchmarks.scoring import parser_for, run, serving, settle

_FILES = 20


def replay(arguments: argparse.Namespace, scratch: Path) -> Json:
    project: Path = arguments.project
    names = sorted(path.relative_to(project).as_posix() for path in project.rglob("*.java"))
    hashes = {name: zlib.crc32(name.encode()) for name in names}
    known = [] if arguments.empty or arguments.grow else [name for name in names if hashes[name] % 10]
    root = write_files(scratch / "workspace", {name: (project / name).read_bytes() for name in known})
    held_out = sorted((name for name in names if hashes[name] % 10 == 0), key=hashes.__getitem__)[:_FILES]
    texts = {name: (project / name).read_text("utf-8-sig", "replace") for name in held_out}
    if arguments.no_imports:
        texts = {name: re.sub(r"(?m)^import .*;$", "", text) for name, text in texts.items()}
    rows = [(name, row) for name in held_out for row in scored_rows(texts[name])]
    if not rows:
        raise BenchmarkError(f"{project} has too few Java files to keep any out")
    sample = sorted(random.Random(0).sample(rows, min(arguments.lines, max(len(rows) // 4, 1))))

    tally, waited, memory = Tally(), 0.0, 0
    for batch in [[name] for name in held_out] if arguments.empty else [held_out]:
        with serving(arguments, root) as (client, meter):
            waited = max(waited, settle(client, arguments.wait))
            for name in batch:
                chosen = [row for owner, row in sample if owner == name]
                _type_file(client, root / name, texts[name], chosen, tally, arguments)
            memory = max(memory, int(meter.memory_mb() * 1e6 / 2**20))
    return {**tally.report(), "waited_s": round(waited, 1), "memory_mb": memory}


def _type_file(
    client: Client, file: Path, text: str, rows: list[int], tally: Tally, arguments: argparse.Namespace
) -> None:
    """Types a file, token by token on `rows` and in blocks between them."""
    uri, lines, from_the_top = file.as_uri(), text.split("\n"), not arguments.middle
    gapped = "\n".join("" if row in rows else line for row, line in enumerate(lines))
    client.open_document(uri, "" if from_the_top else gapped)

    def append(row: int, column: int, added: str) -> None:
        if from_the_top:
            client.change(uri, added, {"line": row, "character": column})

    done = 0  # rows that the document holds in full
    for row in rows:
        append(done, 0, "".join(f"{line}\n" for line in lines[done:row]))
        type_line(client, uri, row, lines[row], tally, ghost=not arguments.no_ghost)
        append(row, width(lines[row]), "\n")
        done = row + 1
    if arguments.grow:
        append(done, 0, "\n".join(lines[done:]))
        write_files(file.parent, {file.name: text})
        client.save(uri)
        settle(client, arguments.wait)
    client.close_document(uri)


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("replay", __doc__)
    parser.add_argument("project", type=Path, help="a folder of Java sources; it is only read")
    parser.add_argument("--lines", type=int, default=400, help="lines to score, at most")
    parser.add_argument("--middle", action="store_true", help="keep the code below the cursor")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--empty", action="store_true", help="no project, and a new server for each file")
    start.add_argument("--grow", action="store_true", help="start empty, and save each file once typed")
    parser.add_argument("--no-imports", action="store_true", help="leave the import lines out")
    parser.add_argument("--no-ghost", action="store_true", help="skip inline completions")
    return parser


if __name__ == "__main__":
    run(_parser(), replay)
