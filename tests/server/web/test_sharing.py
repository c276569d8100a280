import json
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from foretype_server.indexing.record_table import RecordTable
from support.client import PATIENCE, ResponseError, eventually
from support.samples import java_class

METHOD = "int f(int retryLimit) { return retr¦ }"
USE = "class Use { int f(Store store) { return store.¦ } }"


def members(editor, root):
    return editor.complete(USE, (root / "Use.java").as_uri())


def edit(editor, root, method):
    uri = (root / "Store.java").as_uri()
    editor.open(uri, "")
    editor.change(uri, f"class Store {{ int {method}() {{ return 1; }} }}")
    editor.status()
    return uri


def send(link, **message):
    link.send(json.dumps({"jsonrpc": "2.0", **message}))


def test_a_project_is_open_once_until_its_last_editor_leaves(service, join, new_project):
    shop = new_project("shop", "countParcels")
    first, second = join(shop), join(shop)
    assert [(it["root"], it["editors"]) for it in service.status()["projects"]] == [(str(shop), 2)]
    first.request("shutdown")
    first.notify("exit")
    eventually(lambda: first.socket.close_code == 1000)
    assert service.project(shop)["editors"] == 1
    assert "countParcels" in members(second, shop)
    event = {"added": [], "removed": [{"uri": shop.as_uri()}]}
    second.notify("workspace/didChangeWorkspaceFolders", event=event)
    assert second.status()["files"] == 0
    assert service.project(shop) is None


def test_no_projects_names_reach_another(service, join, new_project):
    shop, bank = new_project("shop", "zqParcels"), new_project("bank", "zqLoans")
    (bank / "Extra.java").write_text("class Extra {}")
    of_shop, of_bank = join(shop, topK=100), join(bank, topK=100)
    assert (of_shop.status()["files"], of_bank.status()["files"]) == (1, 2)
    asked = "class Use { int f(Store store) { store.zq¦ } }"
    assert of_shop.complete(asked, (shop / "Use.java").as_uri()) == ["zqParcels"]
    assert of_bank.complete(asked, (bank / "Use.java").as_uri()) == ["zqLoans"]
    assert of_bank.items_at((shop / "Use.java").as_uri(), {"line": 0, "character": 41}) == []
    assert of_bank.complete(asked, (shop / "Use.java").as_uri()) == []
    assert of_shop.complete(asked, "untitled:Use") == []
    for project, words in ((str(bank), ["zqLoans"]), (None, [])):
        trial = {"project": project, "before": asked.partition("¦")[0], "after": ""}
        assert [
            it["word"] for it in json.loads(service.fetch("/api/try", json.dumps(trial)).text)["items"]
        ] == words


def test_each_editor_has_its_own_settings_and_weights(service, join, new_project, weights, tmp_path):
    shop = new_project("shop", "count")
    usual, brief = join(shop), join(shop, topK=2)
    expected = usual.complete("System.out.¦")
    own = join(shop, checkpoint=str(weights))
    assert own.complete("System.out.¦") != expected
    assert brief.complete("System.out.¦") == expected[:2]
    assert sorted(it["editors"] for it in service.status()["projects"]) == [1, 2]
    os.mkfifo(tmp_path / "pipe")
    own.configure(checkpoint=str(tmp_path / "pipe"))
    assert "pipe is not a file" in own.messages()[0]
    assert own.complete("System.out.¦") == usual.complete("System.out.¦") == expected
    assert [it["editors"] for it in service.status()["projects"]] == [3]
    assert usual.messages() == []


def test_editors_of_one_file_and_an_editor_that_must_not_be_learned_from(service, join, new_project, weights):
    shop, weights = new_project("shop", "onDisk"), str(weights)
    private = join(shop, checkpoint=weights, topK=100)
    first, second = (join(shop, checkpoint=weights, topK=100, learn=True) for _ in range(2))
    assert first.status()["paused"]
    eventually(lambda: "another editor has this project open with learning off" in "".join(first.messages()))

    uri = edit(first, shop, "byFirst")
    edit(private, shop, "byPrivate")  # the later edit would take the first one's place
    eventually(lambda: "byFirst" in members(second, shop))
    edit(second, shop, "bySecond")
    private.close_document(uri)
    eventually(lambda: "bySecond" in members(first, shop))
    second.close()
    eventually(lambda: "byFirst" in members(private, shop))
    first.configure(learn=False)
    eventually(lambda: "onDisk" in members(private, shop))
    assert not list(service.state.glob("projects/shop-*"))


def test_editors_share_what_is_learned_and_forgetting_is_for_one_project(service, join, new_project, weights):
    depot, yard = new_project("depot", "count"), new_project("yard", "count")
    (depot / "Depot.java").write_text(java_class("Depot"))
    options = {"checkpoint": str(weights), "learn": True}
    private = join(depot / "module")  # with other weights, and of a part of the project
    first, second = join(depot, **options), join(depot, **options)
    assert first.status()["paused"] and not list(service.state.glob("projects/depot-*"))
    private.close()
    other = join(yard, **options)
    eventually(lambda: first.status()["tokensLearned"] and other.status()["tokensLearned"])
    first.wait_until_idle()
    assert first.status() == second.status()
    eventually(lambda: second.received("foretype/statusChanged")[-1] == first.status())

    first.request("foretype/forget")
    eventually(lambda: not list(service.state.glob("projects/depot-*")))
    assert second.status()["tokensLearned"] == 0
    assert other.status()["tokensLearned"] and list(service.state.glob("projects/yard-*/network.*"))


