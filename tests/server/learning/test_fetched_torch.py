import os
import sys

import pytest

from foretype_server.learning.fetched_torch import remove_fetched_torch
from support.client import eventually

OURS = (
    "torch-0a1b2c3d/torch/__init__.py",
    "torch-ffffffff.removing/a",
    "tmp/new/a",
    "tmp/pip-x/a",
    "torch.lock",
)
OTHERS = ("torch-01234567/notes.txt", "torch-mine/torch/__init__.py", "tmp/notes.txt", "torch.removing/a")


def make(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_what_the_fetch_left_is_removed(tmp_path):
    make(tmp_path, OURS)
    remove_fetched_torch(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_nothing_else_is_removed_and_no_link_is_followed(tmp_path):
    make(tmp_path, OTHERS)
    (tmp_path / "torch-0a1b2c3d").symlink_to(tmp_path / "torch-mine")
    before = set(tmp_path.rglob("*"))
    remove_fetched_torch(tmp_path)
    remove_fetched_torch(tmp_path / "missing")
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux moves its cache by a variable")
def test_a_server_removes_it_once_learning_is_on(folder, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    make(cache := tmp_path / "foretype", OURS)
    client = serve(folder, learn=False)
    client.wait_until_idle()
    assert all((cache / name).exists() for name in OURS)
    client.configure(learn=True)
    eventually(lambda: not list(cache.iterdir()))
