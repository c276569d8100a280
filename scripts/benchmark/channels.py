"""The two ways in which messages travel."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Protocol

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection


class Channel(Protocol):
    def send(self, body: str) -> None: ...

    def bodies(self) -> Iterator[str | bytes]:
        """Ends when the server does."""


class Pipes:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self._to_server, self._from_server = to_server, from_server

    def send(self, body: str) -> None:
        data = body.encode()
        with suppress(OSError, ValueError):  # the reader reports a server's end
            self._to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
            self._to_server.flush()

    def bodies(self) -> Iterator[bytes]:
        length = 0
        while header := self._from_server.readline():
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
            elif header == b"\r\n":
                yield self._from_server.read(length)


class Socket:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection

    def send(self, body: str) -> None:
        with suppress(ConnectionClosed):
            self._connection.send(body)

    def bodies(self) -> Iterator[str | bytes]:
        with suppress(ConnectionClosed):
            yield from self._connection
