"""`foretype-train literals`: prints the weights for `foretype_models/completion/literals/model.py`."""

import argparse
import json
from pathlib import Path

from foretype_training.cli.arguments import Commands
from foretype_training.data.corpus import read_projects


def register(commands: Commands) -> None:
    literals = commands.add_parser("literals", help="fit the weights by which ghost text chooses a literal")
    literals.add_argument("projects", nargs="+", type=Path, help="folders, zips or source jars")
    literals.set_defaults(run=_literals)


def _literals(arguments: argparse.Namespace) -> None:
    from foretype_training.train.literal_weights import fit_literal_weights

    print(json.dumps(fit_literal_weights(read_projects(arguments.projects).values()), indent=4))
