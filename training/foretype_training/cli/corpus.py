"""`foretype-train corpus`: builds a training corpus from sources."""

import argparse
from pathlib import Path

from foretype_training.cli.arguments import Commands, positive
from foretype_training.data.corpus import Corpus, build_corpus
from foretype_training.data.line_corpus import build_line_corpus, size_of


def register(commands: Commands) -> None:
    corpus = commands.add_parser("corpus", help="build a corpus from Java sources or ready-made tokens")
    corpus.add_argument("sources", nargs="+", type=Path, help="folders, zips or source jars: a project each")
    corpus.add_argument("--out", type=Path, required=True, help="the corpus folder")
    corpus.add_argument("--dev", nargs="+", default=[], metavar="PROJECT", help="projects to hold out")
    form = corpus.add_mutually_exclusive_group()
    form.add_argument("--cap", type=positive, default=6000, help="tokens kept of each file (6000)")
    form.add_argument("--lines", action="store_true", help="keep line breaks, for the papers' models")
    form.add_argument("--tokens", action="store_true", help="the same from files of ready-made tokens")
    corpus.set_defaults(run=_corpus)


def _corpus(arguments: argparse.Namespace) -> None:
    if arguments.lines or arguments.tokens:
        _line_corpus(arguments)
        return
    tally = build_corpus(arguments.sources, arguments.out, arguments.dev, arguments.cap)
    corpus = Corpus.open(arguments.out)
    print("files: " + ", ".join(f"{count:,} {reason}" for reason, count in tally.most_common()))
    for split, documents in (("train", corpus.train), ("dev", corpus.dev)):
        tokens = sum(document.end - document.start for document in documents)
        print(f"{split}: {tokens:,} tokens in {len({document.project for document in documents})} projects")


def _line_corpus(arguments: argparse.Namespace) -> None:
    corpus = build_line_corpus(arguments.sources, "java" if arguments.lines else "tokens", arguments.dev)
    corpus.save(arguments.out)
    for split, files in (("train", corpus.train), ("dev", corpus.dev)):
        print(f"{split}: {size_of(files):,} tokens and line ends in {len(files):,} files")
