import pytest

from support import training_command


@pytest.fixture(scope="session")
def train():
    return training_command.train
