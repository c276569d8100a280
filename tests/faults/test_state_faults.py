import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from foretype_models.adaptation.state import FORMAT, Adaptation
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint, PointerConfig
from foretype_server.engine import state_commands, stored_state
from foretype_server.indexing.record_table import RecordTable
from support.client import eventually
from support.samples import java_class, random_checkpoint

# What release 0.1.0 stored of these three files. Its network was a tiny one with the pieces and the digest
# of the shipped one. Never write it anew.
RELEASED = Path(__file__).with_name("released_state")
NAMES, TOKENS = ("Depot0", "Depot1", "Depot2"), 939
STATEMENT = "class A { void f(Parcel parcel) { Audit.checkpoint(parcel); ¦ } }"


@pytest.fixture
def released(folder):
    for name in NAMES:
        folder.write(f"{name}.java", java_class(name))
    shutil.copytree(RELEASED, folder.state.path)
    return folder


def offered(client, folder):
    return client.complete(STATEMENT, (folder / "A.java").as_uri())


def test_released_state_opens_whole_under_a_network_with_another_vocabulary(released):
    stored, static = FORMAT.read(released.state.network_file), PointerCheckpoint.load(released.weights)
    serving = released.adaptation().serving
    assert all((stored.tensors[f"copy/{name}"] == it).all() for name, it in serving.weights.items())
    assert serving.vocabulary.pieces[:3] == ["get", "set", "is"] and len(serving.vocabulary.pieces) == 5120
    assert released.adaptation().tokens_learned == TOKENS
    assert len(RecordTable(released.state.records_file).load()) == len(NAMES)
    assert stored_state.stored_snapshot(released / "A.java", static)[1].dynamic

    own = replace(static.with_vocabulary(serving.vocabulary), digest=stored.header["base"])
    continued = Adaptation.load(released.state.network_file, own)
    assert continued.copy and not continued.inherited and len(continued.seen_spans.hashes)


def test_released_records_serve_until_their_files_are_read_again(released):
    entries = RecordTable(released.state.records_file).load()
    assert all(entry.record.outline.types and entry.record.is_outdated for entry in entries.values())
    assert {(entry.stamp.size, entry.digest) for entry in entries.values()} == {(-1, "")}


def test_the_shipped_network_has_the_shape_that_released_state_takes_for_granted():
    assert PointerCheckpoint.load().shape == PointerConfig(
        embedding=160, hidden=288, summary=192, key=64, window=256
    )


def test_an_inherited_copy_serves_until_a_whole_job_replaces_it(released, serve):
    before = released.stored_bytes()
    client = serve(released, learn=False, dynamicWeight=1)
    client.wait_until_idle()
    assert client.status()["tokensLearned"] == TOKENS and released.stored_bytes() == before

    for number in range(12):
        path = released.write(f"Yard{number}.java", java_class(f"Yard{number}", methods=80))
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2}])
    client.wait_until_indexed()
    inherited = offered(client, released)
    client.configure(learn=True)
    eventually(lambda: client.status()["tokensLearned"] > TOKENS)
    assert offered(client, released) == inherited  # typing holds the next round back
    client.process.kill()
    halfway = released.adaptation()
    assert halfway.copy and halfway.inherited

    client = serve(released, dynamicWeight=1)
    client.wait_until_idle()
    done = released.adaptation()
    assert done.copy and not done.inherited and done.tokens_learned >= halfway.tokens_learned
    assert offered(client, released) != inherited and client.messages() == []


def test_a_copy_outlives_two_changes_of_network_and_of_shape(released, tmp_path):
    first = released.adaptation()
    replace(first, copy=random_checkpoint(seed=1)).save(tmp_path / "learned")
    kept = Adaptation.load(tmp_path / "learned", PointerCheckpoint.load())
    assert (kept.serving.weights["table"] == first.serving.weights["table"]).all()
    assert kept.serving.shape == first.serving.shape and kept.tokens_learned == TOKENS


def test_read_only_state_serves_and_stays_as_it_is(released, serve_confined, state_folder):
    before = released.stored_bytes()
    for path in (state_folder, *state_folder.rglob("*")):
        path.chmod(0o500)
    released.write("Dock.java", "class Dock {}")
    client = serve_confined(released)
    assert client.status()["files"] == 4 and client.status()["tokensLearned"] >= TOKENS
    assert "Permission denied" in client.messages_once_shown()[0]
    client.request("foretype/forget")
    eventually(lambda: client.status()["tokensLearned"] == 0)
    assert offered(client, released) and released.stored_bytes() == before


def test_state_that_is_damaged_in_every_file_is_rebuilt(released, serve):
    state = released.state
    state.manifest_file.write_text('{"formats": {"folder": 1e999}}')
    FORMAT.write(state.network_file, {"base": []}, {})
    state.records_file.write_bytes(
        state.records_file.read_bytes().replace(b"CREATE TABLE", b"CREATE \xffABLE")
    )
    assert "unknown" in state_commands.describe(released.root)
    client = serve(released)
    client.wait_until_idle()
    assert (client.status()["files"], released.adaptation().tokens_learned) == (len(NAMES), TOKENS)
    assert RecordTable(state.records_file).count() == len(NAMES) and state.manifest()
    assert client.messages() == [] and client.log() == ""
