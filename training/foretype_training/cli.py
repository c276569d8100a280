"""The `foretype-train` command."""

import argparse
import sys
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_training.config import FitConfig
from foretype_training.corpus import Corpus, build_corpus


def main() -> None:
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except ForetypeError as error:
        sys.exit(f"foretype-train: {error}")
    except OSError as error:
        sys.exit(f"foretype-train: {error.filename}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit(130)


def _corpus(arguments: argparse.Namespace) -> None:
    tally = build_corpus(arguments.sources, arguments.out, arguments.dev, arguments.cap)
    corpus = Corpus.open(arguments.out)
    print("files: " + ", ".join(f"{count:,} {reason}" for reason, count in tally.most_common()))
    for split, documents in (("train", corpus.train), ("dev", corpus.dev)):
        tokens = sum(document.end - document.start for document in documents)
        print(f"{split}: {tokens:,} tokens in {len({document.project for document in documents})} projects")


def _fit(arguments: argparse.Namespace) -> None:
    config = FitConfig.load(arguments.config) if arguments.config else FitConfig()
    if arguments.seed is not None:
        config = config.model_copy(update={"seed": arguments.seed})
    corpus = Corpus.open(arguments.corpus)
    from foretype_training.fit import Run  # torch is slow to import, so mistakes are reported first

    print(f"best checkpoint: {Run(corpus, config, arguments.out).fit()}")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foretype-train", description="Train Foretype's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    corpus = commands.add_parser("corpus", help="build a corpus from Java sources")
    corpus.add_argument("sources", nargs="+", type=Path, help="folders, zips or source jars: a project each")
    corpus.add_argument("--out", type=Path, required=True, help="the corpus folder")
    corpus.add_argument("--dev", nargs="+", default=[], metavar="PROJECT", help="projects to hold out")
    corpus.add_argument("--cap", type=_positive, default=6000, help="tokens kept of each file (6000)")
    corpus.set_defaults(run=_corpus)

    fit = commands.add_parser("fit", help="train a network; run it again to resume")
    fit.add_argument("corpus", type=Path)
    fit.add_argument("--out", type=Path, required=True, help="the run's folder")
    fit.add_argument("--config", type=Path, help="a TOML file")
    fit.add_argument("--seed", type=int, help="overrides the config's seed")
    fit.set_defaults(run=_fit)
    return parser
