"""`foretype-train corpus`."""

import argparse
from pathlib import Path

from foretype_training.commands.arguments import Commands, positive
from foretype_training.corpus import Corpus, build_corpus


def register(commands: Commands) -> None:
    corpus = commands.add_parser("corpus", help="build a corpus from Java sources")
    corpus.add_argument("sources", nargs="+", type=Path, help="folders, zips or source jars: a project each")
    corpus.add_argument("--out", type=Path, required=True, help="the corpus folder")
    corpus.add_argument("--dev", nargs="+", default=[], metavar="PROJECT", help="projects to hold out")
    corpus.add_argument("--cap", type=positive, default=6000, help="tokens kept of each file (6000)")
    corpus.set_defaults(run=_corpus)


def _corpus(arguments: argparse.Namespace) -> None:
    tally = build_corpus(arguments.sources, arguments.out, arguments.dev, arguments.cap)
    corpus = Corpus.open(arguments.out)
    print("files: " + ", ".join(f"{count:,} {reason}" for reason, count in tally.most_common()))
    for split, documents in (("train", corpus.train), ("dev", corpus.dev)):
        tokens = sum(document.end - document.start for document in documents)
        print(f"{split}: {tokens:,} tokens in {len({document.project for document in documents})} projects")
