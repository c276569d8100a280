"""The two transports of LSP messages: a pair of pipes, and a WebSocket."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Protocol

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection


class Channel(Protocol):
    def send(self, body: bytes) -> None:
        """Sends one message. If the other side has gone, `bodies` shows that by ending."""

    def bodies(self) -> Iterator[bytes]:
        """The messages that arrive, until the other side ends."""


class Pipes:
    def __init__(self, outgoing: IO[bytes], incoming: IO[bytes]) -> None:
        self._outgoing, self._incoming = outgoing, incoming

    def send(self, body: bytes) -> None:
        with suppress(OSError, ValueError):
            self._outgoing.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._outgoing.flush()

    def bodies(self) -> Iterator[bytes]:
        length = 0
        while header := self._incoming.readline():
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
            elif header == b"\r\n":
                yield self._incoming.read(length)


class Socket:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection

    def send(self, body: bytes) -> None:
        with suppress(ConnectionClosed):
            self._connection.send(body, text=True)

    def bodies(self) -> Iterator[bytes]:
        with suppress(ConnectionClosed):
            for frame in self._connection:
                assert isinstance(frame, str), "LSP travels in text frames"
                yield frame.encode()
