"""`foretype-train fit`: trains a network or one of the papers' models."""

import argparse
import os
from functools import partial
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_training.cli.arguments import Commands, add_start, seed
from foretype_training.data.corpus import Corpus
from foretype_training.data.line_corpus import LineCorpus
from foretype_training.train.baselines.config import PapersConfig, load_papers_config
from foretype_training.train.baselines.fitting import fit_papers_model
from foretype_training.train.config import read_toml
from foretype_training.train.start import config_for, load_start


def register(commands: Commands) -> None:
    fit = commands.add_parser("fit", help="train a model; run it again to resume")
    fit.add_argument("corpus", type=Path)
    fit.add_argument("--out", type=Path, required=True, help="the run's folder")
    fit.add_argument("--config", type=Path, help="a TOML file")
    fit.add_argument("--seed", type=seed, help="overrides the config's seed")
    add_start(fit)
    fit.set_defaults(run=_fit)


def _fit(arguments: argparse.Namespace) -> None:
    table = read_toml(arguments.config) if arguments.config else {}
    if table.get("kind") != "attentive" and table and (papers_config := load_papers_config(arguments.config)):
        _fit_papers_model(arguments, papers_config)
        return
    start = load_start(arguments.start)
    config = config_for(start, table, str(arguments.config))
    if arguments.seed is not None:
        config = config.model_copy(update={"seed": arguments.seed})
    corpus = Corpus.open(arguments.corpus)
    from foretype_training.train.fit import (
        TrainingRun,  # torch is slow to import, so mistakes are reported first
    )

    run = TrainingRun(corpus, config, arguments.out, start)
    best = run.fit()
    if run.processes.leads:
        print(f"best checkpoint: {best}")


def _fit_papers_model(arguments: argparse.Namespace, config: PapersConfig) -> None:
    if arguments.start or os.environ.get("WORLD_SIZE", "1") != "1":
        raise ForetypeError("the papers' models train from scratch in one process: drop --start and torchrun")
    if arguments.seed is not None:
        config = config.model_copy(update={"seed": arguments.seed})
    corpus = LineCorpus.open(arguments.corpus)
    print(f"model: {fit_papers_model(corpus, config, arguments.out, partial(print, flush=True))}")
