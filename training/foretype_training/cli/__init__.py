"""The `foretype-train` command. Each subcommand has a module here, which registers its arguments."""

import argparse
import sys

from foretype_models.errors import ForetypeError
from foretype_training.cli import (
    ablation,
    analysis,
    calibration,
    corpus,
    draft_ranker,
    evaluate,
    fit,
    literals,
    mixer,
    plain_mixer,
    reproduce,
    search,
)

_EXTRAS = {"torch": "torch"} | dict.fromkeys(("matplotlib", "optuna", "scipy"), "research")
_TORCH_ON_LINUX = (
    ". On Linux without a GPU, spare yourself gigabytes of CUDA with "
    "`pip install torch --index-url https://download.pytorch.org/whl/cpu`"
)


def main() -> None:
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except ForetypeError as error:
        sys.exit(f"foretype-train: {error}")
    except OSError as error:
        sys.exit(f"foretype-train: {error.filename or getattr(arguments, 'out', 'error')}: {error.strerror}")
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        command = f"pip install '.[{_EXTRAS[error.name]}]'"
        advice = _TORCH_ON_LINUX if error.name == "torch" else ""
        sys.exit(f"foretype-train: this needs {error.name}: run `{command}` in Foretype's folder{advice}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foretype-train", description="Train Foretype's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    trainers = corpus, fit, search, mixer, plain_mixer, calibration, draft_ranker, literals
    for command in (*trainers, evaluate, ablation, reproduce, analysis):
        command.register(commands)
    return parser
