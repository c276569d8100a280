import argparse
import json
from random import Random

import numpy as np
import pytest

from foretype_models.analysis.listing import Listing
from foretype_models.analysis.methods import anonymised
from foretype_models.analysis.surprise import FEATURE_WEIGHTS
from foretype_models.languages.java.lexer import lex
from foretype_training.cli import analysis
from foretype_training.evaluation.analysis.copies import CopyMutator, reread
from foretype_training.evaluation.analysis.mistakes import MistakeSeeder
from foretype_training.evaluation.analysis.surprise_weights import RepairExample, fit_feature_weights
from support.samples import java_class, random_attentive_checkpoint, write_project

TEXT = java_class("Depot", methods=25)


@pytest.fixture
def run(tmp_path, capsys):
    """Runs a command on a small project, and returns its output."""
    random_attentive_checkpoint().save(tmp_path / "tiny")
    parser = argparse.ArgumentParser()
    analysis.register(parser.add_subparsers())
    project = write_project(tmp_path / "depot", files=12)

    def output(*command):
        arguments = parser.parse_args([*command, str(project), "--checkpoint", str(tmp_path / "tiny")])
        arguments.run(arguments)
        return capsys.readouterr().out

    return output


def test_a_spoilt_file_differs_in_one_token_of_each_hunk():
    text, mistakes = MistakeSeeder([lex(TEXT)], Random(0)).seed(TEXT)
    seeded = Listing(text)
    differences = [(at, *pair) for at, pair in enumerate(zip(lex(TEXT), seeded.tokens, strict=True))]
    assert [it for it in differences if it[1] != it[2]] == [(it.at, it.right, it.wrong) for it in mistakes]
    assert len(mistakes) == 5 and all(seeded.lines[it.at] == it.line in it.hunk for it in mistakes)


def test_a_renamed_copy_keeps_no_variable_and_an_edited_one_differs_beyond_them():
    methods = Listing(TEXT).members[1:]
    mutator = CopyMutator(methods, Random(0))
    for method in methods:
        renamed = mutator.renamed(method)
        assert not {variable.name for variable in method.variables} & set(renamed)
        assert anonymised(reread(renamed)) == anonymised(method)
    assert sum(anonymised(reread(mutator.edited(it))) != anonymised(it) for it in methods) > 20


@pytest.mark.parametrize(("command", "ranking"), [("copies", "similar"), ("mistakes", "surprise")])
def test_a_measurement_repeats_and_beats_chance(command, ranking, run):
    outputs = [run(command, "--json") for _ in range(2)]
    last = json.loads(outputs[0])[-1]
    assert outputs[0] == outputs[1] and last["ranking"] == f"foretype {ranking}"
    assert last["top1_interval"][0] <= last["top1"] <= last["top1_interval"][1] and last["mrr"] > 0.3


def test_fitting_recovers_the_worth_that_chose_the_repairs():
    random, worth = np.random.default_rng(0), np.linspace(-1, 1, len(FEATURE_WEIGHTS))
    hunks = random.normal(size=(800, 8, len(FEATURE_WEIGHTS)))
    fitted = fit_feature_weights(
        [RepairExample(it, (it @ worth + random.gumbel(size=8)).argmax()) for it in hunks]
    )
    assert list(fitted.values()) == pytest.approx(worth, abs=0.2)


def test_fitting_on_a_project_learns_to_trust_its_counts(run):
    worth = json.loads(run("mistakes", "--fit"))["worth"]
    assert list(worth) == list(FEATURE_WEIGHTS) and worth["other files"] + worth["this file"] > 0
