import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from support.client import Client

# Before any fixture, so that no test fetches a model unless it asks for one.
os.environ.update(FORETYPE_MODEL="off", HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")

SLOWEST_FIRST = ("editors", "training", "install", "measuring", "faults", "server")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The quick files come last, so that the workers end together."""

    def rank(item: pytest.Item) -> int:
        folder = item.path.relative_to(Path(__file__).parent).parts[0]
        return SLOWEST_FIRST.index(folder) if folder in SLOWEST_FIRST else len(SLOWEST_FIRST)

    items.sort(key=rank)


@pytest.fixture(scope="session", autouse=True)
def session_state_folder(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Fixtures that outlive a test must not reach the user's own state either."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORETYPE_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        run = tmp_path_factory.getbasetemp()
        shared = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
        patch.setenv("FORETYPE_CACHE_DIR", os.environ.get("FORETYPE_CACHE_DIR") or str(shared / "cache"))
        yield


@pytest.fixture(scope="session")
def small_model(session_state_folder: None) -> str:
    """A value for the setting `model`: the real SmolLM2-135M, converted once for all workers."""
    from foretype_server.hosting.child.preparing import prepare
    from foretype_server.hosting.machine import SMALLER

    prepare(SMALLER, may_fetch=True, report=lambda _: None)
    return SMALLER.name


@pytest.fixture(scope="session")
def converted_model(small_model: str) -> Path:
    """The folder of `small_model`, for an `OnnxDecoder`."""
    from foretype_server.hosting.source import HubModel
    from foretype_server.hosting.store import converted_folder

    return converted_folder(HubModel(small_model))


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
