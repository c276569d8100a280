import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def only_installed_code(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="session")
def new_environment(tmp_path_factory):
    """Installs Foretype without torch, and with the oldest versions that it declares."""

    def install():
        folder = tmp_path_factory.mktemp("environment")
        for step in (
            ["venv", "--python", sys.executable, folder],
            ["pip", "install", "--python", folder, "--resolution=lowest-direct", CHECKOUT],
        ):
            subprocess.run([sys.executable, "-m", "uv", "--quiet", *step], check=True)
        return folder

    return install
