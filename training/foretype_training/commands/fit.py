"""`foretype-train fit`."""

import argparse
from pathlib import Path

from foretype_models.network.checkpoint import Checkpoint
from foretype_training.commands.arguments import Commands, seed
from foretype_training.config import FitConfig
from foretype_training.corpus import Corpus


def register(commands: Commands) -> None:
    fit = commands.add_parser("fit", help="train a network; run it again to resume")
    fit.add_argument("corpus", type=Path)
    fit.add_argument("--out", type=Path, required=True, help="the run's folder")
    fit.add_argument("--config", type=Path, help="a TOML file")
    fit.add_argument("--seed", type=seed, help="overrides the config's seed")
    fit.add_argument("--start", type=Path, metavar="CHECKPOINT", help="go on from these weights")
    fit.set_defaults(run=_fit)


def _fit(arguments: argparse.Namespace) -> None:
    config = FitConfig.load(arguments.config) if arguments.config else FitConfig()
    if arguments.seed is not None:
        config = config.model_copy(update={"seed": arguments.seed})
    corpus = Corpus.open(arguments.corpus)
    start = Checkpoint.load(arguments.start) if arguments.start else None
    from foretype_training.fit import Run  # torch is slow to import, so mistakes are reported first

    print(f"best checkpoint: {Run(corpus, config, arguments.out, start).fit()}")
