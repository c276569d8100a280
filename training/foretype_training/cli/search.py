"""`foretype-train search`: searches for the hyperparameters of `fit`."""

import argparse
from pathlib import Path

from foretype_training.cli.arguments import Commands, add_start, positive, seed
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import read_toml
from foretype_training.train.start import config_for, load_start

_SHORT_RUN = {"steps": 500, "validate_every": 100, "validation_tokens": 30_000}


def register(commands: Commands) -> None:
    search = commands.add_parser("search", help="search for a config for fit; run it again to resume")
    search.add_argument("corpus", type=Path)
    search.add_argument("--out", type=Path, required=True, help="the search's folder")
    search.add_argument("--config", type=Path, help="a TOML file: what all trials share")
    search.add_argument("--space", type=Path, help="a TOML file: the keys to vary, and their values")
    search.add_argument("--trials", type=positive, default=20, help="in all, with those done before (20)")
    search.add_argument("--seed", type=seed, help="overrides the config's seed")
    add_start(search)
    search.set_defaults(run=_search)


def _search(arguments: argparse.Namespace) -> None:
    start = load_start(arguments.start)
    stated = read_toml(arguments.config) if arguments.config else {} if start else _SHORT_RUN
    base = config_for(start, stated, str(arguments.config))
    if arguments.seed is not None:
        base = base.model_copy(update={"seed": arguments.seed})
    base = base.starting_from(start)
    from foretype_training.train.search.space import Space, default_space

    table = read_toml(arguments.space) if arguments.space else default_space(base)
    space = Space.parse(table, str(arguments.space), base, start)
    corpus = Corpus.open(arguments.corpus)
    # torch is slow to import, so mistakes are reported first.
    from foretype_training.train.search.trials import search

    search(corpus, space, arguments.out, start, arguments.trials)
