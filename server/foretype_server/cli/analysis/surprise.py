"""`foretype surprise`: lists the lines that look most like mistakes."""

import argparse
import json
import math
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from foretype_models.errors import ForetypeError
from foretype_server.cli.analysis.shared import (
    add_shared_options,
    load_weights,
    print_lines,
    printable,
    shown,
)
from foretype_server.cli.arguments import DECIMAL, Commands, count

if TYPE_CHECKING:
    from foretype_server.engine.analysis.changes import Change
    from foretype_server.engine.analysis.review import SuspectLine

_MOST_DIFF_BYTES = 50_000_000
_SHOWN_AROUND = 80  # characters on each side of the token


def register(commands: Commands) -> None:
    surprise = commands.add_parser("surprise", help="list the lines that look most like mistakes")
    surprise.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="a Java file, a folder, a diff, or - to read a diff",
    )
    surprise.add_argument("--top", type=count, default=10, metavar="K", help="how many (default 10)")
    surprise.add_argument("--min-score", type=_score, default=-math.inf, metavar="S", help="none below this")
    add_shared_options(surprise)
    surprise.set_defaults(run=_surprise)


def _score(text: str) -> float:
    if not re.fullmatch(f"[-+]?{DECIMAL}", text):
        raise argparse.ArgumentTypeError(f"expected a number such as 2.5, not {text!r}")
    return float(text)


def _surprise(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.analysis.review import review

    weights = load_weights(arguments)
    changes, problems = _changes(arguments.paths)
    found = [it for it in review(weights, changes, arguments.top) if it.scored.score >= arguments.min_score]
    print_lines([json.dumps(list(map(_as_row, found)), indent=2)] if arguments.json else map(_as_text, found))
    if problems:
        raise ForetypeError("\nforetype: ".join(f"not judged: {printable(it)}" for it in problems))
    if not found:
        print("foretype: no line to report", file=sys.stderr)


def _changes(paths: list[Path]) -> tuple[list["Change"], list[str]]:
    from foretype_server.engine.analysis.changes import Change, changes_in
    from foretype_server.engine.analysis.sources import texts_of

    sources = [path for path in paths if path.suffix == ".java" or (str(path) != "-" and path.is_dir())]
    changes, problems = [Change(*source) for source in texts_of(sources)], []
    for path in paths:
        if path not in sources:
            changed, unjudged = changes_in(_read_diff(path), Path.cwd())
            changes += changed
            problems += unjudged
    return changes, problems


def _read_diff(path: Path) -> bytes:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as stream:
            diff = stream.read(_MOST_DIFF_BYTES + 1)
    except OSError as error:
        raise ForetypeError(f"{path}: {error.strerror}") from error
    if len(diff) > _MOST_DIFF_BYTES:
        raise ForetypeError(f"the diff is over the limit of {_MOST_DIFF_BYTES / 1e6:g} MB")
    return diff


def _as_row(finding: "SuspectLine") -> dict[str, object]:
    scored = finding.scored
    return {
        "file": shown(finding.file),
        "line": scored.line,
        "column": scored.column,
        "token": scored.token,
        "expected": scored.expected,
        "score": round(scored.score, 2),
        "bits": round(scored.bits, 2),
    }


def _as_text(finding: "SuspectLine") -> str:
    scored = finding.scored
    before = printable(finding.source[: scored.column - 1][-_SHOWN_AROUND:]).lstrip()
    rest = printable(finding.source[scored.column - 1 :][: len(scored.token) + _SHOWN_AROUND]).rstrip()
    place = f"{shown(finding.file)}:{scored.line}:{scored.column}"
    heading = printable(f"{place}: `{scored.token}`, expected `{scored.expected[0]}` ({scored.score:.1f})")
    return f"{heading}\n    {before}{rest}\n    {' ' * len(before)}{'^' * len(scored.token)}"
