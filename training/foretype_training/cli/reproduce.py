"""`foretype-train reproduce`: reruns the two papers' experiments."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from foretype_training.cli.arguments import Commands, positive
from foretype_training.reproduce.scale import SIZES

_LIMITS = {
    "tokens": "training tokens for White's experiments",
    "epochs": "most epochs of a network of White's; Dam's get four times as many",
    "widest": "most units in a layer",
    "seeds": "networks in a committee",
    "sentences": "training sentences for Dam's experiments",
}


def register(commands: Commands) -> None:
    parser = commands.add_parser("reproduce", help="rerun both papers' experiments; run it again to resume")
    parser.add_argument("projects", nargs="+", type=Path, help="three or more folders, zips or source jars")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the results and the report")
    parser.add_argument("--size", choices=SIZES, default="quick", help="full is the papers' (quick)")
    for name, meaning in _LIMITS.items():
        parser.add_argument(
            f"--{name}", type=positive, help=f"{meaning} (full: {getattr(SIZES['full'], name)})"
        )
    parser.set_defaults(run=_reproduce)


def _reproduce(arguments: argparse.Namespace) -> None:
    from foretype_training.reproduce.run import reproduce

    limits = {name: getattr(arguments, name) for name in _LIMITS if getattr(arguments, name)}
    scale = replace(SIZES[arguments.size], **limits)
    print(f"report: {reproduce(arguments.projects, scale, arguments.out, partial(print, flush=True))}")
