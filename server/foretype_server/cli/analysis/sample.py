"""`foretype sample`: prints tokens that the network draws after some code."""

import argparse
import json
import re
from itertools import islice
from pathlib import Path

from foretype_server.cli.analysis.shared import add_shared_options, load_weights, print_lines, printable
from foretype_server.cli.arguments import DECIMAL, Commands, count, position


def register(commands: Commands) -> None:
    sample = commands.add_parser("sample", help="draw natural or unnatural tokens that follow some code")
    sample.add_argument("prefix", metavar="CODE|FILE", help="Java, or with --at a file")
    sample.add_argument("--at", type=position, metavar="LINE:COL", help="where the prefix ends in the file")
    sample.add_argument("--length", type=count, default=30, metavar="N", help="in tokens (default 30)")
    sample.add_argument("--count", type=count, default=5, metavar="N", help="how many (default 5)")
    sample.add_argument("--temperature", type=_temperature, default=1.0, metavar="T", help="default 1")
    sample.add_argument("--unnatural", action="store_true", help="draw only tokens that are not expected")
    sample.add_argument("--seed", type=_seed, default=0, help="default 0")
    add_shared_options(sample)
    sample.set_defaults(run=_sample)


def _temperature(text: str) -> float:
    if not re.fullmatch(DECIMAL, text) or float(text) > 100:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")
    return float(text)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number from 0, not {text!r}")
    return int(text)


def _sample(arguments: argparse.Namespace) -> None:
    from foretype_models.analysis.listing import Listing
    from foretype_models.analysis.sampling import samples
    from foretype_models.errors import ForetypeError
    from foretype_server.engine.analysis.sources import text_before

    code = arguments.prefix
    if arguments.at:
        code = text_before(Path(code), *arguments.at)
    elif code.endswith(".java"):
        raise ForetypeError(f"say where the prefix ends in {code}, with --at LINE:COL")
    endless = samples(
        load_weights(arguments),
        Listing(code).tokens,
        arguments.length,
        arguments.temperature,
        not arguments.unnatural,
        arguments.seed,
    )
    drawn = islice(endless, arguments.count)
    if arguments.json:
        print_lines([json.dumps([{"tokens": it.tokens, "bits": round(it.bits, 2)} for it in drawn])])
    else:
        print_lines(printable(f"{it.bits:5.2f}  {' '.join(it.tokens)}") for it in drawn)
