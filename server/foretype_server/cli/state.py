"""`foretype status` and `foretype forget`: show a project's libraries and stored state, and erase that."""

import argparse
import os
from functools import partial
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_server.cli.arguments import Commands

_SUMMARIES = {
    "status": "show a project's JDK and libraries, and what is kept of it",
    "forget": "erase what is kept of a project",
}


def register(commands: Commands) -> None:
    for name, summary in _SUMMARIES.items():
        command = commands.add_parser(name, help=summary)
        which = command.add_mutually_exclusive_group()
        which.add_argument("path", type=Path, nargs="?", metavar="PATH", help="in the project (default .)")
        which.add_argument("--all", action="store_true", help="every project, also those that have moved")
        command.set_defaults(run=partial(_run, name))


def _run(command: str, arguments: argparse.Namespace) -> None:
    from foretype_server.engine.settings import Settings
    from foretype_server.engine.state_commands import describe, describe_all, forget, forget_all
    from foretype_server.engine.status import Status
    from foretype_server.engine.stored_state import find_root
    from foretype_server.hosting.summary import describe_model

    if arguments.all:
        print(describe_all() if command == "status" else forget_all())
        return
    path = arguments.path or Path()
    root = find_root(path)
    # A deleted project can still be forgotten, but a typo must not stand for the project around it.
    if root != Path(real := os.path.realpath(path)) and not os.path.lexists(real):
        raise ForetypeError(f"{path}: no such file or folder")
    if command == "forget":
        print(forget(root))
    else:
        print(describe(root), "", describe_model(Settings().model), *Status.of_folder(root).details, sep="\n")
