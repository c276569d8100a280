import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def train():
    def run(*arguments):
        command = [sys.executable, "-m", "foretype_training", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=600)

    return run
