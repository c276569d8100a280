from foretype_models.baselines.kneser_ney import KneserNey, estimate
from foretype_models.baselines.language_model import END, ClosedVocabulary, Preprocessing
from foretype_models.baselines.storage import save_language_model
from foretype_server.indexing.state_folder import StateFolder
from support.samples import random_attentive_checkpoint, random_checkpoint

STATEMENT = "class A { void f(int size) { ¦ } }"


def test_a_change_applies_at_once_and_keeps_what_it_leaves_out(start_server):
    client = start_server(options={"topK": 2, "learn": False})
    assert len(client.complete(STATEMENT)) == 2
    client.configure(topK=4)
    assert len(client.complete(STATEMENT)) == 4
    assert client.status()["paused"]
    client.notify("workspace/didChangeConfiguration", settings={"learn": True})
    assert len(client.complete(STATEMENT)) == 4
    assert not client.status()["paused"]
    assert client.messages() == []


def test_each_bad_setting_gets_one_message(start_server):
    options = {"topK": 2, "learn": "no", "colour": "red"}
    client = start_server(options=options)
    client.configure(**options)
    assert len(client.complete(STATEMENT)) == 2
    assert client.messages() == [
        'Foretype: The setting "learn" must be true or false, not "no". It stays as it was.',
        'Foretype: There is no setting "colour".',
    ]


def test_a_companion_offers_only_a_few_confident_items(start_server, complete):
    client = start_server(options={"companion": True})
    assert len(client.complete(STATEMENT)) <= 3 < len(complete(STATEMENT))
    [item] = client.items("class A { int f(int retryLimit) { return retryL¦ } }")
    assert item["label"] == "retryLimit"
    assert item["sortText"] < "999998"


def test_bad_checkpoints_fall_back_to_the_shipped_weights(start_server, complete, tmp_path):
    (tmp_path / "damaged").write_bytes(b"not weights")
    client = start_server(options={"checkpoint": str(tmp_path / "missing")})
    client.configure(checkpoint=str(tmp_path / "damaged"))
    assert "size" in client.complete("class A { int f(int size) { return s¦ } }")
    missing, damaged = client.messages()
    assert missing.endswith("missing: no such checkpoint. The shipped weights are used instead.")
    assert "damaged is damaged" in damaged


def offered(client, folder):
    client.wait_until_indexed()
    return client.complete(STATEMENT, (folder / "A.java").as_uri())


def test_an_attentive_checkpoint_of_ones_own_applies_without_a_restart(start_server, tmp_path):
    random_attentive_checkpoint().save(tmp_path / "own.safetensors")
    client = start_server([tmp_path], {"learn": False})
    before = offered(client, tmp_path)
    client.configure(checkpoint=str(tmp_path / "own.safetensors"))
    assert offered(client, tmp_path) != before
    client.configure(checkpoint=None)
    assert offered(client, tmp_path) == before
    assert client.messages() == []


def test_a_pointer_network_applies_without_a_restart(start_server, tmp_path):
    random_checkpoint().save(tmp_path / "pointer.safetensors")
    (tmp_path / "Ledger.java").write_text("class Ledger {}")
    client = start_server([tmp_path], {"dynamicWeight": 0, "learn": False})
    before = offered(client, tmp_path)
    client.configure(checkpoint=str(tmp_path / "pointer.safetensors"))
    assert offered(client, tmp_path) != before
    assert client.status()["files"] == 1
    client.configure(checkpoint=None)
    assert offered(client, tmp_path) == before
    assert client.messages() == []


def test_a_project_is_forgotten_also_while_one_of_the_papers_models_serves(start_server, tmp_path):
    words = ClosedVocabulary(["onlyWord"])
    orders = estimate(words.ids(["onlyWord", END]), len(words), 2, True)
    save_language_model(KneserNey(words, Preprocessing(), orders), tmp_path / "model")
    state = StateFolder.of(tmp_path.resolve())
    with state.locked():
        state.establish(tmp_path, "earlier")
    client = start_server([tmp_path], {"checkpoint": str(tmp_path / "model")})
    assert client.complete(STATEMENT) == ["onlyWord"] and state.exists()
    client.request("foretype/forget")
    assert not state.exists()
