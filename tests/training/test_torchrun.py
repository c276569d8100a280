import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_training.data.corpus import Corpus, build_corpus
from foretype_training.train.config import AttentiveFitConfig, FitConfig
from foretype_training.train.fit import TrainingRun
from support.runs import ROUNDING, distance, interrupt_at
from support.samples import TINY_ATTENTIVE, write_project

# Lanes that do not split evenly, both dropouts, Muon, and a clip that bites in some steps only.
CONFIG = """
steps = 20
lanes = 3
length = 16
validate_every = 10
save_every = 5
learning_rate = 0.02
dropout = 0.2
name_dropout = 0.3
clip = 1.5
model = { embedding = 16, hidden = 24, summary = 16, key = 8, window = 16 }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has so many names that rivals are sampled, and a file with none, which leaves a process without any."""
    folder = tmp_path_factory.mktemp("torchrun")
    alpha, beta = write_project(folder / "alpha", 4), write_project(folder / "beta", 2)
    for file in range(20):
        (alpha / f"Many{file}.java").write_text(" ".join(f"int field{file}x{n};" for n in range(40)))
    for file in range(8):
        (alpha / f"Bare{file}.java").write_text("{ return; } " * (20 + file))
    build_corpus([alpha, beta], folder / "corpus", ["beta"], 6000)
    (folder / "config.toml").write_text(CONFIG)
    return folder


def alone(folder, run):
    return TrainingRun(Corpus.open(folder / "corpus"), FitConfig.load(folder / "config.toml"), folder / run)


def in_two(folder, run, config="config.toml"):
    """The documented command. Returns its output and the addresses on which its processes listened."""
    command = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node",
        "2",
        "--local-addr",
        "127.0.0.1",
    ]
    command += [
        "--rdzv-backend",
        "c10d",
        "--rdzv-conf",
        "store_type=file",
        "--rdzv-endpoint",
        f"{run}.meeting",
    ]
    command += ["-m", "foretype_training", "fit", "corpus", "--config", config, "--out", run]
    environment, addresses = {**os.environ, "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1"}, set()
    log = folder / f"{run}.log"
    with (
        log.open("w") as out,
        psutil.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out) as launcher,
    ):
        deadline = time.monotonic() + 600
        while launcher.poll() is None:
            if time.monotonic() > deadline:
                launcher.terminate()
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                for process in [launcher, *launcher.children()]:
                    addresses |= {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
                launcher.communicate(timeout=0.25)
    assert launcher.returncode == 0, log.read_text()
    return log.read_text(), addresses


@pytest.fixture(scope="module")
def assert_as_one(folder):
    run = alone(folder, "one")
    assert len(run.task.vocabulary.names) > 800
    first = run.task.checkpoint()
    one = PointerCheckpoint.load(run.fit())

    def check(name):
        other = PointerCheckpoint.load(folder / name / "network.safetensors")
        assert other.origin["step"] == one.origin["step"] == 20
        assert distance(other, one) < ROUNDING * distance(first, one)
        assert other.origin["validation"] == pytest.approx(one.origin["validation"], rel=ROUNDING)

    return check


def test_two_processes_give_the_weights_of_one(folder, assert_as_one):
    output, addresses = in_two(folder, "two")
    assert_as_one("two")
    assert addresses == {"127.0.0.1"}
    assert output.count("held-out loss") == 2 and len(list((folder / "two" / "curves").iterdir())) == 1
    carries = (alone(folder, run).task.state for run in ("one", "two"))  # as each was saved
    for one, two in zip(*carries, strict=True):
        assert (one - two).float().norm() <= ROUNDING * one.float().norm()


def test_two_processes_resume_what_one_began(folder, assert_as_one):
    with pytest.raises(KeyboardInterrupt):
        alone(folder, "resumed").fit(interrupt_at(20))
    output, _ = in_two(folder, "resumed")
    assert "step " in output and "step 10:" not in output
    assert_as_one("resumed")


def test_two_processes_give_the_attentive_weights_of_one(folder):
    (folder / "attentive.toml").write_text("steps = 10\nlanes = 3\n" + TINY_ATTENTIVE)
    config = AttentiveFitConfig.load(folder / "attentive.toml")
    run = TrainingRun(Corpus.open(folder / "corpus"), config, folder / "attentive-one")
    first, one = run.task.checkpoint(), AttentiveCheckpoint.load(run.fit())
    in_two(folder, "attentive-two", "attentive.toml")
    two = AttentiveCheckpoint.load(folder / "attentive-two" / "network.safetensors")
    assert distance(two, one) < ROUNDING * distance(first, one)
    assert two.origin["validation"] == pytest.approx(one.origin["validation"], rel=ROUNDING)
