import json

import psutil
import pytest

from support.client import Client

METHOD = "int f(int retryLimit) { return retr¦ }"
LIST, GHOST = "textDocument/completion", "textDocument/inlineCompletion"
REPEATS = "class A { void f() {\n" + "ledger.record(invoice, retryLimit);\n" * 6 + "ledger.rec¦\n} }"
DOCUMENT = {"uri": "untitled:A"}


@pytest.fixture(scope="module")
def client(session_state_folder):
    with Client() as client:
        yield client.initialize()


def body(**message):
    return json.dumps({"jsonrpc": "2.0", **message}).encode()


def send_together(client, messages):
    """Behind requests on a long document, which keep the server busy until it has read them all."""
    long = {"textDocument": {"uri": "untitled:Long"}}
    client.open("untitled:Long", "class B {\n" + "int f(int size) { return size; }\n" * 3000)
    places = [{**long, "position": {"line": line, "character": 27}} for line in range(100, 3000, 500)]
    bodies = [body(id=f"busy{n}", method=LIST, params=it) for n, it in enumerate(places)] + messages
    client.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(it), it) for it in bodies))
    client.process.stdin.flush()
    for _ in places:
        client.reply()


@pytest.mark.parametrize(
    ("message", "code", "echoed"),
    [
        (b'{"secretName": ', -32700, None),
        (b"\xff\xfe\xfd", -32700, None),
        (b"[" * 200_000 + b"]" * 200_000, -32700, None),
        (b"7", -32600, None),
        (b"null", -32600, None),
        (b"{}", -32600, None),
        (b"[]", -32600, None),
        (b"[%s]" % body(id=1, method="foretype/status"), -32600, None),
        (b'{"id": 5, "method": "foretype/status"}', -32600, 5),
        (body(id=5), -32600, 5),
        (body(id=5, method=["secretName"]), -32600, 5),
        *((body(id=it, method="foretype/status"), -32600, None) for it in ([], {}, None, True, 1.5)),
        (body(id=5, method=LIST, params="secretName"), -32600, 5),
        (body(id=5, method="initialize", params={}), -32600, 5),
        (body(id=0, method="$/cancelRequest", params={"id": 1}), -32601, 0),
        (body(id="", method=LIST), -32602, ""),
        (body(id=5, method=LIST, params=["secretName"]), -32602, 5),
        (body(id=5, method=GHOST, params={"textDocument": DOCUMENT}), -32602, 5),
        (body(id=5, method=LIST, params={"textDocument": DOCUMENT, "position": {"line": "1"}}), -32602, 5),
        (body(id=5, method="workspace/executeCommand", params={"command": "secretName"}), -32602, 5),
        (body(id=5, method="workspace/executeCommand", params={"command": "foretype.addImports"}), -32602, 5),
    ],
    ids=lambda value: repr(value)[:70],
)
def test_a_malformed_message_gets_the_error_that_the_spec_names(client, message, code, echoed):
    client.write(message)
    reply = client.reply()
    assert (reply["error"]["code"], reply["id"]) == (code, echoed)
    assert client.complete(METHOD)[0] == "retryLimit"
    assert "secretName" not in client.log() + json.dumps(reply)


def test_bad_notifications_and_stray_responses_get_no_answer_and_log_no_code(client):
    for number in ("never asked", None, [], {}):
        client.send(id=number, result=None)
        client.send(id=number, error="secretName")
        client.notify("$/cancelRequest", id=number)
    client.send(method="$/cancelRequest", params=[1])
    client.notify("textDocument/didOpen", textDocument={"text": "secretName"})
    client.notify("textDocument/didChange", textDocument="secretName", contentChanges=7)
    assert client.complete(METHOD)[0] == "retryLimit"
    assert "secretName" not in client.log()


def test_each_of_a_burst_of_cancelled_requests_is_answered_once(client):
    where = {"textDocument": DOCUMENT, "position": client.open("untitled:A", METHOD)}
    names = [f"burst{number}" for number in range(200)]
    for name in names:
        client.send(id=name, method=LIST, params=where)
        client.notify("$/cancelRequest", id=name)
    replies = [client.reply() for _ in names]
    assert [reply["id"] for reply in replies] == names
    assert {reply["error"]["code"] for reply in replies if "error" in reply} == {-32800}
    assert client.complete(METHOD)[0] == "retryLimit"


def test_junk_leaves_nothing_behind(client):
    def memory_after_junk(label):
        for number in range(500):
            name = f"{label}{number}" + "x" * 20_000
            client.notify("$/cancelRequest", id=f"cancelled{name}")
            client.send(id=f"stray{name}", result=None)
            client.send(id=name, method="nothing")
            assert client.reply()["error"]["code"] == -32601
        return psutil.Process(client.process.pid).memory_info().rss

    client.wait_until_indexed()
    before = memory_after_junk("first")
    assert memory_after_junk("second") - before < 5e6  # keeping any one kind would take 10 MB


@pytest.mark.parametrize(
    ("method", "typed", "edited", "asked_again", "is_computed"),
    [
        (GHOST, "o", "untitled:A", False, False),
        (GHOST, "o", "untitled:Other", False, True),
        (LIST, "(", "untitled:A", False, False),
        (LIST, "o", "untitled:A", True, False),
        (LIST, "o", "untitled:A", False, True),  # VS Code still waits for this one
    ],
)
def test_a_request_that_a_waiting_edit_has_outdated_gets_an_empty_answer(
    client, method, typed, edited, asked_again, is_computed
):
    at = client.open("untitled:A", REPEATS)
    change = {"range": {"start": at, "end": at}, "text": typed}
    edit = {"textDocument": {"uri": edited}, "contentChanges": [change]}
    after = {"textDocument": DOCUMENT, "position": {**at, "character": at["character"] + 1}}
    messages = [
        body(id="early", method=method, params={"textDocument": DOCUMENT, "position": at}),
        body(method="textDocument/didChange", params=edit),
        *([body(id="late", method=method, params=after)] if asked_again else []),
    ]
    send_together(client, messages)
    empty = [] if method == GHOST else {"isIncomplete": True, "items": []}
    assert (client.reply()["result"] != empty) == is_computed
    if asked_again:
        assert client.reply()["result"]["items"][0]["label"] == "record"