def test_what_an_editor_with_learning_off_saved_is_learned_only_once_it_leaves(
    service, join, new_project, weights
):
    kiosk = new_project("kiosk", "onDisk")
    private, learning = (join(kiosk, checkpoint=str(weights), learn=it) for it in (False, True))
    uri = edit(private, kiosk, "zqSaved")
    (kiosk / "Store.java").write_text("class Store { int zqSaved() { return 1; } }")
    private.save(uri)
    eventually(lambda: "zqSaved" in members(learning, kiosk))
    assert not list(service.state.glob("projects/kiosk-*"))

    private.close()
    eventually(lambda: learning.status()["tokensLearned"])
    learning.wait_until_idle()
    [state] = service.state.glob("projects/kiosk-*")
    [entry] = RecordTable(state / "studies.sqlite").load().values()
    assert "zqSaved" in entry.record.words
    assert learning.status()["tokensLearned"] == len(entry.record.numbers)


def test_a_death_and_a_fault_leave_the_others_alone(running_service, join, new_project):
    shop = new_project("shop", "countParcels")
    dying, faulty, other = join(shop), join(shop), join(shop)
    dying.socket.socket.shutdown(socket.SHUT_RDWR)
    faulty.write(b"[" * 100_000)
    assert faulty.reply()["error"]["code"] == -32700
    with pytest.raises(ResponseError):
        faulty.request("workspace/executeCommand", command="foretype.accepted", arguments=[[]])
    eventually(lambda: running_service.project(shop)["editors"] == 2)
    assert "countParcels" in members(other, shop)
    assert "countParcels" in members(faulty, shop)


def test_another_editor_is_served_during_a_flood(join):
    flooding, other = join(), join()
    flooding.open("untitled:A", "class B {\n" + "int f(int size) { return size; }\n" * 500)
    for number in range(600):
        where = {"textDocument": {"uri": "untitled:A"}, "position": {"line": number % 500, "character": 27}}
        flooding.send(id=number, method="textDocument/completion", params=where)
    flooding.reply()
    assert other.complete(METHOD)[0] == "retryLimit"
    flooding.socket.socket.shutdown(socket.SHUT_RDWR)


def test_an_editor_that_reads_nothing_is_dropped(service, join):
    other = join()
    with service.connect(max_queue=1) as deaf:

        def flood():
            with suppress(ConnectionClosed):
                for number in range(400):  # each refusal repeats the id
                    send(deaf, id=f"{number}" + "x" * 100_000, method="nothing")

        threading.Thread(target=flood, daemon=True).start()
        assert other.complete(METHOD)[0] == "retryLimit"
        eventually(lambda: service.status()["editors"] == 1)
        assert other.complete(METHOD)[0] == "retryLimit"
        deaf.socket.shutdown(socket.SHUT_RDWR)


def test_sixteen_editors_typing_at_once_each_get_their_own_answers(join):
    def type_a_name(number, editor):
        name = f"visitor{number}Count"
        at, firsts = editor.open("untitled:A", f"int f(int {name}) {{ return ¦ }}"), set()
        for letter in "visit":
            editor.change("untitled:A", letter, at)
            at = {**at, "character": at["character"] + 1}
            firsts.add(editor.items_at("untitled:A", at)[0]["label"])
        return firsts

    with ThreadPoolExecutor(16) as typists:
        found = list(typists.map(type_a_name, range(16), [join() for _ in range(16)], timeout=PATIENCE))
    assert found == [{f"visitor{number}Count"} for number in range(16)]


def test_a_word_is_one_offer_however_many_lists_it_got_and_is_accepted_once(service, join):
    editor, (accepted, offered) = join(), service.taken("list")
    at = editor.open("untitled:A", METHOD)
    early = editor.items_at("untitled:A", at)[0]["command"]
    editor.change("untitled:A", "y", at)
    assert editor.items_at("untitled:A", {**at, "character": at["character"] + 1})[0]["command"] == early
    editor.items_at("untitled:A", {"line": 0, "character": 2})
    assert service.taken("list") == (accepted, offered + 2)
    for _ in range(2):
        editor.request("workspace/executeCommand", **early)
    assert service.taken("list") == (accepted + 1, offered + 2)


def test_accepted_ghost_text_is_counted_and_still_brings_its_import(service, join):
    editor = join(capabilities={"workspace": {"applyEdit": True}})
    accepted, offered = service.taken("ghost")
    [item] = editor.ghosts(
        "import java.util.List;\nclass A { void f() {\nList<String> names = new ArrayL¦\n} }"
    )
    editor.request("workspace/executeCommand", **item["command"])
    assert service.taken("ghost") == (accepted + 1, offered + 1)
    assert "import java.util.ArrayList;" in json.dumps(editor.received("workspace/applyEdit"))
