import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing

import psutil
import pytest

from foretype_models.languages.java.language import JAVA
from foretype_models.network.dynamic.state import FORMAT
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_server.engine import state_commands, stored_state
from foretype_server.indexing import record_table, state_folder
from foretype_server.indexing.record_table import RecordTable
from support.client import FORETYPE, eventually
from support.samples import LONG_CLASS, java_class, random_attentive_checkpoint

VAULT = '''class Vault { // hunter2comment
  /** hunter2doc */ @Named("hunter2annotation") static final String KEY = "hunter2string";
  String block = """
      hunter2block""";
}'''
SOURCES = {"Vault.java": VAULT, "Yard.java": java_class("Yard")}
TOKENS = sum(len(FileRecord.of(text, JAVA).numbers) for text in SOURCES.values())
_learned_state = {}


@pytest.fixture
def learned(folder, open_editor):
    """A project that has been learned and closed. Its network is learned once, and copied after that."""
    for key, text in SOURCES.items():
        folder.write(key, text)
    if _learned_state:
        with folder.state.locked():
            folder.state.establish(folder.root, "copied")
        folder.state.network_file.touch(0o600)
        folder.state.network_file.write_bytes(_learned_state["network"])
    open_editor(folder, learn=True).idle().close()
    _learned_state["network"] = folder.state.network_file.read_bytes()
    return folder


def run(*arguments, folder):
    return subprocess.run(
        [*FORETYPE, *arguments], cwd=folder.root, capture_output=True, text=True, check=True
    )


def offers_the_project(client, folder):
    return "Dispatcher" in client.complete("class A { Dispa¦ }", (folder / "A.java").as_uri())


def test_state_is_private_and_outside_the_workspace(learned, state_folder):
    assert {path.name for path in learned.root.iterdir()} == SOURCES.keys()
    assert learned.state.path.is_relative_to(state_folder)
    if os.name == "posix":
        for path in state_folder.rglob("*"):
            assert path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600), path


def test_strings_and_comments_are_never_stored_nor_offered(learned, serve):
    with closing(sqlite3.connect(learned.state.records_file)) as connection:
        records = [zlib.decompress(row[0]) for row in connection.execute("SELECT study FROM studies")]
    everything = b"".join([*records, *learned.stored_bytes().values()])
    assert b"KEY" in everything and b"hunter2" not in everything

    client = serve(learned)
    client.wait_until_idle()
    uri, text = (learned / "A.java").as_uri(), "class A { static final String KEY = ¦"
    offered = [client.items(text, uri), client.ghosts(text, uri), client.items(text.replace("¦", "hun"), uri)]
    assert offered[0] and "hunter2" not in json.dumps(offered)


def test_a_restart_rereads_only_what_changed(learned, open_editor, child_of):
    eventually(lambda: not child_of("indexer") and not child_of("learner"))
    editor = open_editor(learned, learn=True).idle()
    assert not child_of("indexer") and not child_of("learner")
    assert editor.status().tokens_learned == TOKENS and editor.snapshot(learned).dynamic
    editor.close()

    with closing(sqlite3.connect(learned.state.records_file)) as connection, connection:
        connection.execute(
            "UPDATE studies SET study = ?", [FileRecord.of("class NotReread {}", JAVA).to_bytes()]
        )
    (learned / "Yard.java").touch()
    learned.write("Vault.java", "class Reread {}")
    records = open_editor(learned).snapshot(learned).records
    assert "NotReread" in records["Yard.java"].words and "Reread" in records["Vault.java"].words


def test_a_kill_loses_no_snapshot_and_the_tally_adds_up(learned, serve):
    texts = [java_class(f"Dock{number}") for number in range(8)]
    for number, text in enumerate(texts):
        learned.write(f"Dock{number}.java", text)
    total = TOKENS + sum(len(FileRecord.of(text, JAVA).numbers) for text in texts)
    for moment in (
        lambda status: True,
        lambda status: status["files"] > len(SOURCES),
        lambda status: status["tokensLearned"] > TOKENS,
    ):
        client = serve(learned)
        while not moment(status := client.status()):
            time.sleep(0.02)
        client.process.kill()
        client.process.wait()
        assert learned.learned().tokens_learned >= max(status["tokensLearned"], TOKENS)

    (draft := learned.state.path / "network.safetensors.x.draft").write_bytes(b"half")
    client = serve(learned)
    client.wait_until_idle()
    assert (client.status()["tokensLearned"], client.status()["files"]) == (total, 10)
    assert all(map(learned.has_learned, texts)) and not draft.exists() and not client.messages()


