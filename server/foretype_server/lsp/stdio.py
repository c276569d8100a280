"""The server as a process: it talks over stdin and stdout, and ends with its editor."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import psutil
from pygls.io_ import StdoutWriter

from foretype_server.indexing.child_main import take_standard_streams
from foretype_server.lsp.connection import Connection
from foretype_server.lsp.framing import SKIPPED_WARNING, messages
from foretype_server.lsp.server import Server

_POLL_SECONDS = 0.4
_GRACE_SECONDS = 1.2  # with one poll, within two seconds of the editor's end


def serve() -> NoReturn:
    sys.setswitchinterval(0.0005)  # a completion drops the GIL often, and must not wait 5 ms to get it back
    incoming, outgoing = take_standard_streams()
    connection = Connection.create()
    connection.set_writer(StdoutWriter(outgoing))

    def stop() -> None:
        connection.stop()
        threading.Timer(_GRACE_SECONDS, os._exit, [1]).start()  # in case a request or the clean-up hangs

    def read() -> None:
        for body in messages(
            incoming.read1, lambda: connection.post(partial(connection.warn, SKIPPED_WARNING))
        ):
            connection.receive(body)

    server = Server(connection, stop, lambda editor: _stop_after(lambda: _outlive(editor), stop))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
    _stop_after(read, stop)
    try:
        connection.work()
        server.close()
    finally:
        os._exit(0 if server.is_shut_down else 1)  # a plain exit would wait for threads that never end


def _stop_after(task: Callable[[], None], stop: Callable[[], None]) -> None:
    def finish() -> None:
        try:
            task()
        finally:
            stop()

    threading.Thread(target=finish, daemon=True).start()


def _outlive(process_id: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        editor = psutil.Process(process_id)
        while editor.is_running() and editor.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    with contextlib.suppress(OSError):  # the editor may have held the other end of stderr
        print(f"foretype: the editor's process {process_id} is gone", file=sys.stderr)
