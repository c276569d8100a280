"""LSP over WebSocket: one `Server` for each editor, with bounds on what waits in either direction."""

import asyncio
from contextlib import suppress

from starlette.responses import PlainTextResponse
from starlette.websockets import WebSocket, WebSocketDisconnect

from foretype_server.lsp.connection import Connection
from foretype_server.lsp.framing import MAX_MESSAGE_BYTES
from foretype_server.lsp.server import Server
from foretype_server.web.address import NOT_SHUT_DOWN, PROOF_HEADER, SHUT_DOWN
from foretype_server.web.worker import Worker

MOST_EDITORS = 32
_MOST_WAITING = 256  # messages from one editor, before no more of them are read
_MOST_UNREAD_BYTES = 4_000_000  # of answers, before the editor is dropped
_READS_TOO_SLOWLY = 1008
_SECONDS_TO_CLOSE = 1.0


class Editors:
    def __init__(self, worker: Worker, proof: str) -> None:
        self.count = 0
        self._worker, self._proof = worker, proof

    async def serve(self, socket: WebSocket) -> None:
        if self.count >= MOST_EDITORS:
            refusal = PlainTextResponse(f"The service takes at most {MOST_EDITORS} editors.", 503)
            await socket.send_denial_response(refusal)
            return
        self.count += 1
        try:
            await socket.accept(headers=[(PROOF_HEADER.encode(), self._proof.encode())])
            await _Conversation(socket, self._worker).hold()
        finally:
            self.count -= 1
            self._worker.collect_soon()


class _Conversation:
    def __init__(self, socket: WebSocket, worker: Worker) -> None:
        self._socket, self._worker = socket, worker
        self._loop = asyncio.get_running_loop()
        self._outbox: asyncio.Queue[bytes | int] = asyncio.Queue()  # messages, and last a close code
        self._unread_bytes = 0
        self._overflowed: asyncio.Future[int | None] = self._loop.create_future()
        self._connection = Connection.create(beside=worker.connection)
        self._connection.set_writer(self, include_headers=False)
        self._connection.on_answer = worker.metrics.answered
        # The end of the socket says that an editor has died, so no process is watched.
        self._server = Server(self._connection, self.close, lambda _: None, worker.shared, worker.metrics)

    async def hold(self) -> None:
        tasks = [asyncio.create_task(self._receive()), asyncio.create_task(self._send()), self._overflowed]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._connection.abandon_requests()
            await self._worker.run(self._end, behind=self._connection)
        if code := next(filter(None, (task.result() for task in ended)), None):
            with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):  # the editor may be gone by now
                await asyncio.wait_for(self._socket.close(code), _SECONDS_TO_CLOSE)

    def write(self, data: bytes) -> None:
        """Queues a message. It is called on the worker's thread, which must never wait for an editor."""
        self._loop.call_soon_threadsafe(self._post, data)

    def close(self) -> None:
        code = SHUT_DOWN if self._server.is_shut_down else NOT_SHUT_DOWN
        self._loop.call_soon_threadsafe(self._outbox.put_nowait, code)

    def _end(self) -> None:
        self._connection.route({})
        self._server.close()

    def _post(self, data: bytes) -> None:
        if self._overflowed.done():
            return
        if self._unread_bytes > _MOST_UNREAD_BYTES:
            self._overflowed.set_result(_READS_TOO_SLOWLY)
        else:
            self._unread_bytes += len(data)
            self._outbox.put_nowait(data)

    async def _send(self) -> int | None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while isinstance(data := await self._outbox.get(), bytes):
                await self._socket.send_text(data.decode())
                self._unread_bytes -= len(data)
            return data
        return None

    async def _receive(self) -> int | None:
        connection, backlog = self._connection, 0
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            body = frame.get("text") or frame.get("bytes") or ""
            backlog = len(body) + (backlog if connection.jobs_waiting else 0)
            connection.receive(body)
            if connection.jobs_waiting >= _MOST_WAITING or backlog > MAX_MESSAGE_BYTES:
                await self._worker.run(lambda: None, behind=connection)
            else:
                await asyncio.sleep(0)  # `receive` does not yield to other editors while it has frames
        return None
