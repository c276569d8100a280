import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from support.client import Client


@pytest.fixture(scope="session", autouse=True)
def session_state_folder(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Fixtures that outlive a test must not reach the user's own state either."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORETYPE_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("FORETYPE_STATE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def subnormal_floats() -> Iterator[None]:
    """Training turns them off for the whole process, and Hypothesis needs them."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture
def start_server() -> Iterator[Callable[..., Client]]:
    """Takes the arguments of `Client.initialize`. The servers of one test share a state folder."""
    with ExitStack() as running:

        def start(*arguments: Any, **named: Any) -> Client:
            return running.enter_context(Client()).initialize(*arguments, **named)

        yield start


@pytest.fixture(scope="session")
def server(session_state_folder: None) -> Iterator[Client]:
    """Shared by all tests: no workspace, default settings, and a client that supports nothing optional."""
    with Client() as client:
        yield client.initialize()


@pytest.fixture(scope="session")
def complete(server: Client) -> Callable[[str], list[str]]:
    """The words offered at the `¦` of a snippet, best first."""
    return server.complete
