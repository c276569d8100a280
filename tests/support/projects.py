"""Fixtures for a project on disk that is served with a tiny network."""

import os
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from foretype_models.languages.java.language import JAVA
from foretype_models.network.dynamic.passages import unlearned
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_server.indexing.state_folder import StateFolder
from support.samples import random_attentive_checkpoint


class Folder:
    """A project on disk, and what is stored of it."""

    def __init__(self, root, weights):
        root.mkdir()
        self.root, self.weights, self.state = root, weights, StateFolder.of(root)

    def __truediv__(self, key):
        return self.root / key

    def write(self, key, text):
        path = self.root / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def learned(self):
        return LearnedState.load(self.state.network_file, Predictor(self.weights).weights)

    def has_learned(self, text):
        return not any(unlearned({"": FileRecord.of(text, JAVA)}, self.learned().passages))

    def stored_bytes(self):
        return {path.name: path.read_bytes() for path in self.state.path.iterdir()}


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "tiny.safetensors"
    random_attentive_checkpoint().save(path)
    return path


@pytest.fixture
def new_folder(tmp_path, weights):
    return lambda name: Folder(Path(os.path.realpath(tmp_path)) / name, weights)


@pytest.fixture
def folder(new_folder):
    return new_folder("depot")


@pytest.fixture
def serve(start_server, weights):
    def start(folder, capabilities=None, **options):
        return start_server([folder.root], {"checkpoint": str(weights), **options}, capabilities)

    return start


@pytest.fixture
def child_of():
    """The living child with a role, of a client's server or else of this process."""

    def find(role, client=None):
        for child in psutil.Process(client and client.process.pid).children():
            with suppress(psutil.Error):
                if child.cmdline()[-1:] == [role]:
                    return child
        return None

    return find
