"""`foretype-train eval`: measures a model on unseen projects."""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.libraries.jdk import jdk_archives
from foretype_training.cli.arguments import Commands, positive, seed
from foretype_training.evaluation.duplicates import DuplicateIndex
from foretype_training.evaluation.files import read_java, read_ready_tokens
from foretype_training.evaluation.plan import EvaluationConfig, EvaluationPlan, Scenario, make_plan

_MODELS = "`shipped`, `counts`, a checkpoint, or a model of the papers"
_DUPLICATES_NAMED = 5


def register(commands: Commands) -> None:
    command = commands.add_parser("eval", help="measure a model on projects that it has not seen")
    add = command.add_argument
    add("projects", nargs="+", type=Path, metavar="DIR", help="folders, zips or source jars")
    add("--scenario", choices=get_args(Scenario), default="static", help="default: %(default)s")
    add("--json", action="store_true", help="print one JSON object")
    add("--model", default="shipped", help=f"{_MODELS}; default: %(default)s")
    add("--against", metavar="MODEL", help="a second model, to compare with")
    add("--mixer", type=Path, help="for --model, instead of the shipped mixer")
    add("--sample", type=positive, default=8000, help="tokens to score a project; default: %(default)s")
    add("--files", type=positive, default=100, help="test files a project, at most; default: %(default)s")
    add("--seed", type=seed, default=0, help="draws the sample")
    add("--no-imports", action="store_true", help="take the import lines out of the test files")
    add("--library", nargs="*", type=Path, help="jars, or a JDK's lib/modules; default: the installed JDK")
    add("--corpus", type=Path, help="the training corpus, to leave out its duplicates")
    add("--trained-on", nargs="+", type=Path, default=[], metavar="DIR", help="the same, for sources")
    add("--unk-as-word", action="store_true", help="score <unk> and placeholders as words, as the papers do")
    add("--ready-tokens", action="store_true", help="the files hold tokens between spaces, in any language")
    add("--cache", type=Path, metavar="FOLDER", help="keeps what `maintenance` learns, for later runs")
    command.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> None:
    from foretype_training.evaluation.model_set import ModelSet
    from foretype_training.evaluation.report import evaluate
    from foretype_training.evaluation.tables import as_text

    _check(arguments)
    config = EvaluationConfig(
        arguments.scenario, arguments.files, arguments.sample, arguments.seed, not arguments.no_imports
    )
    libraries = jdk_archives() if arguments.library is None else arguments.library
    with TemporaryDirectory() as scratch:
        model_set = ModelSet(
            libraries, arguments.cache or Path(scratch), arguments.ready_tokens, arguments.unk_as_word
        )
        model_set.add(arguments.model, arguments.mixer)
        if arguments.against is not None:
            model_set.add(arguments.against)
        plans = _plans(arguments, config)
        model_set.cache.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=model_set.cache).cleanup()  # fails now, and not after minutes of learning
        report = evaluate(plans, model_set, config)
    print(json.dumps(report) if arguments.json else as_text(report))


def _check(arguments: argparse.Namespace) -> None:
    if missing := [path for path in arguments.library or () if not path.is_file()]:
        raise ForetypeError(f"{missing[0]}: no such file")
    if len({path.resolve() for path in arguments.projects}) < len(arguments.projects):
        raise ForetypeError("a project is named twice")
    if arguments.ready_tokens and arguments.no_imports:
        raise ForetypeError("--no-imports needs Java source, not ready-made tokens")
    if arguments.against is not None:
        import_module("scipy")


def _plans(arguments: argparse.Namespace, config: EvaluationConfig) -> list[EvaluationPlan]:
    read = read_ready_tokens if arguments.ready_tokens else read_java
    trained = DuplicateIndex.of_corpus(arguments.corpus) if arguments.corpus else DuplicateIndex()
    for project, files in read(arguments.trained_on):
        for file in files:
            trained.add(f"{project}/{file.key}", file.tokens)
    plans = [make_plan(project, files, config, trained) for project, files in read(arguments.projects)]
    if len({plan.project for plan in plans}) < len(plans):
        raise ForetypeError("two sources hold a module of the same name: evaluate them one at a time")
    for plan in plans:
        warnings = [f"{key}: it duplicates {original}" for key, original in plan.duplicates.items()]
        if len(warnings) > _DUPLICATES_NAMED + 1:
            warnings[_DUPLICATES_NAMED:] = [f"{len(warnings) - _DUPLICATES_NAMED} more, which --json lists"]
        for warning in warnings:
            print(f"foretype-train: warning: {plan.project}: left out {warning}", file=sys.stderr)
    return plans
