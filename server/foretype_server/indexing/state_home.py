"""The folder that holds all of Foretype's state. Finding it needs no NumPy."""

import os
from pathlib import Path

import platformdirs

STATE_VARIABLE = "FORETYPE_STATE_DIR"


def state_home() -> Path:
    base = os.environ.get(STATE_VARIABLE) or platformdirs.user_state_dir("foretype", appauthor=False)
    return Path(base).expanduser().absolute()
