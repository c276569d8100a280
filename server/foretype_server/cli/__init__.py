"""The `foretype` command. Each subcommand imports what it needs, so that the others start fast."""

import argparse
import os
import sys

from foretype_models.errors import ForetypeError
from foretype_server.cli import analysis, complete, serve, state

# One keystroke's matrices are too small to share out, and idle BLAS threads spin.
_BLAS_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    os.environ.update(dict.fromkeys(_BLAS_THREAD_LIMITS, "1"))
    parser = _parser()
    arguments = parser.parse_args()
    try:
        if arguments.version:
            from importlib.metadata import version

            print(f"foretype {version('foretype')}")
        elif arguments.run:
            arguments.run(arguments)
        else:
            parser.error("choose a command")
    except ForetypeError as error:
        sys.exit(f"foretype: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foretype", description="Java code completion that runs on your CPU and learns your project."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.set_defaults(run=None)
    commands = parser.add_subparsers(title="commands")
    for command in (serve, complete, state, analysis):
        command.register(commands)
    return parser
