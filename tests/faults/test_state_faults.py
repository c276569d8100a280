import shutil
from pathlib import Path

import pytest

from foretype_models.languages.java.indexer import outline_of
from foretype_models.network.dynamic.state import FORMAT
from foretype_server.engine import state_commands
from foretype_server.indexing.record_table import RecordTable
from support.client import eventually
from support.samples import java_class

# What releases stored of these three files, with tiny networks, by the format of the learned project: 0.1.0
# wrote the first and 0.3.0 the second. Never write them anew.
RELEASED = Path(__file__).with_name("released_state")
NAMES, TOKENS = ("Depot0", "Depot1", "Depot2"), 939
STATEMENT = "class A { void f(Parcel parcel) { Audit.checkpoint(parcel); ¦ } }"


@pytest.fixture(params=["1", "2"])
def released(folder, request):
    for name in NAMES:
        folder.write(f"{name}.java", java_class(name))
    shutil.copytree(RELEASED / request.param, folder.state.path)
    return folder


def offered(client, folder):
    return client.complete(STATEMENT, (folder / "A.java").as_uri())


def test_released_state_opens_with_its_records_and_tally_and_is_learned_again(released, serve):
    before = released.stored_bytes()
    assert len(RecordTable(released.state.records_file).load()) == len(NAMES)
    assert f"tokens learned: {TOKENS}" in state_commands.describe(released.root)
    client = serve(released, learn=False, dynamicWeight=1)
    client.wait_until_idle()
    assert client.status()["tokensLearned"] == TOKENS and released.stored_bytes() == before
    unlearned = offered(client, released)

    client.configure(learn=True)
    client.wait_until_idle()
    assert FORMAT.read(released.state.network_file).version == FORMAT.version
    assert all(released.has_learned(java_class(name)) for name in NAMES)
    assert client.status()["tokensLearned"] == TOKENS and client.messages() == []
    assert offered(client, released) != unlearned


def test_a_released_copy_goes_with_the_files_that_it_learned(released, serve):
    assert b"checkpoint" in released.state.network_file.read_bytes()
    for name in NAMES:
        (released / f"{name}.java").unlink()
    serve(released).wait_until_idle()
    assert b"checkpoint" not in released.state.network_file.read_bytes()
    assert released.learned().tokens_learned == TOKENS


@pytest.mark.parametrize("released", ["1"], indirect=True)
def test_released_records_serve_until_their_files_are_read_again(released):
    entries = RecordTable(released.state.records_file).load()
    assert all(outline_of(entry.record).types and entry.record.is_outdated for entry in entries.values())
    assert {(entry.stamp.size, entry.digest) for entry in entries.values()} == {(-1, "")}


@pytest.mark.parametrize("released", ["2"], indirect=True)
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


@pytest.mark.parametrize("released", ["2"], indirect=True)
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
    assert (client.status()["files"], released.learned().tokens_learned) == (len(NAMES), TOKENS)
    assert RecordTable(state.records_file).count() == len(NAMES) and state.manifest()
    assert client.messages() == [] and client.log() == ""
