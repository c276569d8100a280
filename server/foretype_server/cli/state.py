"""`foretype status` and `foretype forget`."""

import argparse
import os
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_server.cli.arguments import Commands


def register(commands: Commands) -> None:
    for name, run, summary in (
        ("status", _status, "show what is kept of a project"),
        ("forget", _forget, "erase what is kept of a project"),
    ):
        command = commands.add_parser(name, help=summary)
        command.add_argument(
            "path", type=Path, nargs="?", default=Path(), metavar="PATH", help="in the project (default .)"
        )
        command.set_defaults(run=run)


def _status(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.stored_state import describe

    print(describe(_project_root(arguments.path)))


def _forget(arguments: argparse.Namespace) -> None:
    from foretype_server.engine.stored_state import forget

    print(forget(_project_root(arguments.path), arguments.path))


def _project_root(path: Path) -> Path:
    from foretype_server.engine.stored_state import find_root

    root, real = find_root(path), Path(os.path.realpath(path))
    # A deleted project can still be forgotten, but a typo must not stand for the project around it.
    if root != real and not os.path.lexists(real):
        raise ForetypeError(f"{path}: no such file or folder")
    return root
