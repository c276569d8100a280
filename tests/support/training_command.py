"""Runs `foretype-train` in a process that is forked from one with torch, whose import takes seconds."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_PATIENCE_SECONDS = 600
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["torch", "torch._dynamo"])  # an optimizer imports the second


def train(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = ["foretype-train", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = _FORKS.Process(target=_run, args=(command, dict(os.environ), outputs))
        process.start()
        process.join(_PATIENCE_SECONDS)
        process.kill()
        process.join()
        return subprocess.CompletedProcess(command, process.exitcode, *(it.read_text() for it in outputs))


def _run(command: list[str], environment: dict[str, str], outputs: list[Path]) -> None:
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = command
    runpy.run_module("foretype_training", run_name="__main__")
