import re
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from foretype_training.data.line_corpus import LineCorpus, read_files
from foretype_training.evaluation.statistics import Comparison
from foretype_training.reproduce.dam import DamResult
from foretype_training.reproduce.findings import better, capacity, dam_findings, significant
from foretype_training.reproduce.published import DAM
from foretype_training.reproduce.scale import SIZES
from foretype_training.reproduce.splits import by_file, by_project
from foretype_training.reproduce.suggesting import suggest
from foretype_training.train.baselines.config import ElmanConfig
from foretype_training.train.baselines.fitting import train as train_model
from support.token_texts import java_projects


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    made = java_projects(tmp_path_factory.mktemp("projects"))
    for other in made[1:]:
        shutil.copy(made[0] / "Shop0.java", other)
    return made


@pytest.fixture(scope="module")
def rerun(projects, tmp_path_factory, train):
    """A run that was killed after its first network, and then started again."""
    out = tmp_path_factory.mktemp("report")
    command = [sys.executable, "-m", "foretype_training", "reproduce", *projects, "--out", out]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        next(line for line in first.stdout if re.match("elman.*done", line))
        first.kill()
    second = train("reproduce", *reversed(projects), "--out", out, "--size", "quick")
    assert second.returncode == 0, second.stderr
    return out, second.stdout


def test_a_killed_run_keeps_what_it_finished(rerun):
    _, said = rerun
    assert "backoff" not in said
    assert "1x24-bptt10-seed1:" not in said
    assert "lstm-20-length100: done" in said


def test_the_report_judges_findings_and_shows_their_figures(rerun):
    out, _ = rerun
    text = (out / "report.md").read_text()
    assert len(re.findall(r"\| (\*\*holds\*\*|\*\*does not hold\*\*|undecided) \|", text)) == 16
    assert "| The best width is 200 to 400 | undecided |" in text
    assert all(figure in text for figure in ("19.89", "7.85", "72.2 / 88.4 / 92.0", "10.7%", "empty: 2."))
    images = re.findall(r"\]\((.*\.png)\)", text)
    assert [(out / image).read_bytes()[:4] for image in images] == [b"\x89PNG"] * 4


def test_other_projects_or_another_size_are_refused(rerun, projects, train, tmp_path):
    out, _ = rerun
    assert "another size" in train("reproduce", *projects, "--out", out, "--seeds", 3).stderr
    assert (
        "another set of projects"
        in train("reproduce", *java_projects(tmp_path, files=7), "--out", out).stderr
    )
    assert "three projects" in train("reproduce", *projects[:2], "--out", tmp_path / "new").stderr
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("divide", [by_project, by_file])
def test_no_file_is_in_two_parts(projects, divide):
    split = divide(*read_files(projects, "java"), SIZES["full"])
    uses = Counter(file.tobytes() for files in split.parts.values() for file in files)
    assert list(uses.values()) == [1] * 24


def test_a_dynamic_network_is_at_chance_on_random_tokens():
    train, dev, test = np.random.default_rng(0).integers(2, 22, (3, 2000))
    corpus = LineCorpus("tokens", ["<unk>", "</s>", *map(str, range(20))], [train], [dev])
    config = ElmanConfig(hidden=8, classes=4, epochs=1, direct=50_000, dynamic_rate=0.2)
    model = train_model(corpus, corpus.vocabulary(1, None), config, None, print)
    ranks = suggest(model, test, np.ones(len(test), bool), learns=True)["ranks"]
    assert (ranks == 1).mean() == pytest.approx(1 / 20, abs=0.02)


def test_verdicts_follow_the_numbers():
    def verdicts(order):
        rows = [DamResult(*setting, 0, *pair[::order]) for setting, pair in sorted(DAM.items())]
        halves = [row for row in rows if row.width == 50], [row for row in rows if row.length == 100]
        return [finding.holds for finding in dam_findings(*halves)]

    assert verdicts(1) == [True] * 4
    assert verdicts(-1) == [False, True, False, False]
    files, low, mixed = np.arange(8), np.full(8, 0.2), np.tile([0.1, 0.45], 4)
    assert [better("", first, low, files).holds for first in (2 * low, low / 2, mixed)] == [
        True,
        False,
        None,
    ]


def test_a_run_that_cannot_tell_refutes_nothing():
    assert capacity({150: 9.0, 200: 9.1}).holds is None
    assert [capacity({150: 9.0, 200: figure, 450: 9.2}).holds for figure in (8.9, 9.1)] == [True, False]
    won, even, lost = (Comparison(9, first, 0.5, p, 0, "") for first, p in ((0.6, 0), (0.6, 0.5), (0.4, 0)))
    assert [significant("", [won, other]).holds for other in (won, even, lost)] == [True, None, False]


def test_whites_text_is_read_one_project_at_a_time():
    projects = {str(n): [np.array([2 + 9 * n + file, 1]) for file in range(9)] for n in range(9)}
    split = by_project(["<unk>", "</s>", *map(str, range(81))], projects, SIZES["full"])
    firsts = [int(file[0]) for file in split.test]
    assert len(split.projects[2]) > 1 and firsts == sorted(firsts)