def test_a_writer_killed_within_a_transaction_spoils_nothing(learned, open_editor):
    half_done = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('PRAGMA cache_size = 1');"
        "db.execute('UPDATE studies SET study = zeroblob(500000)'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", half_done, learned.state.records_file], check=False)
    assert "studies.sqlite-journal" in learned.stored_bytes()
    status = open_editor(learned, learn=True).idle().status()
    assert (status.files, status.problem) == (2, None)
    assert RecordTable(learned.state.records_file).load().keys() == SOURCES.keys()


def test_of_two_editors_one_learns_and_the_other_follows_and_takes_over(folder, serve, child_of):
    tokens = len(FileRecord.of(folder.write("Yard.java", LONG_CLASS).read_text(), JAVA).numbers)
    first = serve(folder)
    learner = eventually(lambda: child_of("learner", first))
    learner.suspend()
    try:
        second, onlooker = serve(folder), serve(folder, learn=False)
        second.wait_until_indexed()
        assert offers_the_project(second, folder)
        assert second.status()["learning"] and not child_of("learner", second)
        first.process.kill()
    finally:
        learner.resume()
    second.wait_until_idle()
    assert second.status()["tokensLearned"] == folder.learned().tokens_learned == tokens
    eventually(lambda: onlooker.status()["tokensLearned"] == tokens)


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on another process's files")
@pytest.mark.parametrize("then", ["wait", "exit"])
def test_a_full_disk_spoils_nothing_and_what_was_learned_meanwhile_is_stored_later(learned, serve, then):
    client = serve(learned)
    client.wait_until_idle()
    stored = learned.stored_bytes()
    psutil.Process(client.process.pid).rlimit(psutil.RLIMIT_FSIZE, (2000, psutil.RLIM_INFINITY))
    uri = learned.write("Dock.java", java_class("Dock")).as_uri()
    client.open(uri, java_class("Dock"))
    client.save(uri)
    client.wait_until_idle()
    assert client.status()["tokensLearned"] > TOKENS and offers_the_project(client, learned)
    eventually(lambda: any("cannot be stored" in message for message in client.messages()))
    assert learned.state.network_file.read_bytes() == stored["network.safetensors"]
    assert RecordTable(learned.state.records_file).load().keys() == SOURCES.keys()

    psutil.Process(client.process.pid).rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    tally = client.status()["tokensLearned"]
    if then == "exit":
        client.close()
    eventually(lambda: learned.learned().tokens_learned == tally)
    assert "Dock.java" in RecordTable(learned.state.records_file).load()


def test_an_unwritable_state_folder_is_reported(folder, serve, state_folder):
    (state_folder / "projects").write_text("in the way")  # unlike a mode, this stops root too
    folder.write("Yard.java", java_class("Yard"))
    client = serve(folder)
    client.wait_until_indexed()
    assert offers_the_project(client, folder)
    eventually(lambda: any("cannot be stored" in message for message in client.messages()))


