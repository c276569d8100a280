import sys
import time

import psutil
import pytest

from foretype_models.languages.java.language import JAVA
from foretype_models.project.record import FileRecord
from foretype_server.indexing import buffers
from foretype_server.indexing.buffers import Buffers
from support.client import FULL_CAPABILITIES, eventually
from support.samples import LONG_CLASS, java_class, random_checkpoint


def size(text):
    return len(FileRecord.of(text, JAVA).numbers)


def adding(statement):
    return java_class("Yard").replace("seal();", f"seal(); {statement};", 1)


def test_learns_in_a_child_of_low_priority_with_progress_and_ends(folder, serve, child_of):
    folder.write("Yard.java", LONG_CLASS)
    client = serve(folder, FULL_CAPABILITIES)
    learner = eventually(lambda: child_of("learner", client))
    assert "Dispatcher" in client.complete("class A { Dispa¦ }", (folder / "A.java").as_uri())
    client.wait_until_idle()

    assert client.status()["tokensLearned"] == size(LONG_CLASS)
    low = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None)
    assert learner.nice() == low if low else learner.nice() >= 10
    assert learner.environ()["OMP_NUM_THREADS"] == "1"
    if sys.platform == "linux":
        assert not any("torch" in it.path for it in psutil.Process(client.process.pid).memory_maps())
    eventually(lambda: not psutil.Process(client.process.pid).children())
    kinds = [it["value"]["kind"] for it in client.received("$/progress")]
    assert kinds[0] == "begin" and kinds[-1] == "end"


def test_yields_to_typing(folder, open_editor, monkeypatch):
    monkeypatch.setattr("foretype_server.learning.job._QUIET_SECONDS", 3.0)
    for number in range(20):
        folder.write(f"Yard{number}.java", java_class(f"Yard{number}", methods=40))
    editor = open_editor(folder, learn=True)
    eventually(lambda: editor.status().progress is not None)
    seen = set()
    for _ in range(200):
        editor.typing()
        seen.add(editor.status().progress)
        time.sleep(0.02)
    assert len(seen) <= 2 and editor.status().learning  # the step under way may finish
    assert editor.idle().snapshot(folder).dynamic


def test_a_completion_does_not_wait_for_a_stuck_child(folder, serve, child_of):
    folder.write("Yard.java", LONG_CLASS)
    client = serve(folder)
    for role, state in (("indexer", "indexing"), ("learner", "learning")):
        child = eventually(lambda role=role: child_of(role, client))
        child.suspend()
        try:
            assert "limit" in client.complete("class A { int f(int limit) { return li¦ } }")
            assert client.status()[state]
        finally:
            child.resume()


def test_saves_teach_once_and_typos_and_undone_text_never(folder, open_editor):
    editor, path, text = open_editor(folder, learn=True), folder / "Yard.java", java_class("Yard")
    editor.save(path, text)
    assert editor.status().learning
    assert editor.idle().status().tokens_learned == size(text)

    stored = folder.state.network_file.read_bytes()
    for _ in range(20):
        path.write_text(text)
        editor.saved(path)
        editor.idle()
    assert folder.state.network_file.read_bytes() == stored

    editor.edited(path, adding("undone()"))
    eventually(lambda: editor.knows(folder, "undone"))
    editor.edited(path, text)
    eventually(lambda: not editor.knows(folder, "undone"))

    editor.save(path, adding("recieve()"))  # as auto-save does
    eventually(lambda: editor.knows(folder, "recieve"))
    time.sleep(2 * buffers.SETTLE_SECONDS)  # a deliberate save would be taught by now
    editor.save(path, adding("receive()"))
    editor.closed(path)
    editor.idle()
    assert folder.has_learned(adding("receive()"))
    assert not folder.has_learned(adding("recieve()")) and not folder.has_learned(adding("undone()"))
    assert size(text) < editor.status().tokens_learned < size(text) + 30


def test_unsaved_text_is_learned_once_it_has_stood(folder, open_editor, monkeypatch):
    monkeypatch.setattr(buffers, "UNSAVED_STABLE_SECONDS", 2.0)
    editor = open_editor(folder, learn=True)
    editor.edited(folder / "Yard.java", java_class("Yard"))
    assert eventually(lambda: editor.status().tokens_learned) == size(java_class("Yard"))


