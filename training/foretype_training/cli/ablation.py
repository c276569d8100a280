"""`foretype-train ablation`: measures what each expert adds to the shipped mixer."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from foretype_models.languages.java.experts.registry import EXPERTS
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE
from foretype_models.ranking.mixer import Mixer
from foretype_training.cli.arguments import Commands, positive, seed
from foretype_training.cli.mixer import check_libraries, print_scores
from foretype_training.data.versions import read_versions


def register(commands: Commands) -> None:
    ablation = commands.add_parser("ablation", help="measure the shipped mixer without each expert")
    ablation.add_argument("projects", nargs=2, type=Path, help="each holds a project as old/ and new/")
    ablation.add_argument("--library", nargs="+", type=Path, default=[], help="jars, or a JDK's lib/modules")
    ablation.add_argument("--examples", type=positive, default=12_000)
    ablation.add_argument("--seed", type=seed, default=0)
    ablation.set_defaults(run=_ablation)


def _ablation(arguments: argparse.Namespace) -> None:
    first, second = map(read_versions, arguments.projects)
    check_libraries(arguments.library)
    from foretype_training.train.mixer.run import MixerRun

    with TemporaryDirectory() as cache:
        sizes = arguments.examples, 1, arguments.seed, 1
        run = MixerRun(SHIPPED_ATTENTIVE, arguments.library, Path(cache), *sizes)
        print_scores(
            run.ablate(Mixer.load(experts=EXPERTS), [dict(first.new), first], [dict(second.new), second])
        )
