"""JSON over HTTP to one server. A request can be cancelled at any moment, which closes its connection."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import httpx2

from foretype_models.errors import ForetypeError

Json = dict[str, Any]

_POLL_SECONDS = 0.005
_TIMEOUT = httpx2.Timeout(120, connect=5)  # a server may first have to load its model


class RefusedError(ForetypeError):
    """The server answered with an error. Its text is left out, since it may quote the user's code."""

    def __init__(self, status: int) -> None:
        super().__init__(f"The server answered with status {status}")
        self.status = status


class Connection:
    def __init__(self, url: str, may_use_proxy: bool) -> None:
        self._loop = asyncio.new_event_loop()
        self._http = httpx2.AsyncClient(
            base_url=url,
            timeout=_TIMEOUT,
            trust_env=may_use_proxy,
            follow_redirects=False,  # code goes to the address that the user gave, and to no other
            limits=httpx2.Limits(max_keepalive_connections=0),  # llama.cpp drops one after each stream
        )

    def ask(self, path: str, body: Json | None = None) -> Json:
        """Returns the first object of the answer."""
        return next(iter(list(self.stream(path, body, lambda: False))), {})

    def stream(self, path: str, body: Json | None, is_cancelled: Callable[[], bool]) -> Iterator[Json]:
        """Yields the answer's objects, which come one to a line, as they are or as server-sent events."""
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        task = self._loop.create_task(self._receive(path, body, lines))
        task.add_done_callback(lambda _: lines.put_nowait(None))
        try:
            while (line := self._loop.run_until_complete(_next(lines, is_cancelled))) is not None:
                if line.startswith(("{", "data: {")):
                    yield _parsed(line.removeprefix("data: "))
            if task.done():
                task.result()
        except httpx2.HTTPError as error:
            raise ForetypeError(f"The server does not answer ({type(error).__name__})") from None
        finally:
            # The library can swallow a cancellation that comes just as it connects.
            while task.cancel():
                self._loop.run_until_complete(asyncio.wait([task], timeout=_POLL_SECONDS))

    async def _receive(self, path: str, body: Json | None, lines: "asyncio.Queue[str | None]") -> None:
        async with self._http.stream("GET" if body is None else "POST", path, json=body) as response:
            if not response.is_success:
                raise RefusedError(response.status_code)
            rest = b""
            async for data in response.aiter_bytes():  # its `aiter_lines` would also split at U+2028
                *whole, rest = (rest + data).split(b"\n")
                for line in whole:
                    lines.put_nowait(line.decode(errors="replace"))
            lines.put_nowait(rest.decode(errors="replace"))


async def _next(lines: "asyncio.Queue[str | None]", is_cancelled: Callable[[], bool]) -> str | None:
    while not is_cancelled():
        with suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                return await lines.get()
    return None


def _parsed(line: str) -> Json:
    try:
        found: Json = json.loads(line)
    except ValueError:
        raise ForetypeError("The server's answer is not that of llama.cpp or Ollama") from None
    return found