def test_damaged_state_is_rebuilt(learned, open_editor):
    for name, data in learned.stored_bytes().items():
        (learned.state.path / name).write_bytes(data[: len(data) // 2][::-1])
    assert "unknown" in state_commands.describe(learned.root)
    assert open_editor(learned, learn=True).idle().status().problem is None
    assert learned.learned().tokens_learned == TOKENS and learned.state.manifest()
    assert RecordTable(learned.state.records_file).load().keys() == SOURCES.keys()


def test_a_damaged_record_is_read_again(learned, open_editor):
    with closing(sqlite3.connect(learned.state.records_file)) as connection, connection:
        connection.execute("UPDATE studies SET study = x'00' WHERE rowid = 1")
    assert open_editor(learned, learn=True).idle().status().files == 2
    assert RecordTable(learned.state.records_file).load().keys() == SOURCES.keys()


@pytest.mark.parametrize("part", ["manifest", "network"])
def test_a_newer_releases_state_is_left_untouched(learned, open_editor, part):
    if part == "manifest":
        learned.state.manifest_file.write_text(json.dumps({"formats": {"folder": 2}}))
    else:
        TensorFormat(FORMAT.kind, FORMAT.version + 1).write(learned.state.network_file, {}, {})
    stored = learned.stored_bytes()
    learned.write("Dock.java", java_class("Dock"))
    status = open_editor(learned, learn=True).status()
    assert "newer Foretype" in status.problem and status.files == 3
    assert learned.stored_bytes() == stored


def test_new_weights_keep_the_records_and_the_tally_and_relearn(learned, serve, tmp_path):
    learned.weights = tmp_path / "newer.safetensors"
    random_attentive_checkpoint(seed=1).save(learned.weights)
    records = learned.state.records_file.read_bytes()
    client = serve(learned, checkpoint=str(learned.weights))
    client.wait_until_idle()
    assert client.status()["tokensLearned"] == TOKENS and learned.has_learned(VAULT)
    assert learned.state.records_file.read_bytes() == records
    client.open(uri := learned.write("Dock.java", "class Dock {}").as_uri(), "class Dock {}")
    client.save(uri)
    eventually(lambda: client.status()["tokensLearned"] == TOKENS + 4)


def test_without_learning_stored_state_serves_and_nothing_is_written(learned, open_editor, state_folder):
    def times():
        return {path: path.stat().st_mtime_ns for path in state_folder.rglob("*")}

    before, editor = times(), open_editor(learned, learn=False)
    editor.save(learned / "Dock.java", java_class("Dock"))
    assert not editor.status().learning
    assert editor.idle().knows(learned, "Dock") and editor.snapshot(learned).dynamic
    assert editor.status().tokens_learned == TOKENS and times() == before

    editor.set_learn(True)
    assert editor.indexed().status().learning
    assert "Dock.java" in RecordTable(learned.state.records_file).load()


def test_status_shows_and_forget_erases_while_a_server_runs(learned, serve):
    client = serve(learned)
    client.wait_until_idle()
    shown = run("status", folder=learned).stdout
    assert f"tokens learned: {TOKENS}" in shown and str(learned.state.path) in shown

    assert "Erased" in run("forget", folder=learned).stdout
    client.open(uri := learned.write("Dock.java", java_class("Dock")).as_uri(), java_class("Dock"))
    client.save(uri)
    client.wait_until_idle()
    assert client.status()["tokensLearned"] == 0 and offers_the_project(client, learned)
    client.close()
    assert not learned.state.exists()
    assert "Nothing is stored" in state_commands.describe(learned.root)


def test_forgetting_in_the_midst_of_learning_drops_the_copy_for_good(learned, open_editor, child_of):
    eventually(lambda: not child_of("learner"))
    learned.write("Dock.java", java_class("Dock", methods=160))
    editor = open_editor(learned, learn=True)
    eventually(lambda: child_of("learner"))
    editor.forget()
    eventually(lambda: not editor.snapshot(learned).dynamic)
    assert not learned.state.exists() and editor.idle().status().tokens_learned == 0

    editor.set_learn(False)
    editor.set_learn(True)
    assert editor.idle().snapshot(learned).dynamic
    assert learned.has_learned(VAULT) and RecordTable(learned.state.records_file).count() == 3


@pytest.mark.parametrize("bound", ["MOST_PROJECTS", "MOST_BYTES"])
def test_the_project_used_longest_ago_is_evicted(new_folder, open_editor, monkeypatch, bound):
    def use(folder):
        folder.write("generated/A.java", "class A {}")
        open_editor(folder, learn=True).idle().close()

    oldest, older, newest = map(new_folder, "abc")
    for folder in (oldest, older, oldest):
        use(folder)
    monkeypatch.setattr(state_folder, bound, 2 if bound == "MOST_PROJECTS" else 2.5 * older.state.size())
    use(newest)
    assert [folder.state.exists() for folder in (oldest, older, newest)] == [True, False, True]


def test_a_project_over_its_bound_is_stored_in_part_and_served_whole(folder, open_editor, monkeypatch):
    monkeypatch.setattr(record_table, "MOST_STORED_BYTES", 1000)
    for number in range(10):
        folder.write(f"generated/A{number}.java", "class A {}")
    assert open_editor(folder, learn=True).status().files == 10
    assert 0 < RecordTable(folder.state.records_file).count() < 10


def test_stored_snapshot_follows_files_that_have_gone_or_changed(learned):
    def stored():
        return stored_state.stored_snapshot(learned / "sub/New.java", Predictor(learned.weights).weights)

    before = learned.stored_bytes()
    (learned / "Yard.java").touch()
    key, snapshot = stored()
    assert key == "sub/New.java" and snapshot.dynamic and snapshot.records.keys() == SOURCES.keys()
    (learned / "Yard.java").unlink()
    learned.write("Vault.java", "class Changed {}")
    assert [it.tokens()[1] for it in stored()[1].records.values()] == ["Changed"]
    assert learned.stored_bytes() == before


def test_the_root_is_where_state_is_or_else_the_outermost_build(folder, open_editor):
    file = folder.write("all/module/src/A.java", "// @generated\nclass A {}")
    for key in (".git/HEAD", "all/pom.xml", "all/module/pom.xml"):
        folder.write(key, "")
    assert stored_state.find_root(file) == folder / "all"
    editor = open_editor(folder, learn=True)
    assert stored_state.find_root(file) == folder.root
    editor.close()
    shutil.rmtree(folder.state.path)
    for key in ("all/pom.xml", "all/module/pom.xml"):
        (folder / key).unlink()
    assert stored_state.find_root(file) == folder.root
