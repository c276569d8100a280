"""Argument types that several subcommands share."""

import argparse
import re
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
DECIMAL = r"(?:\d+\.?\d*|\.\d+)"  # `float` alone also takes "nan", which fails every comparison


def position(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"0*([1-9]\d*):0*([1-9]\d*)", text)):
        raise argparse.ArgumentTypeError(f"expected LINE:COL counted from 1, such as 12:9, not {text!r}")
    return int(match[1]), int(match[2])


def count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)
