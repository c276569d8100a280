"""`foretype complete`: prints the list at a position in a file."""

import argparse
import json
import sys
from pathlib import Path

from foretype_server.cli.arguments import Commands, count, position


def register(commands: Commands) -> None:
    complete = commands.add_parser("complete", help="print the completions at a place in a file")
    complete.add_argument("file", type=Path, metavar="FILE")
    complete.add_argument(
        "--at", type=position, required=True, metavar="LINE:COL", help="counted from 1, in characters"
    )
    complete.add_argument("--top", type=count, default=10, metavar="K", help="how many (default 10)")
    complete.add_argument("--json", action="store_true", help="print a JSON list")
    complete.add_argument("--checkpoint", type=Path, metavar="PATH", help="use these weights")
    complete.set_defaults(run=_complete)


def _complete(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.file_completion import complete_file
    from foretype_server.engine.settings import Settings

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
                "probability": round(it.confidence, 4),
                "kind": it.kind,
                "detail": it.detail,
                "import": it.imports[0].name if it.imports else None,
            }
            for it in found
        ]
        print(json.dumps(rows, indent=2))
    elif found:
        width = max(len(it.word) for it in found)
        for it in found:
            print(f"{it.word:{width}}  {it.confidence:6.1%}  {it.kind}  {it.detail}".rstrip())
    else:
        print(f"foretype: no completions at {line}:{column}: no known word fits", file=sys.stderr)
