"""`foretype-train plain-mixer`: fits the mixer that ranks candidates in files other than Java."""

import argparse
import json
from pathlib import Path
from random import Random

from foretype_models.errors import ForetypeError
from foretype_models.ranking.mixer import FORMAT as MIXER_FORMAT
from foretype_training.cli.arguments import Commands, positive, seed
from foretype_training.data.plain_versions import read_plain_versions


def register(commands: Commands) -> None:
    mixer = commands.add_parser("plain-mixer", help="fit the mixer for files other than Java")
    mixer.add_argument("projects", nargs="+", type=Path, help="folders that each hold old/ and new/")
    mixer.add_argument("--out", type=Path, required=True, help="the mixer file")
    mixer.add_argument("--check", nargs="+", type=Path, default=[], help="other projects, to measure on")
    mixer.add_argument("--examples", type=positive, default=60_000)
    mixer.add_argument("--passes", type=positive, default=3)
    mixer.add_argument("--seed", type=seed, default=0)
    mixer.set_defaults(run=_plain_mixer)


def _plain_mixer(arguments: argparse.Namespace) -> None:
    if not arguments.out.parent.is_dir():
        raise ForetypeError(f"{arguments.out.parent}: no such folder")
    if arguments.out.exists():
        MIXER_FORMAT.read(arguments.out)  # only a mixer may be replaced
    projects, checked = (
        [read_plain_versions(it, Random(arguments.seed)) for it in folders]
        for folders in (arguments.projects, arguments.check)
    )
    from foretype_training.train.plain_mixer.run import fit_plain_mixer

    sizes = arguments.examples, arguments.passes, arguments.seed
    for name, scores in fit_plain_mixer(projects, checked, *sizes, arguments.out):
        print(json.dumps({"language": name, **{k: round(v, 3) for k, v in scores.items()}}), flush=True)
