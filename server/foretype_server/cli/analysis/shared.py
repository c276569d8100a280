"""The options and the output that these commands have in common."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foretype_models.network.checkpoint import AttentiveCheckpoint
    from foretype_models.network.inference import AttentiveWeights


def add_shared_options(command: argparse.ArgumentParser, json: str = "print a JSON list") -> None:
    command.add_argument("--json", action="store_true", help=json)
    command.add_argument("--checkpoint", type=Path, metavar="PATH", help="use these weights")


def load_checkpoint(arguments: argparse.Namespace) -> "AttentiveCheckpoint":
    from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE, AttentiveCheckpoint

    return AttentiveCheckpoint.load(arguments.checkpoint or SHIPPED_ATTENTIVE)


def load_weights(arguments: argparse.Namespace) -> "AttentiveWeights":
    from foretype_models.network.inference import AttentiveWeights

    return AttentiveWeights(load_checkpoint(arguments))


def shown(file: Path) -> str:
    """Returns a path for printing, relative to the working folder if it lies there."""
    here = Path.cwd()
    return str(file.relative_to(here) if file.is_relative_to(here) else file)


def printable(text: str) -> str:
    """Returns `text` with each character replaced that a terminal would obey or could not encode."""
    plain = "".join(it if it.isprintable() else " " if it.isspace() else "?" for it in text)
    return plain.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)


def print_lines(lines: Iterable[str]) -> None:
    """Prints lines, and stops quietly when the reader does, as `head` will."""
    try:
        for line in lines:
            print(line)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush again
