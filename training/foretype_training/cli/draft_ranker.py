"""`foretype-train draft-ranker`: fits how a pretrained model's draft is weighed against the mixer."""

import argparse
from itertools import chain
from pathlib import Path
from random import Random

from foretype_training.cli.arguments import Commands, positive
from foretype_training.data.plain_versions import read_plain_versions
from foretype_training.data.versions import read_versions


def register(commands: Commands) -> None:
    parser = commands.add_parser("draft-ranker", help="fit how ghost text weighs a pretrained model's draft")
    add = parser.add_argument
    add("changes", nargs="+", type=Path, help="folders that each hold a project as old/ and new/")
    add(
        "--models",
        nargs="+",
        type=Path,
        required=True,
        help="converted models, which take the changes in turn",
    )
    add("--plain", nargs="+", type=Path, default=[], help="such folders, of which the other files are typed")
    add("--library", nargs="+", type=Path, default=[], help="jars, or a JDK's lib/modules")
    add("--examples", type=positive, default=850, help="the most from each project")
    add("--out", type=Path, required=True)
    parser.set_defaults(run=_fit)


def _fit(arguments: argparse.Namespace) -> None:
    from foretype_models.languages.java.libraries.archives import ArchiveLibrary
    from foretype_models.predictor import Predictor
    from foretype_models.pretrained.onnx_decoder import OnnxDecoder
    from foretype_training.train.draft_ranker.examples import project_examples
    from foretype_training.train.draft_ranker.fitting import fit_draft_ranker

    predictor, library = Predictor(), ArchiveLibrary(arguments.library)
    decoders = [OnnxDecoder(it, threads=1) for it in arguments.models]
    plain = (read_plain_versions(it, Random(0)) for it in arguments.plain)
    examples = [
        it
        for versions in chain(map(read_versions, arguments.changes), plain)
        for it in project_examples(predictor, decoders, versions, library, arguments.examples)
    ]
    fit_draft_ranker(examples).save(arguments.out)
    print(f"Fitted on {len(examples)} examples, and wrote {arguments.out}")
