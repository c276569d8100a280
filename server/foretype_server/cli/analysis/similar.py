"""`foretype similar`: lists the names or methods that resemble one."""

import argparse
import json
import sys
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_server.cli.analysis.shared import (
    add_shared_options,
    load_checkpoint,
    load_weights,
    print_lines,
    printable,
    shown,
)
from foretype_server.cli.arguments import Commands, count, position


def register(commands: Commands) -> None:
    similar = commands.add_parser("similar", help="list the names or methods that resemble one")
    similar.add_argument("subject", metavar="NAME|FILE", help="a name, or with --at the file of a method")
    similar.add_argument("--at", type=_place, metavar="LINE[:COL]", help="anywhere in the method")
    similar.add_argument(
        "--in", dest="folder", type=Path, metavar="FOLDER", help="where to look (default: the project)"
    )
    similar.add_argument("--project-only", action="store_true", help="leave out the vocabulary's names")
    similar.add_argument("--top", type=count, default=10, metavar="K", help="how many (default 10)")
    add_shared_options(similar)
    similar.set_defaults(run=_similar)


def _place(text: str) -> tuple[int, int]:
    return position(text) if ":" in text else (count(text), 1)


def _similar(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.stored_state import find_root

    folder = arguments.folder or find_root(Path(arguments.subject if arguments.at else ""))
    rows, lines = (_methods if arguments.at else _names)(arguments, folder)
    if not rows:
        print(f"foretype: {folder} holds nothing to compare it with", file=sys.stderr)
    print_lines([json.dumps(rows, indent=2)] if arguments.json else map(printable, lines))


def _names(arguments: argparse.Namespace, folder: Path) -> tuple[list[object], list[str]]:
    from foretype_models.languages.java.lexer import lex
    from foretype_models.text.tokens import is_word
    from foretype_server.engine.analysis.neighbours import similar_names

    name = arguments.subject.removeprefix("@")
    if lex(name) != [name] or not is_word(name):
        raise ForetypeError(f"{arguments.subject!r} is not a Java name: for a method, give FILE --at LINE")
    found = similar_names(load_weights(arguments), name, folder, arguments.top, arguments.project_only)
    return (
        [
            {"name": it.name, "similarity": round(it.similarity, 4), "inProject": it.in_project}
            for it in found
        ],
        [f"{it.similarity:5.2f}  {it.name}{'' if it.in_project else '  (vocabulary)'}" for it in found],
    )


def _methods(arguments: argparse.Namespace, folder: Path) -> tuple[list[object], list[str]]:
    from foretype_server.engine.analysis.neighbours import similar_methods

    file = Path(arguments.subject)
    found = similar_methods(load_checkpoint(arguments), file, arguments.at, folder, arguments.top)
    return (
        [
            {
                "name": it.name,
                "file": shown(it.file),
                "line": it.line,
                "endLine": it.last_line,
                "similarity": round(it.similarity, 4),
            }
            for it in found
        ],
        [f"{it.similarity:5.2f}  {shown(it.file)}:{it.line}  {it.name}" for it in found],
    )
