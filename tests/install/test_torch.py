"""An installation without torch. pip is pointed at indexes of the tests' own."""

import importlib.util
import os
import socket
import subprocess
import tomllib
import zipfile
from pathlib import Path

import psutil
import pytest

from benchmarks.files import write_files
from foretype_models.adaptation.torch_install import INDEX_VARIABLE, OLDEST, TESTED
from support.client import PATIENCE, Client, eventually
from support.samples import java_class

CHECKOUT = Path(__file__).parents[2]
# Hands over to the real torch, so that the wheel is small and learning is real.
STAND_IN = f"""import sys
sys.path[-1] = {str(Path(importlib.util.find_spec("torch").origin).parents[1])!r}
del sys.modules["torch"]
import torch
"""


@pytest.fixture(scope="module")
def programs(new_environment):
    return new_environment() / "bin"


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    folder = write_files(tmp_path / "index", {})
    monkeypatch.setenv(INDEX_VARIABLE, folder.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "nothing").as_uri())
    for name in ("PIP_FIND_LINKS", "PIP_EXTRA_INDEX_URL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def project(tmp_path):
    return write_files(
        tmp_path / "project", {"Yard.java": java_class("Yard"), "ZqDock.java": "class ZqDock {}"}
    )


def publish(index, version):
    name, about = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    write_files(index, {"torch/index.html": f'<!doctype html><a href="{name}">{name}</a>'})
    with zipfile.ZipFile(index / "torch" / name, "w") as wheel:
        wheel.writestr("torch/__init__.py", STAND_IN)
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")


def test_torch_follows_by_itself_even_where_the_tested_version_has_no_wheel(programs, index, project):
    publish(index, "2.99.0")
    with Client(command=[programs / "foretype"]) as editor:
        editor.initialize([project]).wait_until_indexed()
        editor.wait_until_idle()
        assert editor.messages() == []
        assert editor.status()["tokensLearned"] > 0


def test_where_it_cannot_one_message_says_so_and_the_rest_works(programs, index, project):
    publish(index, "2.2.2")
    with Client(command=[programs / "foretype"]) as editor:
        [message] = editor.initialize([project]).messages_once_shown()
        assert "PyTorch could not be installed" in message and "is not fine-tuned" in message
        write_files(project, {"ZqPier.java": "class ZqPier {}"})
        editor.save((project / "ZqPier.java").as_uri())
        typed = "class A { Object a = new Zq¦ }", (project / "A.java").as_uri()
        eventually(lambda: {"ZqDock", "ZqPier"} <= set(editor.complete(*typed)))
        editor.wait_until_idle()
        assert editor.messages() == [message]


def test_nothing_is_fetched_until_learning_is_on_and_no_download_outlives_the_server(
    programs, project, tmp_path, monkeypatch
):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with Client(command=[programs / "foretype"]) as editor:
            editor.initialize([project], {"learn": False}).wait_until_indexed()
            editor.wait_until_idle()
            assert not list(tmp_path.glob("cache/foretype/torch*"))
            editor.configure(learn=True)
            with silent.accept()[0]:
                assert "println" in editor.complete("class A { void f() { System.out.¦ } }")
                [pip] = (
                    it for it in psutil.Process(editor.process.pid).children() if "install" in it.cmdline()
                )
                editor.process.kill()
                eventually(lambda: not pip.is_running() or pip.status() == psutil.STATUS_ZOMBIE, 60)


def test_training_fetches_torch_only_for_a_command_that_needs_it(programs, project, tmp_path):
    def train(*arguments):
        return subprocess.run([programs / "foretype-train", *arguments], capture_output=True, text=True)

    done = train("corpus", project, "--out", tmp_path / "corpus")
    assert done.returncode == 0, done.stderr
    done = train("fit", tmp_path / "corpus", "--out", tmp_path / "run")
    assert done.stderr.splitlines()[-1].startswith("foretype-train: PyTorch could not be installed")


def test_the_fetched_versions_are_the_declared_ones():
    extras = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert extras["torch"] == [OLDEST]
    assert TESTED in (CHECKOUT / "constraints.txt").read_text().splitlines()
