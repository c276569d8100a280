"""The client of a user's server, against the real llama.cpp with the real small model."""

import itertools
import json
import math
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.pretrained.llama_cpp import llama_server, write_gguf
from foretype_models.errors import ForetypeError
from foretype_models.pretrained.drafter import DraftRequest, TextPrompt
from foretype_models.pretrained.external.connection import Connection
from foretype_models.pretrained.external.decoder import ServerDecoder
from foretype_models.pretrained.onnx_decoder import OnnxDecoder

SPECIAL = "<|endoftext|>"
ABOVE = "class Sum {\n    int sum(int[] values) {\n        int total = 0;\n        "
LOOP = "for (int i = 0; i < values.length; i++) {"


@pytest.fixture(scope="module")
def gguf_file(small_model, tmp_path_factory):
    yield (path := write_gguf(small_model, tmp_path_factory.mktemp("gguf") / "small.gguf"))
    path.unlink()


@pytest.fixture(scope="module")
def address(gguf_file):
    """Like the built-in decoder, it begins every prompt with the start token."""
    with llama_server(gguf_file, 1, "--override-kv", "tokenizer.ggml.add_bos_token=bool:true") as found:
        yield found


def pieces(decoder, before, count, after=""):
    request = DraftRequest(TextPrompt("", after, "", before))
    return list(itertools.islice(decoder.decode(request, lambda: False), count))


@pytest.mark.parametrize(
    "typed", ["", "f", "for", "for (", "for (int i = 0; i < val", "for (int i = 0; i < values.le"]
)
def test_it_agrees_with_the_built_in_model_wherever_the_cursor_is(address, converted_model, typed):
    theirs = pieces(ServerDecoder(address, False), ABOVE + typed, 3)
    ours = pieces(OnnxDecoder(converted_model, 1), ABOVE + typed, 3)
    assert LOOP.startswith(typed + "".join(it.text for it in theirs))
    assert [it.text for it in theirs] == [it.text for it in ours]
    assert [it.probability for it in theirs] == pytest.approx([it.probability for it in ours], abs=0.1)
    assert theirs[1].alternatives[0][1] < theirs[1].probability


def test_a_special_tokens_spelling_stays_text(address):
    typed = f'a = "{SPECIAL}"\nb = "{SPECIAL}"\nc = "{SPECIAL}"\nd = "<|'
    assert "".join(it.text for it in pieces(ServerDecoder(address, False), typed, 4)).startswith("endoftext")


def test_odd_text_reads_as_clean_text(address):
    decoder, typed = ServerDecoder(address, False), ABOVE + "for (int i"
    assert pieces(decoder, "\ufeff" + typed.replace("\n", "\r\n"), 1) == pieces(decoder, typed, 1)
    assert all(pieces(decoder, it, 1) for it in ("", "// \ud800 é\u2028 zqx", "// 😀"))


def test_it_fills_in_where_the_model_can(gguf_file):
    marks = ",".join(
        f"tokenizer.ggml.fim_{it}_token_id=int:{at}" for at, it in enumerate(("pre", "suf", "mid"), 3)
    )
    with llama_server(gguf_file, 1, "--override-kv", marks) as address:
        decoder = ServerDecoder(address, False)
        [piece] = pieces(decoder, ABOVE + "for (int i = 0", 1, "    }\n")
        body = {
            "input_prefix": ABOVE.rstrip(" "),
            "input_suffix": "\n    }\n",
            "prompt": " " * 8 + "for (int i = 0",
        }
        answer = Connection(address, False).ask("infill", {**body, "n_predict": 1, "n_probs": 3})
    best = answer["completion_probabilities"][0]["top_logprobs"]
    assert [it["token"] for it in best] == [piece.text, *(text for text, _ in piece.alternatives[:2])]
    assert piece.probability == pytest.approx(math.exp(best[0]["logprob"]), abs=0.05)


def test_an_editor_gets_it_through_the_setting_and_no_proxy(address, start_server, monkeypatch):
    with answering({}) as (proxy, requests):
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy)
        monkeypatch.setenv("no_proxy", "")
        model = start_server(options={"model": address}).wait_until_loaded()
    assert (model["state"], model["leavesMachine"], requests) == ("ready", False, [])


def test_cancelling_closes_a_connection_that_has_not_answered():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        taken = []
        threading.Thread(
            target=lambda: taken.append(listener.accept()[0].makefile("rb")), daemon=True
        ).start()
        connection = Connection(f"http://127.0.0.1:{listener.getsockname()[1]}", False)
        polls = itertools.count()
        assert list(connection.stream("completion", {}, lambda: bool(taken) and next(polls) > 10)) == []
        assert taken[0].read().startswith(b"POST /completion")  # it returns only once the other end is closed


@contextmanager
def answering(answers):
    """A server with a fixed answer for each path. A string redirects."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(
                (self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}"))
            )
            answer = answers.get(self.path)
            self.send_response(404 if answer is None else 307 if isinstance(answer, str) else 200)
            self.send_header("Location", answer if isinstance(answer, str) else "")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


OLLAMA = {
    "/api/tags": {"models": [{"name": "own:latest"}, {"name": "big:cloud", "remote_host": "elsewhere"}]},
    "/api/show": {"capabilities": ["completion", "insert"]},
    "/api/generate": {"response": " x", "logprobs": [{"token": " x", "logprob": 0}]},
}


def test_ollama_is_given_the_code_below_as_a_suffix():
    with answering(OLLAMA) as (address, requests):
        assert pieces(ServerDecoder(address, False), "int ", 2, "}\n") == [("x", 1, ()), (" x", 1, ())]
    assert requests[-1][1].items() >= {"model": "own:latest", "prompt": "int x", "suffix": "\n}\n"}.items()


def test_ollama_is_given_no_special_token():
    with answering(OLLAMA) as (address, requests):
        pieces(ServerDecoder(address, False), f'a = "{SPECIAL}"; int ', 2, f"// {SPECIAL}\n")
    sent = json.dumps(requests[-1])
    assert SPECIAL not in sent and sent.count("endoftext") == 2


@pytest.mark.parametrize(
    ("answers", "model", "problem"),
    [
        ({}, "", "neither"),
        ({"/props": "/elsewhere"}, "", "status 307"),
        (OLLAMA, "big:cloud", "local models: own:latest$"),
        ({**OLLAMA, "/api/generate": {"response": "x"}}, "own", "no probabilities"),
    ],
)
def test_a_server_that_will_not_do_is_refused(answers, model, problem):
    with answering(answers) as (address, requests), pytest.raises(ForetypeError, match=problem):
        ServerDecoder(f"{address}#{model}", False)
    assert "/elsewhere" not in dict(requests)
