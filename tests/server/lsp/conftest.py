import pytest

from support.client import Client


@pytest.fixture(scope="module")
def running(root, tmp_path_factory):
    """A server that has indexed the test module's own `root`, with learning off."""
    with Client(tmp_path_factory.mktemp("state")) as client:
        client.initialize(rootUri=root.as_uri(), initializationOptions={"learn": False})
        client.wait_until_indexed()
        yield client
