import os
from contextlib import ExitStack

import pytest

from support.client import Client
from support.confined import CONFINED
from support.projects import child_of, folder, new_folder, serve, weights  # noqa: F401


@pytest.fixture
def serve_confined(weights):  # noqa: F811
    if os.name != "posix":
        pytest.skip("needs rlimits and modes")
    with ExitStack() as running:

        def start(project, **options):
            client = running.enter_context(Client(command=CONFINED))
            client.initialize([project.root], {"checkpoint": str(weights), **options}).wait_until_indexed()
            return client

        yield start
