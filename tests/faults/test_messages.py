import json
import os

import pytest

from foretype_server.lsp.framing import MAX_MESSAGE_BYTES
from foretype_server.lsp.positions import file_name_of
from support.client import Client

METHOD = "class A { int f(int retryLimit) { return retr¦ } }"
NOTE = b'{"jsonrpc": "2.0", "method": "$/nothing"}'


@pytest.fixture(scope="module")
def client():
    with Client() as running:
        yield running.initialize()


def answer_to(client, name):
    """Errors about unreadable messages may come first."""
    while (reply := client.reply())["id"] != name:
        assert reply["id"] is None
    return reply["result"]


def status_request(name):
    return json.dumps({"jsonrpc": "2.0", "id": name, "method": "foretype/status"}).encode()


@pytest.mark.parametrize(
    "length",
    [b"5", b"0", b"-1", b"many", b"", b"%d" % (len(NOTE) + 7), b"5000", b"9" * 19, b"9" * 5000],
    ids=len,
)
def test_a_wrong_length_costs_only_its_own_message(client, length):
    client.write_unframed(b"Content-Length: %s\r\n\r\n%s" % (length, NOTE))
    client.write(status_request("next"))
    assert answer_to(client, "next")["files"] == 0


@pytest.mark.parametrize(
    "header",
    [
        b"content-length:%d\n\n",
        b"Content-Type: text/json\r\nContent-Length: %d\r\n\r\n",
        b"Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n",
        b"\0\xff noise " * 100_000 + b"Content-Length: %d\r\n\r\n",
    ],
    ids=len,
)
def test_a_header_is_found_in_any_spelling_and_after_noise(client, header):
    client.write_unframed(header % len(status_request("odd")) + status_request("odd"))
    assert answer_to(client, "odd")["files"] == 0


def test_a_message_over_the_limit_is_skipped_and_its_document_is_no_longer_trusted(client):
    cursor, other = client.open("untitled:A", METHOD), client.open("untitled:B", METHOD)
    client.change("untitled:A", "x" * MAX_MESSAGE_BYTES, cursor)
    assert client.items_at("untitled:A", cursor) == []
    assert client.items_at("untitled:B", other)[0]["label"] == "retryLimit"
    assert "over 16 MB was skipped" in client.messages()[-1]
    assert client.complete(METHOD, "untitled:A")[0] == "retryLimit"


def test_edits_far_out_of_range_land_at_the_edges(client):
    far, before = {"line": 2**31 - 1, "character": 2**31 - 1}, {"line": -5, "character": -5}
    client.open("untitled:A", "gone")
    client.change("untitled:A", "int f(int retryLimit) {", far, before)
    client.change("untitled:A", " return retr", far)
    assert client.items_at("untitled:A", far)[0]["label"] == "retryLimit"


@pytest.mark.parametrize(
    ("uri", "on_windows", "elsewhere"),
    [
        ("file:///c%3A/My%20Work/A.java", "c:/My Work/A.java", ""),
        ("file:///C:/a%23b/Gr%C3%B6%C3%9Fe.java", "C:/a#b/Größe.java", ""),
        ("file:///d%3a", "d:/", ""),
        ("file://server/share%24/A.java", "//server/share$/A.java", ""),
        ("file://wsl%24/Debian/A.java", "//wsl$/Debian/A.java", ""),
        ("file://localhost/C:/A.java", "C:/A.java", ""),
        ("FILE://localhost/caf%E9/A.java", "/caf\udce9/A.java", "/caf\udce9/A.java"),
        ("file:///a%00b/A.java", "", ""),
        ("file://[broken/A.java", "", ""),
    ],
)
def test_uris_name_the_right_file_on_each_platform_and_all_are_served(client, uri, on_windows, elsewhere):
    assert (file_name_of(uri, on_windows=True), file_name_of(uri, on_windows=False)) == (
        on_windows,
        elsewhere,
    )
    assert client.complete(METHOD, uri)[0] == "retryLimit"
    client.change(uri, "")
    client.save(uri)
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": uri, "type": 1}])
    client.close_document(uri)
    assert client.status()["files"] == 0 and "Error in" not in client.log()


def test_the_worst_settings_each_get_a_message(start_server, tmp_path):
    bad = [{"checkpoint": it} for it in ("x" * 5000, "a\0b", "\ud83d", os.devnull, str(tmp_path), 7)]
    bad += [{"topK": it} for it in (1e308, 10**400, 2.5, True, [1])] + [{"ghostThreshold": "0.5"}, {"": 1}]
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        bad.append({"checkpoint": str(tmp_path / "pipe")})
    client = start_server(options=bad[0])
    for count, settings in enumerate(bad, 1):
        client.configure(**settings)
        assert len(client.messages()) == count, settings
    assert client.complete(METHOD)[0] == "retryLimit" and client.log() == ""
