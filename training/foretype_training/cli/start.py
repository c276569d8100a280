"""The option `--start`, which `fit` and `search` share."""

import argparse
from pathlib import Path

from foretype_models.networks.pointer.checkpoint import SHIPPED_CHECKPOINT


def add_start(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--start",
        type=lambda text: SHIPPED_CHECKPOINT if text == "shipped" else Path(text),
        metavar="CHECKPOINT",
        help="fine-tune these weights: a file, or `shipped` for Foretype's own",
    )
