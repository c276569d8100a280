"""`foretype serve --http`: the service as a process."""

import asyncio
import os
import signal
import sys
from types import FrameType
from typing import NoReturn

import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute

from foretype_server.lsp.framing import MAX_MESSAGE_BYTES
from foretype_server.web.address import HOST, Address
from foretype_server.web.dashboard import PAGE_FILES, Dashboard
from foretype_server.web.editors import Editors
from foretype_server.web.guard import Guard
from foretype_server.web.single_instance import link, link_file, single_instance
from foretype_server.web.worker import Worker

_GRACE_SECONDS = 1


def serve(port: int) -> NoReturn:
    sys.setswitchinterval(0.0005)  # the event loop and the worker hand each message to and fro
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # until uvicorn listens for it
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with single_instance(port) as (listener, address):
        worker = Worker()
        _greet(address)
        _RestingServer(_config(worker, address)).run([listener])
        worker.close(_GRACE_SECONDS)
    os._exit(0)  # a plain exit would wait for threads that never end


def _config(worker: Worker, address: Address) -> uvicorn.Config:
    editors = Editors(worker, address.proof)
    app = Starlette(routes=[WebSocketRoute("/lsp", editors.serve), *Dashboard(worker, editors).routes()])
    return uvicorn.Config(
        Guard(app, address, PAGE_FILES),
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_ping_interval=None,  # on loopback a death closes the socket, and a suspended editor may stay
        ws_per_message_deflate=False,
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_level="error",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )


def _greet(address: Address) -> None:
    page = link(address) if sys.stdout.isatty() else link_file().as_uri()  # what is no terminal may be a log
    print(f"Foretype's service listens on {HOST}:{address.port}. Its page: {page}", flush=True)


class _RestingServer(uvicorn.Server):
    """A server that sleeps until it must exit. uvicorn's own loop wakes ten times a second to check."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._ended = asyncio.Event()

    async def main_loop(self) -> None:
        if sys.platform != "win32":  # makes a signal wake the loop, whichever thread receives it
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self._ended.set)
        await self._ended.wait()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        asyncio.get_running_loop().call_soon_threadsafe(self._ended.set)
