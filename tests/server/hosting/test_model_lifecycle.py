"""Fetching, converting and sharing the model, as editors see them."""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

import psutil
import pytest

from foretype_server.hosting.child.fetching import downloaded
from foretype_server.hosting.machine import SMALLER, suitable_models
from foretype_server.hosting.source import ModelFolder
from foretype_server.hosting.store import REVISIONS, converted_folder, is_whole, write_once
from support.client import FULL_CAPABILITIES, eventually
from support.pretrained import model_processes
from support.service import Service, SocketClient

SNIPPET = "class A { int f(int retryLimit) { return retr¦ } }"
BEST = suitable_models()[0]


@pytest.fixture
def hub(small_model, tmp_path, monkeypatch):
    """A hub on loopback with the small model under any name. The user has empty caches and a token."""
    files = {it.name: it for it in downloaded(SMALLER).iterdir()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(f"{self.path}\n{self.headers}")
            if server.is_down:
                return self.send_error(403)
            file = files.get(self.path.rpartition("/")[2])
            listing = [
                {"type": "file", "path": it, "size": files[it].stat().st_size, "oid": it} for it in files
            ]
            body = file.read_bytes() if file else json.dumps(listing).encode()
            self.send_response(200)
            self.send_header("Content-Length", len(body))
            self.send_header("ETag", crc32(self.path.encode()))
            self.send_header("X-Repo-Commit", REVISIONS[BEST])
            self.end_headers()
            return self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.is_down = [], False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", "hf_private")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("FORETYPE_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY")
        monkeypatch.delenv("FORETYPE_MODEL")
        yield server
        server.shutdown()
    shutil.rmtree(tmp_path)


def test_auto_fetches_once_and_only_with_learning_on(hub, start_server, tmp_path):
    client = start_server(options={"learn": False}, capabilities=FULL_CAPABILITIES)
    assert client.wait_until_loaded()["state"] == "absent"
    assert hub.requests == [] and list(tmp_path.iterdir()) == []

    client.configure(learn=True)
    assert client.status()["loading"] and client.complete(SNIPPET)[0] == "retryLimit"
    ready = {"name": BEST.name, "state": "ready", "progress": None, "error": None, "leavesMachine": False}
    assert client.wait_until_loaded() == ready
    assert "converting" in [it["model"]["state"] for it in client.received("foretype/statusChanged")]
    assert all(REVISIONS[BEST] in it and "hf_private" not in it and "torch/" not in it for it in hub.requests)

    hub.requests.clear()
    shutil.rmtree(tmp_path / "hub")
    assert start_server().wait_until_loaded() == ready and hub.requests == []


def test_a_download_reports_its_progress(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    script = (
        "from foretype_server.hosting.child.fetching import fetch;"
        "from foretype_server.hosting.machine import suitable_models; fetch(suitable_models()[0], print)"
    )
    shares = list(map(float, subprocess.check_output([sys.executable, "-c", script]).split()))
    assert shares[0] < 0.5 and shares[-1] == 1


def test_without_the_hub_all_else_goes_on_and_a_smaller_model_on_the_disk_serves(
    converted_model, hub, start_server
):
    hub.is_down = True
    client = start_server()
    assert "could not be fetched" in client.wait_until_loaded()["error"]
    assert client.complete(SNIPPET)[0] == "retryLimit" and client.messages() == []

    converted_folder(SMALLER).parent.mkdir(parents=True)
    converted_folder(SMALLER).symlink_to(converted_model)
    client.configure(model="off")
    client.configure(model="auto")
    assert client.wait_until_loaded().items() >= {"name": SMALLER.name, "state": "ready"}.items()


def test_a_folder_without_a_model_gets_one_message(start_server, tmp_path):
    client = start_server(options={"model": str(tmp_path)})
    assert client.wait_until_loaded()["state"] == "failed"
    [message] = client.messages_once_shown()
    assert "has no config.json" in message
    client.configure(ghostText=False)
    assert client.status()["model"]["state"] == "off"


def test_editors_share_one_process_which_dies_with_the_service(small_model, state_folder):
    with Service(state_folder) as service, SocketClient(service) as first, SocketClient(service) as second:
        for editor in (first, second):
            assert editor.initialize(options={"model": small_model}).wait_until_loaded()["state"] == "ready"
        parent = psutil.Process(service.process.pid)
        [child] = model_processes(parent)
        assert not any("onnx" in it.path or "tokenizers" in it.path for it in parent.memory_maps())
        first.configure(model="off")
        assert first.status()["model"]["state"] == "off"
        assert service.status()["models"] == [f"Pretrained model: {small_model}, ready."]
        parent.kill()
        eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_a_converted_model_is_whole_or_absent_and_follows_its_folder(tmp_path, monkeypatch):
    def fail(out):
        (out / "half").touch()
        raise OSError

    monkeypatch.setenv("FORETYPE_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "config.json").write_text("{}")
    old = converted_folder(ModelFolder(tmp_path))
    with pytest.raises(OSError):
        write_once(old, fail)
    assert not old.exists()
    write_once(old, lambda out: (out / "whole").touch())
    write_once(old, fail)
    assert is_whole(old) and not (old / "half").exists()
    (old / "whole").unlink()
    write_once(old, lambda out: (out / "again").touch())
    assert is_whole(old) and (old / "again").exists()

    (tmp_path / "model.safetensors").touch()
    write_once(new := converted_folder(ModelFolder(tmp_path)), lambda _: None)
    assert new.is_dir() and not old.exists()