def test_a_save_is_trusted_until_the_editor_is_seen_to_save_while_typing():
    open_files = Buffers()

    def wait_after_saving(now):
        open_files.edited("A.java", "", now)
        open_files.saved("A.java", now)
        return open_files.by_key["A.java"].learned_at - now

    assert wait_after_saving(0) == wait_after_saving(100) == buffers.SETTLE_SECONDS
    assert wait_after_saving(105) == wait_after_saving(500) == buffers.SAVED_STABLE_SECONDS


@pytest.mark.parametrize("role", ["indexer", "learner"])
def test_a_killed_child_is_restarted(folder, serve, child_of, role):
    folder.write("Yard.java", LONG_CLASS)
    client = serve(folder, learn=role == "learner")
    eventually(lambda: child_of(role, client)).kill()
    client.wait_until_idle()
    assert client.status()["files"] == 1
    if role == "learner":
        assert folder.has_learned(LONG_CLASS)
    assert not client.messages()


@pytest.mark.parametrize(
    ("role", "words"), [("indexer", "indexes files"), ("learner", "Learning has stopped")]
)
def test_a_child_that_keeps_dying_is_reported(folder, open_editor, child_of, role, words):
    editor = open_editor(folder, learn=True)
    editor.files_changed([folder.write("Yard.java", LONG_CLASS)])

    def kill_and_look():
        if child := child_of(role):
            child.kill()
        return editor.status().problem

    assert words in eventually(kill_and_look)
    assert editor.idle().status().tokens_learned == 0


def test_every_save_is_learned_and_starts_no_learner(folder, serve, child_of):
    uri = folder.write("Yard.java", LONG_CLASS).as_uri()
    client = serve(folder)
    client.wait_until_idle()
    eventually(lambda: not psutil.Process(client.process.pid).children())
    for number in range(5):
        text = LONG_CLASS.replace("seal();", f"seal(); zqStep{number}();", 1)
        client.open(uri, LONG_CLASS)
        client.change(uri, text)
        folder.write("Yard.java", text)
        client.save(uri)
        client.close_document(uri)  # which ends the wait for further edits
        client.wait_until_idle()
        assert folder.has_learned(text) and not child_of("learner", client)


def test_a_finished_statement_is_learned_at_once_and_a_correction_leaves_no_trace(folder, open_editor):
    def copy_once_it_knows(name):
        def knows_it():
            assert not editor.status().learning
            return name in editor.snapshot(folder).dynamic.index

        eventually(knows_it)
        return editor.snapshot(folder).dynamic

    path = folder.write("Yard.java", java_class("Yard"))
    editor = open_editor(folder, learn=True).idle()
    stored, settled = folder.stored_bytes(), editor.snapshot(folder).dynamic
    editor.edited(path, adding("receive()"))
    direct = copy_once_it_knows("receive")
    editor.edited(path, adding("recieve()"))
    assert "receive" not in copy_once_it_knows("recieve").index
    editor.edited(path, adding("receive()"))
    corrected = copy_once_it_knows("receive")
    assert corrected.names == direct.names and (corrected.vectors == direct.vectors).all()

    editor.closed(path)
    eventually(lambda: editor.snapshot(folder).dynamic is settled)
    assert folder.stored_bytes() == stored and editor.status().tokens_learned == size(java_class("Yard"))


def test_the_copy_reaches_the_list_at_a_fixed_weight(folder, start_server):
    def place_of_the_house_word(weight):
        client.configure(dynamicWeight=weight)
        offered = client.complete("class A { void f(Route route) { Audit.¦ } }", (folder / "A.java").as_uri())
        return [*offered, "checkpoint"].index("checkpoint")

    for number in range(12):
        folder.write(f"Yard{number}.java", java_class(f"Yard{number}"))
    client = start_server([folder.root])
    client.wait_until_idle()
    assert place_of_the_house_word(1) < place_of_the_house_word(0)


def test_a_pointer_network_has_no_copy_and_its_project_is_indexed(folder, serve, tmp_path):
    random_checkpoint().save(tmp_path / "pointer")
    folder.write("Yard.java", java_class("Yard"))
    client = serve(folder, checkpoint=str(tmp_path / "pointer"), dynamicWeight=1)
    client.wait_until_idle()
    assert "Dispatcher" in client.complete("class A { Dispa¦ }", (folder / "A.java").as_uri())
    assert client.status()["tokensLearned"] == 0 and not client.messages()
