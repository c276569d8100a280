import pytest

from foretype_models.completion.ghost.calibration import WEIGHTS


@pytest.fixture
def uncalibrated(monkeypatch):
    """Ghost text takes a ranker's probabilities as they are, so that no fitted weight decides a test."""
    for name in WEIGHTS:
        monkeypatch.setitem(WEIGHTS, name, float(name == "log odds"))
