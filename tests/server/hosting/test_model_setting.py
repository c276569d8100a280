import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from foretype_server.engine.settings import Settings, environment_problems, with_absolute_paths
from foretype_server.hosting import machine
from foretype_server.hosting.source import Automatic, HubModel, ModelFolder, ServerAddress
from support.client import FORETYPE

WORKING_FOLDER = Path("/projects/shop")


def model_of(value):
    settings, problems = Settings(model=Automatic()).updated(
        with_absolute_paths({"model": value}, WORKING_FOLDER)
    )
    return settings.model, problems


@pytest.mark.parametrize(
    ("value", "source"),
    [
        ("auto", Automatic()),
        ("off", None),
        ("Qwen/Qwen2.5-Coder-0.5B", HubModel("Qwen/Qwen2.5-Coder-0.5B")),
        ("./own/model", ModelFolder(WORKING_FOLDER / "own/model")),
        ("~/own", ModelFolder(Path.home() / "own")),
        ("/own", ModelFolder(Path("/own"))),
        ("http://localhost:11434#coder:1b", ServerAddress("http://localhost:11434#coder:1b")),
    ],
)
def test_each_form_is_read(value, source):
    assert model_of(value) == (source, [])


@pytest.mark.parametrize(
    "value", [False, 7, "Off", "localhost:8080", "http://", "http://a:b", "a/b/c", "/a\0"]
)
def test_a_bad_value_turns_the_model_off(value):
    source, [problem] = model_of(value)
    assert source is None and '"model" must be' in problem


def test_the_environment_gives_the_default(monkeypatch):
    monkeypatch.delenv("FORETYPE_MODEL")
    assert Settings().model == Automatic()
    monkeypatch.setenv("FORETYPE_MODEL", "own/model")
    assert Settings().model == model_of(None)[0] == model_of("")[0] == HubModel("own/model")
    monkeypatch.setenv("FORETYPE_MODEL", "none")
    assert Settings().model is None and "FORETYPE_MODEL must be" in environment_problems()[0]


@pytest.mark.parametrize(
    ("host", "is_loopback"),
    [
        *((it, True) for it in ("localhost", "LocalHost:80", "127.0.0.2:8080", "[::1]:8080")),
        *(
            (it, False)
            for it in ("192.0.2.1", "localhost.example", "127.0.0.1.example", "localhost@a.example")
        ),
    ],
)
def test_only_loopback_counts_as_this_machine(host, is_loopback):
    assert ServerAddress(f"http://{host}").is_loopback == is_loopback


def test_the_command_says_that_code_leaves_and_hides_the_password(tmp_path, monkeypatch):
    monkeypatch.setenv("FORETYPE_MODEL", "https://me:hunter2@models.invalid")
    printed = subprocess.check_output([*FORETYPE, "status", tmp_path], text=True)
    assert "https://models.invalid. Code leaves this machine" in printed and "hunter2" not in printed


@pytest.mark.parametrize(
    ("cores", "extension", "gigabytes", "best"),
    [
        (2, "X86_V4", 24, machine.LARGER),
        (4, "AVX2", 8, machine.LARGER),
        (8, "ASIMD", 8, machine.LARGER),
        (2, "X86_V3", 16, machine.SMALLER),
        (8, "X86_V2", 16, machine.SMALLER),
        (8, "X86_V4", 4, machine.SMALLER),
    ],
)
def test_auto_goes_by_the_hardware(monkeypatch, cores, extension, gigabytes, best):
    monkeypatch.setattr(machine, "_cores", lambda: min(cores, 4))
    monkeypatch.setattr(np, "show_config", lambda _: {"SIMD Extensions": {"found": [extension]}})
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 10**9))
    assert machine.suitable_models()[0] == best
