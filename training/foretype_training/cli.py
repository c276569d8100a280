"""The `foretype-train` command."""

import argparse
import json
import sys
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.mixer.weighing import FORMAT as MIXER_FORMAT
from foretype_models.network.checkpoint import SHIPPED_CHECKPOINT, Checkpoint
from foretype_training.config import SEEDS, FitConfig
from foretype_training.corpus import Corpus, build_corpus, read_projects


def main() -> None:
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except ForetypeError as error:
        sys.exit(f"foretype-train: {error}")
    except OSError as error:
        sys.exit(f"foretype-train: {error.filename or arguments.out}: {error.strerror}")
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


def _mixer(arguments: argparse.Namespace) -> None:
    Checkpoint.load(arguments.checkpoint)
    projects, checked = read_projects(arguments.projects), read_projects(arguments.check)
    if arguments.ablate and not checked:
        raise ForetypeError("--ablate needs projects to measure on: name them with --check")
    if not arguments.out.parent.is_dir():
        raise ForetypeError(f"{arguments.out.parent}: no such folder")
    if arguments.out.exists():
        MIXER_FORMAT.read(arguments.out)  # only a mixer may be replaced
    for library in arguments.library:
        if not library.is_file():
            raise ForetypeError(f"{library}: no such file")
    from foretype_training.mixing.run import MixerRun

    run = MixerRun(
        arguments.checkpoint,
        arguments.library,
        arguments.examples,
        arguments.passes,
        arguments.seed,
        arguments.jobs,
    )
    for name, scores in run.fit(
        list(projects.values()), list(checked.values()), arguments.ablate, arguments.out
    ):
        print(json.dumps({"experts": name, **{k: round(v, 3) for k, v in scores.items()}}), flush=True)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= SEEDS:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {SEEDS - 1}")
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
    fit.add_argument("--seed", type=_seed, help="overrides the config's seed")
    fit.set_defaults(run=_fit)

    mixer = commands.add_parser("mixer", help="fit the mixer on projects that the network has not learned")
    mixer.add_argument("projects", nargs="+", type=Path, help="folders, zips or source jars")
    mixer.add_argument("--out", type=Path, required=True, help="the mixer file")
    mixer.add_argument("--checkpoint", type=Path, default=SHIPPED_CHECKPOINT)
    mixer.add_argument("--library", nargs="+", type=Path, default=[], help="jars, or a JDK's lib/modules")
    mixer.add_argument("--check", nargs="+", type=Path, default=[], help="other projects, to measure on")
    mixer.add_argument("--ablate", action="store_true", help="measure it without each expert too")
    mixer.add_argument("--examples", type=_positive, default=135_000)
    mixer.add_argument("--passes", type=_positive, default=4)
    mixer.add_argument("--seed", type=_seed, default=0)
    mixer.add_argument("--jobs", type=_positive, default=1, help="projects typed at once")
    mixer.set_defaults(run=_mixer)
    return parser
