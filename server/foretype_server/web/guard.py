"""Lets in only the user's own programs and the service's own page."""

import hmac
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foretype_server.web.address import HOST, Address

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cache-control", b"no-store"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


class Guard:
    def __init__(self, app: ASGIApp, address: Address, open_paths: Collection[str]) -> None:
        """`open_paths` need no token, since a browser must load them before it can send one."""
        self._app, self._open_paths = app, open_paths
        self._credentials = f"Bearer {address.token}".encode()
        ports = [f":{address.port}", *([""] if address.port == 80 else [])]
        self._hosts = {name + port for name in (HOST, "localhost") for port in ports}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._refusal(scope) or self._app
        await app(scope, receive, send_with_policy if scope["type"] == "http" else send)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host not in self._hosts:  # another site's name can be made to resolve to this machine
            return PlainTextResponse("The Host header must name the service.", 403)
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            return PlainTextResponse("Other sites may not use the service.", 403)
        if scope["type"] == "http" and scope["path"] in self._open_paths:
            return None
        if not hmac.compare_digest(headers.get("authorization", "").encode("latin-1"), self._credentials):
            return PlainTextResponse("The token is missing or wrong.", 401, {"WWW-Authenticate": "Bearer"})
        return None
