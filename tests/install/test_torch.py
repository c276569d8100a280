"""An installation without torch, which is only an extra for training."""

import subprocess

import pytest

from benchmarks.files import write_files
from support.client import Client
from support.samples import LONG_CLASS


@pytest.fixture(scope="module")
def programs(new_environment):
    return new_environment() / "bin"


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "project", {"Yard.java": LONG_CLASS, "ZqDock.java": "class ZqDock {}"})


def test_the_server_learns_without_it(programs, project):
    assert subprocess.run([programs / "python", "-c", "import torch"], capture_output=True).returncode
    with Client(command=[programs / "foretype"]) as editor:
        editor.initialize([project]).wait_until_idle()
        assert editor.status()["tokensLearned"] and not editor.messages()


def test_training_says_how_to_get_it_and_only_for_a_command_that_needs_it(programs, project, tmp_path):
    def train(*arguments):
        return subprocess.run([programs / "foretype-train", *arguments], capture_output=True, text=True)

    done = train("corpus", project, "--out", tmp_path / "corpus")
    assert done.returncode == 0, done.stderr
    done = train("fit", tmp_path / "corpus", "--out", tmp_path / "run")
    assert done.stderr.startswith("foretype-train: this needs torch: run `pip install '.[torch]'`")
