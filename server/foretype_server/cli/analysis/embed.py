"""`foretype embed`: prints a vector for each method, file or name."""

import argparse
import json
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
from foretype_server.cli.arguments import Commands

if TYPE_CHECKING:
    from foretype_server.engine.analysis.vectors import Embedded


def register(commands: Commands) -> None:
    embed = commands.add_parser("embed", help="print a vector for each method, file or name")
    embed.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="Java files or folders")
    embed.add_argument(
        "--of", choices=("methods", "files", "names"), default="methods", help="default methods"
    )
    embed.add_argument(
        "--whiten", action="store_true", help="rescale them together, so that dot products compare them well"
    )
    add_shared_options(embed, json="print a JSON object on each line")
    embed.set_defaults(run=_embed)


def _embed(arguments: argparse.Namespace) -> None:
    from dataclasses import replace
    from itertools import chain

    import numpy as np

    from foretype_models.analysis.likeness import Whitening
    from foretype_server.engine.analysis.vectors import embed

    rows = embed(load_weights(arguments), arguments.paths, arguments.of)
    if (first := next(rows, None)) is None:
        raise ForetypeError(f"found no {arguments.of} to embed in {', '.join(map(str, arguments.paths))}")
    rows = chain([first], rows)
    if arguments.whiten:
        held = list(rows)
        whiten = Whitening(np.array([row.vector for row in held]))
        rows = (replace(row, vector=whiten(row.vector)) for row in held)
    print_lines(map(_as_json if arguments.json else _as_text, rows))


def _as_json(row: "Embedded") -> str:
    label = {"name": row.name, "file": shown(row.file) if row.file else None, "line": row.line}
    known = {key: value for key, value in label.items() if value}
    return json.dumps({**known, "vector": [round(number, 5) for number in row.vector.tolist()]})


def _as_text(row: "Embedded") -> str:
    label = shown(row.file) if row.file else row.name
    label += f":{row.line}:{row.name}" if row.line else ""
    return "\t".join([printable(label), *(f"{number:.5f}" for number in row.vector.tolist())])
