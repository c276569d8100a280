"""A real `foretype serve --http`, and clients that reach it over a socket or through the bridge."""

import http.client
import itertools
import json
import os
import queue
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from support.client import FORETYPE, PATIENCE, Client


class Service:
    def __init__(self, state):
        self.state = state
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = launch(state, "--http", "--port", "0", stderr=self._stderr)
        self.greeting = self.process.stdout.readline().decode()
        assert self.greeting, self.log()
        address = json.loads((state / "service.json").read_text())
        self.port, self.token = address["port"], address["token"]
        self.credentials = {"Authorization": f"Bearer {self.token}"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.terminate()

    def log(self):
        self._stderr.seek(0)
        return self._stderr.read().decode()

    def connect(self, headers=None, **options):
        headers = self.credentials if headers is None else headers
        uri = f"ws://127.0.0.1:{self.port}/lsp"
        options = {"open_timeout": PATIENCE, "close_timeout": 1, "ping_interval": None, **options}
        return connect(uri, additional_headers=headers, proxy=None, **options)

    def fetch(self, path, body=None, headers=None):
        """The response, with its body as `text`."""
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        link.request(
            "GET" if body is None else "POST", path, body, self.credentials if headers is None else headers
        )
        response = link.getresponse()
        response.text = response.read().decode()
        link.close()
        return response

    def status(self):
        return json.loads(self.fetch("/api/status").text)

    def project(self, root):
        return next((it for it in self.status()["projects"] if it["root"] == str(root)), None)

    def taken(self, kind):
        """How many were accepted, and how many offered."""
        minutes = self.status()["acceptance"][kind]
        return sum(it["accepted"] for it in minutes), sum(it["offered"] for it in minutes)


def launch(state, *arguments, **options):
    environment = {**os.environ, "FORETYPE_STATE_DIR": str(state)}
    command = [*FORETYPE, "serve", *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **options
    )


class _Indirect(Client):
    def _listen(self):
        self._received, self._replies = [], queue.Queue()
        self._writing, self._numbers = threading.Lock(), itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()


class BridgeClient(_Indirect):
    def __init__(self, state, cwd=None):
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = launch(state, "--connect", stderr=self._stderr, cwd=cwd)
        self._listen()


class SocketClient(_Indirect):
    def __init__(self, service):
        self._held = ExitStack()
        self.log, self.socket = service.log, self._held.enter_context(service.connect())
        self._listen()

    def write(self, body):
        self.socket.send(body, text=True)

    def close(self):
        self._held.close()

    def _read(self):
        with suppress(ConnectionClosed):
            for frame in self.socket:
                assert isinstance(frame, str)
                message = json.loads(frame)
                if "method" not in message:
                    self._replies.put(message)
                    continue
                self._received.append(message)
                if "id" in message:
                    self.send(id=message["id"], result=None)
        self._replies.put(None)
