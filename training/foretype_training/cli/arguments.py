"""Options and argument types that several subcommands share."""

import argparse
from pathlib import Path
from typing import TypeAlias

from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE
from foretype_training.train.config import SEEDS

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= SEEDS:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {SEEDS - 1}")
    return int(text)


def add_start(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--start",
        type=lambda text: SHIPPED_ATTENTIVE if text == "shipped" else Path(text),
        metavar="CHECKPOINT",
        help="fine-tune these weights: a file, or `shipped` for Foretype's own",
    )
