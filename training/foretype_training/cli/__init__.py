"""The `foretype-train` command. Each subcommand has a module here, which registers its arguments."""

import argparse
import sys

from foretype_models.adaptation.torch_install import add_torch_to_path, install_torch
from foretype_models.errors import ForetypeError
from foretype_training.cli import analysis, corpus, evaluate, fit, literals, mixer, reproduce, search

_RESEARCH_EXTRA = ("matplotlib", "optuna", "scipy")


def main() -> None:
    arguments = _parser().parse_args()
    try:
        _run(arguments)
    except ForetypeError as error:
        sys.exit(f"foretype-train: {error}")
    except OSError as error:
        sys.exit(f"foretype-train: {error.filename or getattr(arguments, 'out', 'error')}: {error.strerror}")
    except ModuleNotFoundError as error:
        if error.name not in _RESEARCH_EXTRA:
            raise
        sys.exit(
            f"foretype-train: this needs {error.name}: run `pip install '.[research]'` in Foretype's folder"
        )
    except KeyboardInterrupt:
        sys.exit(130)


def _run(arguments: argparse.Namespace) -> None:
    """Fetches torch only for a command that turns out to need it."""
    add_torch_to_path()
    try:
        arguments.run(arguments)
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        print("foretype-train: this needs PyTorch, which is now downloaded once", file=sys.stderr)
        install_torch()
        add_torch_to_path()
        arguments.run(arguments)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foretype-train", description="Train Foretype's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (corpus, fit, search, mixer, literals, evaluate, reproduce, analysis):
        command.register(commands)
    return parser
