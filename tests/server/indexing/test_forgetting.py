"""What is ignored, deleted or forgotten leaves the stored state."""

import sqlite3
import subprocess
import zlib
from contextlib import closing

import pytest

from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_server.engine.analysis.neighbours import similar_methods
from foretype_server.indexing.child import ChildError
from support.client import FORETYPE, eventually
from support.samples import java_class

CLASS = "class %s { int %s; int f() { return %s + 1; } }"


def foretype(*arguments):
    done = subprocess.run([*FORETYPE, *map(str, arguments)], capture_output=True, text=True, check=True)
    return done.stdout


def write_twice(folder, prefix, name):
    return [folder.write(f"{prefix}{it}.java", CLASS % (it, name, name)) for it in "AB"]


def stored_text(state_folder):
    parts = [path.read_bytes() for path in state_folder.rglob("*") if path.is_file()]
    for path in state_folder.rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as connection:
            parts += [zlib.decompress(row[0]) for row in connection.execute("SELECT study FROM studies")]
    return b"".join(parts).decode("latin-1")


def report(client, path):
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2}])
    client.wait_until_idle()


def test_ignored_and_deleted_files_take_their_names_out_of_the_stored_network(folder, serve, state_folder):
    names = ("zqIgnored", "zqDeleted", "zqLast")
    _, deleted, last = (write_twice(folder, f"{name}/", name) for name in names)
    client = serve(folder)
    client.wait_until_idle()
    assert set(names) <= set(folder.learned().copy.names)
    report(client, folder.write(".gitignore", "zqIgnored/"))
    assert [name for name in names if name in stored_text(state_folder)] == ["zqDeleted", "zqLast"]
    for path in deleted:
        path.unlink()
    report(client, deleted[0])
    assert [name for name in names if name in stored_text(state_folder)] == ["zqLast"]

    client.close()
    for path in last:
        path.unlink()
    serve(folder).wait_until_idle()
    assert "zqLast" not in stored_text(state_folder) and folder.learned().tokens_learned


def test_names_leave_the_stored_network_after_learning_has_stopped(
    folder, open_editor, state_folder, monkeypatch
):
    def failing(*_):
        raise ChildError("it was killed")

    deleted = write_twice(folder, "", "zqDeleted")
    editor = open_editor(folder, learn=True).idle()
    monkeypatch.setattr("foretype_server.learning.job.JobRunner.run", failing)
    editor.files_changed([folder.write("Yard.java", java_class("Yard"))])
    eventually(lambda: editor.status().problem)
    assert "zqDeleted" in folder.learned().copy.names
    for path in deleted:
        path.unlink()
    editor.files_changed(deleted)
    eventually(lambda: "zqDeleted" not in folder.learned().copy.names)


def test_literals_are_neither_stored_nor_offered_in_another_file(folder, start_server, state_folder):
    def offered(above):
        text = f'class Open {{ void f() {{ {above} show("zq h¦\n}} }}'
        return str(client.ghosts(text, (folder / "Open.java").as_uri()))

    use = 'show("zq harbour");'
    for name in "ABCDEFGHI":
        folder.write(f"{name}.java", f"class {name} {{ void f() {{ {use} }} }}")
    client = start_server([folder.root], {"ghostThreshold": 0})
    client.wait_until_idle()
    assert "arbour" in offered(use * 4) and "arbour" not in offered("")
    stored = stored_text(state_folder)
    assert "show" in stored and "harbour" not in stored


def test_the_cache_of_similar_goes_with_a_file_that_it_covers(folder, open_editor, monkeypatch):
    def similar(file):
        similar_methods(AttentiveCheckpoint.load(folder.weights), file, (1, 30), folder.root, 1)
        assert cache.exists()

    monkeypatch.setattr("foretype_server.engine.analysis.method_vectors._LEAST_CACHED_TOKENS", 0)
    kept, edited, gone, ignored = (folder.write(f"{it}.java", CLASS % (it, "n", "n")) for it in "ABCD")
    cache = folder.state.methods_file
    folder.write(".gitignore", ignored.name)
    similar(ignored)
    editor = open_editor(folder, learn=True)
    editor.files_changed([folder.write(edited.name, "class B {}")])
    assert editor.idle() and cache.exists()
    edited.unlink()
    editor.files_changed([edited])
    assert editor.idle() and not cache.exists()

    editor.close()
    similar(kept)
    gone.unlink()
    assert open_editor(folder, learn=True) and not cache.exists()


@pytest.fixture
def parent(folder, serve):
    """A folder of two repositories, which a server has learned and still has open."""
    for name in ("north", "south"):
        folder.write(f"{name}/.git/HEAD", "")
        write_twice(folder, f"{name}/", f"zq{name.title()}")
    client = serve(folder)
    client.wait_until_idle()
    return client


def test_a_repository_stands_alone_under_a_parent_and_is_forgotten_there_too(folder, parent, state_folder):
    file = folder.write("north/C.java", "class C extends Unknown { int n = zq }")
    offered = foretype("complete", file, "--at", "1:37")
    assert "zqNorth" in offered and "zqSouth" not in offered
    similar = foretype("similar", folder / "north/A.java", "--at", "1:30", "--json")
    assert "B.java" in similar and "south" not in similar
    assert f"The state of {folder.root} holds 2 files" in foretype("status", folder / "north")

    assert f"from the state of {folder.root}" in foretype("forget", folder / "north")
    report(parent, file)
    eventually(lambda: parent.status()["tokensLearned"] == 0)
    parent.close()
    assert "zqNorth" not in stored_text(state_folder) and "zqSouth" in stored_text(state_folder)
    assert "Nothing is stored" in foretype("status", folder / "north")


def test_forgetting_a_repository_takes_its_inner_folders_but_no_inner_repository(folder, start_server):
    for key in (".git/HEAD", "vendor/.git/HEAD", "vendor/generated/A.java", "module/generated/A.java"):
        folder.write(key, "class A {}")
    start_server([folder / "module", folder / "vendor"]).wait_until_idle()
    assert str(folder / "module") in foretype("forget", folder.root)
    left = foretype("status", "--all")
    assert str(folder / "vendor") in left and str(folder / "module") not in left


def test_the_state_of_a_renamed_folder_is_listed_and_erased(folder, serve, state_folder):
    folder.write("generated/A.java", "class ZqMoved {}")
    client = serve(folder)
    client.wait_until_idle()
    client.close()
    assert "ZqMoved" in stored_text(state_folder)
    folder.root.rename(folder.root.with_name("renamed"))
    assert f"{folder.root} (no longer there)" in foretype("status", "--all")
    assert f"Erased what was learned of {folder.root}" in foretype("forget", "--all")
    assert (
        "ZqMoved" not in stored_text(state_folder) and foretype("status", "--all") == "Nothing is stored.\n"
    )
