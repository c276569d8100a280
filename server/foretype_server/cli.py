"""The `foretype` command. Each subcommand imports what it needs, so that the others start fast."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

from foretype_models.errors import ForetypeError

# One keystroke's matrices are too small to share out, and idle BLAS threads spin.
_BLAS_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    os.environ.update(dict.fromkeys(_BLAS_THREAD_LIMITS, "1"))
    parser = _parser()
    arguments = parser.parse_args()
    try:
        if arguments.version:
            from importlib.metadata import version

            print(f"foretype {version('foretype')}")
        elif arguments.run:
            arguments.run(arguments)
        else:
            parser.error("choose a command")
    except ForetypeError as error:
        sys.exit(f"foretype: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foretype", description="Java code completion that runs on your CPU and learns your project."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.set_defaults(run=None)
    commands = parser.add_subparsers(title="commands")

    serve = commands.add_parser("serve", help="run the language server, for an editor")
    serve.add_argument("--stdio", action="store_true", help="talk over standard input and output (default)")
    serve.set_defaults(run=_serve)

    complete = commands.add_parser("complete", help="print the completions at a place in a file")
    complete.add_argument("file", type=Path, metavar="FILE")
    complete.add_argument(
        "--at", type=_position, required=True, metavar="LINE:COL", help="counted from 1, in characters"
    )
    complete.add_argument("--top", type=_count, default=10, metavar="K", help="how many (default 10)")
    complete.add_argument("--json", action="store_true", help="print a JSON list")
    complete.add_argument("--checkpoint", type=Path, metavar="PATH", help="use these weights")
    complete.set_defaults(run=_complete)

    for name, run, summary in (
        ("status", _status, "show what is kept of a project"),
        ("forget", _forget, "erase what is kept of a project"),
    ):
        command = commands.add_parser(name, help=summary)
        command.add_argument(
            "path", type=Path, nargs="?", default=Path(), metavar="PATH", help="in the project (default .)"
        )
        command.set_defaults(run=run)
    return parser


def _position(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"0*([1-9]\d*):0*([1-9]\d*)", text)):
        raise argparse.ArgumentTypeError(f"expected LINE:COL counted from 1, such as 12:9, not {text!r}")
    return int(match[1]), int(match[2])


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def _serve(arguments: argparse.Namespace) -> None:
    from foretype_server.lsp.stdio import serve

    serve()


def _complete(arguments: argparse.Namespace) -> None:
    from foretype_server.config import Settings
    from foretype_server.engine.file_completion import complete_file

    line, column = arguments.at
    settings = Settings(top_k=arguments.top, checkpoint=arguments.checkpoint)
    found = complete_file(arguments.file, line, column, settings)
    if found is None:
        print(
            f"foretype: no completions at {line}:{column}: it is in a comment or a literal", file=sys.stderr
        )
    elif arguments.json:
        rows = [
            {
                "word": it.word,
                "probability": round(it.probability, 4),
                "kind": it.kind,
                "detail": it.detail,
                "import": it.needs_import.name if it.needs_import else None,
            }
            for it in found
        ]
        print(json.dumps(rows, indent=2))
    elif found:
        width = max(len(it.word) for it in found)
        for it in found:
            print(f"{it.word:{width}}  {it.probability:6.1%}  {it.kind}  {it.detail}".rstrip())
    else:
        print(f"foretype: no completions at {line}:{column}: no known word fits", file=sys.stderr)


def _status(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.project.commands import describe

    print(describe(_project_root(arguments.path)))


def _forget(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.project.commands import forget

    print(forget(_project_root(arguments.path), arguments.path))


def _project_root(path: Path) -> Path:
    from foretype_server.engine.project.commands import find_root

    root, real = find_root(path), Path(os.path.realpath(path))
    # A deleted project can still be forgotten, but a typo must not stand for the project around it.
    if root != real and not os.path.lexists(real):
        raise ForetypeError(f"{path}: no such file or folder")
    return root
