import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def run_scorer():
    """Runs a scorer on a server that gives `answers`, or else on the nested cache."""

    def run(name, *arguments, answers=None):
        server = ["-m", "benchmarks.nested_cache"]
        if answers is not None:
            server = ["-m", "tests.measuring.scripted_server", json.dumps(answers)]
        command = [f"benchmarks.{name}", "--server", shlex.join([sys.executable, *server]), *arguments]
        return subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True, cwd=CHECKOUT)

    return run


@pytest.fixture
def score(run_scorer):
    def figures(*arguments, **named):
        done = run_scorer(*arguments, **named)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return figures
