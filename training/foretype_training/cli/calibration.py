"""`foretype-train calibration`: prints the weights for `foretype_models/completion/ghost/calibration.py`."""

import argparse
import json
from pathlib import Path

from foretype_models.ranking.mixer import SHIPPED_MIXER
from foretype_training.cli.arguments import Commands, positive
from foretype_training.data.versions import read_versions


def register(commands: Commands) -> None:
    calibration = commands.add_parser("calibration", help="fit how sure ghost text is of each token")
    add = calibration.add_argument
    add("changes", nargs="+", type=Path, help="folders that each hold a project as old/ and new/")
    add("--mixer", type=Path, default=SHIPPED_MIXER)
    add("--library", nargs="+", type=Path, default=[], help="jars, or a JDK's lib/modules")
    add("--examples", type=positive, default=1000, help="the most from each project")
    calibration.set_defaults(run=_calibration)


def _calibration(arguments: argparse.Namespace) -> None:
    from foretype_models.languages.java.libraries.archives import ArchiveLibrary
    from foretype_models.predictor import Predictor
    from foretype_training.train.calibration import fit_calibration, project_examples

    predictor, library = Predictor(mixer=arguments.mixer), ArchiveLibrary(arguments.library)
    projects = map(read_versions, arguments.changes)
    examples = [
        it for each in projects for it in project_examples(predictor, each, library, arguments.examples)
    ]
    print(json.dumps(fit_calibration(examples), indent=4))
