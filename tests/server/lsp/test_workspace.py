from itertools import pairwise

import pytest

from support.client import FULL_CAPABILITIES, eventually
from support.samples import java_class

USE = "class Till { InvoiceL¦ }"


@pytest.fixture
def shop(tmp_path):
    root = tmp_path / "my shöp"
    root.mkdir()
    (root / "InvoiceLedger.java").write_text("class InvoiceLedger { int total() { return 1; } }")
    return root


def folder(path):
    return {"uri": path.as_uri(), "name": path.name}


def test_status_is_answered_from_the_start(start_server, shop):
    client = start_server(rootUri=shop.as_uri(), options={"learn": False})
    first = client.status()
    assert first["indexing"] or first["files"] == 1
    client.wait_until_idle()
    ready = client.status()
    assert ready.items() >= {"indexing": False, "learning": False, "files": 1, "tokensLearned": 0}.items()
    assert ready["paused"] and ready["warning"] is None
    eventually(lambda: ready in client.received("foretype/statusChanged"))
    assert all(old != new for old, new in pairwise(client.received("foretype/statusChanged")))


def test_a_plain_client_is_asked_for_nothing_it_lacks(server):
    assert server.status()["files"] == 0
    assert server.received("client/registerCapability") == []
    assert server.received("window/workDoneProgress/create") == []


def test_folders_come_and_go(start_server, shop, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "InvoiceLock.java").write_text("class InvoiceLock {}")
    client = start_server([other], {"learn": False})
    client.notify("workspace/didChangeWorkspaceFolders", event={"added": [folder(shop)], "removed": []})
    client.wait_until_indexed()
    assert "InvoiceLedger" in client.complete(USE, (shop / "Till.java").as_uri())
    assert client.complete(USE, (other / "Till.java").as_uri()) == ["InvoiceLock"]
    client.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": [folder(shop)]})
    assert eventually(lambda: client.status()["files"] == 1)


def test_watched_and_saved_files_are_read(start_server, shop):
    client = start_server([shop], {"learn": False}, FULL_CAPABILITIES)
    client.wait_until_indexed()
    [watching] = client.received("client/registerCapability")[0]["registrations"]
    assert {"globPattern": "**/*.java"} in watching["registerOptions"]["watchers"]
    pulled, written = shop / "InvoiceLine.java", shop / "InvoiceLock.java"
    pulled.write_text("class InvoiceLine {}")
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": pulled.as_uri(), "type": 1}])
    client.open(written.as_uri(), "class InvoiceLock {}")
    written.write_text("class InvoiceLock {}")
    client.save(written.as_uri())
    uri = (shop / "Till.java").as_uri()
    assert eventually(lambda: {"InvoiceLine", "InvoiceLock"} <= set(client.complete(USE, uri)))


def test_learning_shows_progress_and_can_be_forgotten(start_server, shop):
    for number in range(30):  # a job that ends between two reports gets no bar
        (shop / f"Shelf{number}.java").write_text(java_class(f"Shelf{number}", methods=30))
    client = start_server([shop], capabilities=FULL_CAPABILITIES)
    eventually(lambda: client.status()["tokensLearned"])
    client.wait_until_idle()

    def steps(token):
        return [it["value"] for it in client.received("$/progress") if it["token"] == token]

    tokens = [it["token"] for it in client.received("window/workDoneProgress/create")]
    eventually(lambda: all([step["kind"] for step in steps(it)][-1:] == ["end"] for it in tokens))
    assert "Foretype: learning" in [steps(it)[0]["title"] for it in tokens]
    client.configure(learn=False)
    assert client.request("foretype/forget") is None
    assert eventually(lambda: client.status()["tokensLearned"] == 0)
