"""The server as a process: it talks over stdin and stdout, and ends with its editor."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from io import BufferedReader
from typing import BinaryIO, NoReturn

import psutil
from lsprotocol import types
from pygls.io_ import StdoutWriter

from foretype_server.lsp.connection import Connection
from foretype_server.lsp.framing import SKIPPED_WARNING, messages
from foretype_server.lsp.server import Server

_POLL_SECONDS = 0.4
_GRACE_SECONDS = 1.2  # with one poll, within two seconds of the editor's end


def serve() -> NoReturn:
    sys.setswitchinterval(0.0005)  # a completion drops the GIL often, and must not wait 5 ms to get it back
    incoming, outgoing = _take_standard_streams()
    connection = Connection.create()
    connection.set_writer(StdoutWriter(outgoing))

    def stop() -> None:
        connection.stop()
        threading.Timer(_GRACE_SECONDS, os._exit, [1]).start()  # in case a request or the clean-up hangs

    def warn_of_skipping() -> None:
        shown = {"type": types.MessageType.Warning, "message": f"Foretype: {SKIPPED_WARNING}"}
        connection.post(partial(connection.notify, types.WINDOW_SHOW_MESSAGE, shown))

    def read() -> None:
        for body in messages(incoming.read1, warn_of_skipping):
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


def _take_standard_streams() -> tuple[BufferedReader, BinaryIO]:
    """Private copies, so that no stray print and no child process can disturb the protocol."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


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
