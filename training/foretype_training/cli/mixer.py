"""`foretype-train mixer`: fits the mixer that ranks candidates."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE
from foretype_models.predictor import Predictor
from foretype_models.ranking.mixer import FORMAT as MIXER_FORMAT
from foretype_training.cli.arguments import Commands, positive, seed
from foretype_training.data.corpus import read_projects
from foretype_training.data.versions import read_versions


def register(commands: Commands) -> None:
    mixer = commands.add_parser("mixer", help="fit the mixer on projects that the network has not learned")
    mixer.add_argument("projects", nargs="+", type=Path, help="folders, zips or source jars")
    mixer.add_argument(
        "--changes",
        nargs="+",
        type=Path,
        default=[],
        help="folders that each hold a project as old/ and new/",
    )
    mixer.add_argument("--out", type=Path, required=True, help="the mixer file")
    mixer.add_argument("--checkpoint", type=Path, default=SHIPPED_ATTENTIVE)
    mixer.add_argument("--init", type=Path, metavar="MIXER", help="fit this one on, with experts dropped")
    mixer.add_argument("--library", nargs="+", type=Path, default=[], help="jars, or a JDK's lib/modules")
    mixer.add_argument("--check", nargs="+", type=Path, default=[], help="other projects, to measure on")
    mixer.add_argument("--ablate", action="store_true", help="measure it without each expert too")
    mixer.add_argument("--examples", type=positive, default=80_000)
    mixer.add_argument("--passes", type=positive, default=3)
    mixer.add_argument("--seed", type=seed, default=0)
    mixer.add_argument("--jobs", type=positive, default=1, help="projects typed at once")
    mixer.add_argument("--cache", type=Path, metavar="FOLDER", help="keeps dynamic copies for later runs")
    mixer.set_defaults(run=_mixer)


def _mixer(arguments: argparse.Namespace) -> None:
    if not Predictor(arguments.checkpoint).uses_the_project:
        raise ForetypeError(f"{arguments.checkpoint} is a model of the papers, which takes no mixer")
    projects, checked = read_projects(arguments.projects), read_projects(arguments.check)
    changed = [read_versions(folder) for folder in arguments.changes]
    if arguments.ablate and not checked:
        raise ForetypeError("--ablate needs projects to measure on: name them with --check")
    if not arguments.out.parent.is_dir():
        raise ForetypeError(f"{arguments.out.parent}: no such folder")
    if arguments.out.exists():
        MIXER_FORMAT.read(arguments.out)  # only a mixer may be replaced
    check_libraries(arguments.library)
    init = arguments.init and Predictor(mixer=arguments.init).mixer
    from foretype_training.train.mixer.run import MixerRun

    with TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        sizes = arguments.examples, arguments.passes, arguments.seed, arguments.jobs
        run = MixerRun(arguments.checkpoint, arguments.library, cache, *sizes)
        rows = run.fit(
            [*projects.values(), *changed], list(checked.values()), arguments.ablate, arguments.out, init
        )
        print_scores(rows)


def check_libraries(libraries: list[Path]) -> None:
    for library in libraries:
        if not library.is_file():
            raise ForetypeError(f"{library}: no such file")


def print_scores(rows: Iterable[tuple[str, dict[str, float]]]) -> None:
    for name, scores in rows:
        print(json.dumps({"experts": name, **{k: round(v, 3) for k, v in scores.items()}}), flush=True)
