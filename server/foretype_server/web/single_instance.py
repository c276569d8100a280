"""Makes this process the state folder's one service: the lock, the port, and the files that point to it."""

import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from foretype_models.errors import ForetypeError
from foretype_models.tensors.tensor_file import write_atomically
from foretype_server.web.address import FORMAT, HOST, Address, address_file


def link_file() -> Path:
    """The file that leads a browser to the page. A link on its command line would show others the token."""
    return address_file().with_suffix(".html")


def link(address: Address) -> str:
    """The page's address. The token is in the fragment, which a browser sends to nobody."""
    return f"http://{HOST}:{address.port}/#{address.token}"


@contextmanager
def single_instance(port: int) -> Iterator[tuple[socket.socket, Address]]:
    home = address_file().parent
    with ExitStack() as held:
        try:
            home.mkdir(0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(home / "service.lock", mode=0o600).acquire(blocking=False))
            listener = held.enter_context(_listen(port))
            token, proof = secrets.token_urlsafe(), secrets.token_urlsafe()
            address = Address(listener.getsockname()[1], os.getpid(), token, proof)
            forward = f'<meta http-equiv="refresh" content="0; url={link(address)}">'
            page = f"<!doctype html><!-- {FORMAT} --><title>Foretype</title>{forward}\n"
            held.enter_context(_published(link_file(), page.encode()))
            held.enter_context(_published(address_file(), address.to_bytes()))
        except Timeout:
            raise ForetypeError(f"a service is already running for {home}{_whereabouts()}") from None
        except OSError as error:
            raise ForetypeError(f"the service cannot write in {home}: {error.strerror}") from None
        yield listener, address


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise ForetypeError(f"cannot listen on port {port}: {reason}. --port 0 picks a free one") from None
    # Connections inherit it. asyncio sets it only on sockets that name their protocol, and this does not.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _published(file: Path, content: bytes) -> Iterator[None]:
    if os.path.lexists(file) and FORMAT.encode() not in file.read_bytes():
        raise ForetypeError(f"{file} is not Foretype's: move it away, or choose another state folder")
    write_atomically(file, content)
    try:
        yield
    finally:
        with suppress(OSError):
            file.unlink()


def _whereabouts() -> str:
    with suppress(ForetypeError):
        running = Address.read()
        return f" (process {running.pid}, port {running.port})"
    return ""
