import json
import threading

import pytest
from websockets.sync.server import serve

from foretype_models.errors import ForetypeError
from foretype_server.web.address import Address
from support.client import PATIENCE, eventually
from support.service import BridgeClient, Service

METHOD = "int f(int retryLimit) { return retr¦ }"


def test_it_relays_from_the_editors_own_working_folder(service, weights):
    with BridgeClient(service.state, cwd=weights.parent) as editor:
        editor.initialize(options={"foretype": {"checkpoint": weights.name}})
        assert service.status()["editors"] == 1
        assert editor.messages() == []
        editor.write(b'"\xff"')
        assert editor.reply()["error"]["code"] == -32700
        cursor = editor.open("untitled:Huge", METHOD)
        editor.change("untitled:Huge", " " * 16_000_000, cursor)
        assert editor.items_at("untitled:Huge", cursor) == []  # the service's text would be outdated
        assert editor.complete("int f(int größe) { return grö¦ }")[0] == "größe"
        assert "over 16 MB was skipped" in editor.messages()[0]
        editor.request("shutdown")
        editor.notify("exit")
        assert editor.process.wait(PATIENCE) == 0
        assert editor.log() == ""


@pytest.mark.parametrize("ending", ["exit", "end of input"])
def test_it_ends_with_the_editor(service, ending):
    with BridgeClient(service.state) as editor:
        editor.initialize()
        editor.notify("exit") if ending == "exit" else editor.process.stdin.close()
        assert editor.process.wait(PATIENCE) == 1


def test_when_the_service_dies_it_says_so_and_next_time_serves_by_itself(tmp_path):
    with Service(tmp_path) as service, BridgeClient(tmp_path) as editor:
        editor.initialize()
        service.process.kill()
        assert editor.process.wait(PATIENCE) == 75
        assert "has ended" in eventually(lambda: editor.received("window/showMessage"))[0]["message"]
    with BridgeClient(tmp_path) as editor:
        assert editor.initialize().complete(METHOD)[0] == "retryLimit"
        assert "a server of its own: no service is running" in editor.messages()[0]


@pytest.mark.parametrize("content", ["", "[]", "[" * 100_000, '{"version": 1, "port": 1e999}'], ids=len)
def test_a_damaged_address_is_named(state_folder, content):
    (state_folder / "service.json").write_text(content)
    with pytest.raises(ForetypeError, match=r"service\.json is damaged"):
        Address.read()


def test_a_stranger_on_a_dead_services_port_is_sent_nothing(tmp_path):
    heard, has_called = [], threading.Event()

    def listen(link):
        try:
            heard.extend(link)
        finally:
            has_called.set()

    def echo_the_token(link, request, response):
        response.headers["Foretype-Proof"] = request.headers["Authorization"].removeprefix("Bearer ")

    with serve(listen, "127.0.0.1", 0, process_response=echo_the_token) as stranger:
        threading.Thread(target=stranger.serve_forever, daemon=True).start()
        address = {
            "version": 1,
            "port": stranger.socket.getsockname()[1],
            "pid": 0,
            "token": "a",
            "proof": "b",
        }
        (tmp_path / "service.json").write_text(json.dumps(address))
        with BridgeClient(tmp_path) as editor:
            assert editor.initialize().complete(METHOD)[0] == "retryLimit"
            assert "is not the service" in editor.messages()[0]
    assert has_called.wait(PATIENCE)
    assert heard == []
