"""`foretype-train copies` and `mistakes`: measure `foretype similar` and `foretype surprise`."""

import argparse
import json
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from random import Random

from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE, AttentiveCheckpoint
from foretype_training.cli.arguments import Commands, positive, seed
from foretype_training.data.corpus import read_projects


def register(commands: Commands) -> None:
    copies = commands.add_parser("copies", help="measure `foretype similar` on disguised copies of methods")
    copies.add_argument("--methods", type=positive, default=1000, help="of each project, to search among")
    mistakes = commands.add_parser("mistakes", help="measure `foretype surprise` on seeded mistakes")
    for command, seeded, trials in ((copies, "copies", 120), (mistakes, "mistakes", 60)):
        command.add_argument("projects", nargs="+", type=Path, help="folders, zips or source jars")
        command.add_argument("--trials", type=positive, default=trials, help="for each project")
        command.add_argument("--checkpoint", type=Path, default=SHIPPED_ATTENTIVE)
        command.add_argument("--seed", type=seed, default=0)
        command.add_argument("--json", action="store_true")
        command.set_defaults(run=_measure, seeded=seeded)
    mistakes.add_argument(
        "--fit",
        dest="run",
        action="store_const",
        const=_fit,
        default=_measure,
        help="fit the score's weights instead",
    )


def _fit(arguments: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    from foretype_models.network.inference import AttentiveWeights
    from foretype_training.evaluation.analysis.surprise_weights import (
        RepairExample,
        fit_feature_weights,
        repair_examples,
    )

    import_module("scipy")  # so that its absence is reported before the work
    weights, hunks = AttentiveWeights(AttentiveCheckpoint.load(arguments.checkpoint)), list[RepairExample]()
    with threadpool_limits(1):
        for texts in read_projects(arguments.projects).values():
            hunks += repair_examples(weights, texts, arguments.trials, Random(arguments.seed))
        if not hunks:
            raise ForetypeError("the projects hold too little code to seed mistakes in")
        print(json.dumps({"mistakes": len(hunks), "worth": fit_feature_weights(hunks)}, indent=2))


def _measure(arguments: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    from foretype_models.network.inference import AttentiveWeights
    from foretype_training.evaluation.analysis.finding_copies import copy_trials
    from foretype_training.evaluation.analysis.finding_mistakes import mistake_trials
    from foretype_training.evaluation.analysis.report import Trial, as_text, summarise

    weights, trials = AttentiveWeights(AttentiveCheckpoint.load(arguments.checkpoint)), list[Trial]()
    with threadpool_limits(1):
        for project, texts in read_projects(arguments.projects).items():
            random = Random(arguments.seed)
            if arguments.seeded == "copies":
                trials += copy_trials(weights, project, texts, arguments.methods, arguments.trials, random)
            else:
                trials += mistake_trials(weights, project, texts, arguments.trials, random)
    if not trials:
        raise ForetypeError(f"the projects hold too little code to seed {arguments.seeded} in")
    rows = list(summarise(trials, pools_conditions=arguments.seeded == "mistakes"))
    print(json.dumps(list(map(asdict, rows)), indent=2) if arguments.json else "\n".join(as_text(rows)))
