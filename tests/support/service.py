"""A real `foretype serve --http`, and clients that reach it over a socket or through the bridge."""

import http.client
import json
import subprocess
import tempfile
from contextlib import ExitStack

from websockets.sync.client import connect

from benchmarks.client.channels import Socket
from benchmarks.client.process import with_state_in
from support.client import FORETYPE, PATIENCE, Client, Editor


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
    command = [*FORETYPE, "serve", *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=with_state_in(state), **options
    )


class BridgeClient(Client):
    def __init__(self, state, cwd=None):
        super().__init__(state, transport="--connect", cwd=cwd)


class SocketClient(Editor):
    def __init__(self, service):
        self._held = ExitStack()
        self.log, self.socket = service.log, self._held.enter_context(service.connect())
        super().__init__(Socket(self.socket))

    def close(self):
        self._held.close()
