from contextlib import ExitStack

import pytest

from support.client import eventually
from support.projects import weights  # noqa: F401
from support.service import Service, SocketClient


@pytest.fixture(scope="session")
def running_service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service")) as service:
        yield service


@pytest.fixture
def service(running_service):
    """Shared by the tests. Each must leave it without editors, projects or complaints."""
    logged = running_service.log()
    yield running_service
    eventually(lambda: not any(map(running_service.status().get, ("editors", "projects"))))
    assert running_service.log() == logged


@pytest.fixture
def join(service):
    """Connects an editor, and waits until its folders are read. It learns only if told to."""
    with ExitStack() as editors:

        def connect(*folders, capabilities=None, **options):
            editor = editors.enter_context(SocketClient(service))
            editor.initialize(folders, {"learn": False, **options}, capabilities).wait_until_indexed()
            return editor

        yield connect


@pytest.fixture
def new_project(tmp_path):
    """A folder with one class, whose one method has the given name."""

    def write(name, method):
        root = tmp_path.resolve() / name
        root.mkdir(parents=True)
        (root / "Store.java").write_text(f"class Store {{ int {method}() {{ return 1; }} }}")
        return root

    return write
