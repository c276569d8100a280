"""`foretype serve --connect`: relays an editor's stdio to the service. It loads no model and no pygls."""

import hmac
import json
import logging
import os
import select
import socket
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from foretype_models.errors import ForetypeError
from foretype_server.lsp.framing import SKIPPED_WARNING, messages
from foretype_server.web.address import HOST, NOT_SHUT_DOWN, PROOF_HEADER, SHUT_DOWN, Address

SERVICE_LOST = 75  # the exit status on which the plugins start again
_PATIENCE_SECONDS = 10
_GRACE_SECONDS = 0.5
_writing = threading.Lock()


def relay_if_possible() -> None:
    """Relays until the end. If no service can be used, it tells the editor and returns, with stdin unread."""
    logging.getLogger("websockets").disabled = True
    with ExitStack() as held:
        try:
            service = _reach(Address.read(), held)
        except ForetypeError as error:
            with suppress(OSError):  # LSP allows a message once `initialize` is sent; Windows cannot tell
                select.select([sys.stdin], [], [])
            _warn(f"This editor runs a server of its own: {error}. `foretype serve --http` starts a service.")
            return
        _relay(service)


def _reach(address: Address, held: ExitStack) -> ClientConnection:
    """Connects to the service, and checks its proof: another program may have taken a dead one's port."""
    stranger = ForetypeError(f"what listens on port {address.port} is not the service")
    try:
        # Given a socket, the library uses no proxy and follows no redirect.
        link = held.enter_context(socket.create_connection((HOST, address.port), _PATIENCE_SECONDS))
        link.settimeout(None)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        service = held.enter_context(
            connect(
                f"ws://{HOST}:{address.port}/lsp",
                sock=link,
                additional_headers={"Authorization": f"Bearer {address.token}"},
                compression=None,
                open_timeout=_PATIENCE_SECONDS,
                close_timeout=1,
                ping_interval=None,
                max_size=None,
            )
        )
    except InvalidStatus as error:
        is_full = error.response.status_code == 503
        raise (ForetypeError("the service has too many editors") if is_full else stranger) from None
    except TimeoutError:
        raise ForetypeError("the service does not answer") from None
    except (OSError, OverflowError):
        raise ForetypeError("no service is running") from None
    except (WebSocketException, ValueError):
        raise stranger from None
    shown = "".join(service.response.headers.get_all(PROOF_HEADER)) if service.response else ""
    if not hmac.compare_digest(shown.encode(errors="replace"), address.proof.encode()):
        raise stranger
    return service


def _relay(service: ClientConnection) -> NoReturn:
    threading.Thread(target=_forward_input, args=[service], daemon=True).start()
    status = 1
    try:
        while True:
            _write(service.recv(decode=False))
    except ConnectionClosed as closed:
        code = closed.rcvd.code if closed.rcvd else None
        status = 0 if code == SHUT_DOWN else 1 if code == NOT_SHUT_DOWN else SERVICE_LOST
        if status == SERVICE_LOST:
            _warn("The connection to the service has ended. Completions return when the server restarts.")
    finally:
        os._exit(status)


def _forward_input(service: ClientConnection) -> None:
    try:
        with suppress(FileNotFoundError):  # the working folder may be deleted
            service.send(_notification("foretype/workingFolder", path=str(Path.cwd())))
        for body in messages(partial(os.read, sys.stdin.fileno()), partial(_warn, SKIPPED_WARNING)):
            service.send(body)  # as a binary frame, so that bad UTF-8 is only a parse error
    except ConnectionClosed:
        return  # the other thread says why
    except OSError:
        pass
    time.sleep(_GRACE_SECONDS)  # after `exit`, the service's close code decides the exit status
    os._exit(1)


def _notification(method: str, **params: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode()


def _warn(message: str) -> None:
    _write(_notification("window/showMessage", type=2, message=f"Foretype: {message}"))


def _write(body: bytes) -> None:
    with _writing:
        sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sys.stdout.buffer.flush()
