"""JSON-RPC on pygls, with plain dicts for payloads. One thread reads, and another does all the rest."""

import logging
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from queue import SimpleQueue
from typing import Any

import attrs
import cattrs
from lsprotocol.types import CANCEL_REQUEST, ResponseError
from pygls import exceptions
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage, JsonRPCResponseMessage
from pygls.server import JsonRPCServer

from foretype_models.errors import ForetypeError

Json = dict[str, Any]
Handler = Callable[[Json], object]


class Connection(JsonRPCProtocol):
    """Converting payloads to lsprotocol's classes and back would cost more than the rest of the edge."""

    def __init__(self, server: JsonRPCServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        self._handlers: Mapping[str, Handler] = {}
        self._refusal: type[exceptions.JsonRpcException] = exceptions.JsonRpcMethodNotFound
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._wanted: set[int | str] = set()  # requests that wait their turn and are not cancelled

    @staticmethod
    def create() -> "Connection":
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs payloads, which hold the user's code
        protocol = JsonRPCServer(Connection, _shallow_converter).protocol
        assert isinstance(protocol, Connection)
        return protocol

    def route(
        self,
        handlers: Mapping[str, Handler],
        otherwise: type[exceptions.JsonRpcException] = exceptions.JsonRpcMethodNotFound,
    ) -> None:
        """Replaces all handlers. Any other request gets the error, and any other notification is dropped."""
        self._handlers, self._refusal = handlers, otherwise

    def post(self, job: Callable[[], object]) -> None:
        """Any thread may call this. The job runs between two messages."""
        self._jobs.put(job)

    def stop(self) -> None:
        """Any thread may call this. `work` returns once the jobs posted so far are done."""
        self._jobs.put(None)

    def work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except BrokenPipeError:
                return
            except Exception as error:
                _log_fault("a message", error)

    def structure_message(self, data: Json) -> Json:
        return data

    def handle_message(self, message: Any) -> None:
        """Runs on the reading thread, so that a cancellation overtakes a request that is still waiting."""
        if message.get("method") == CANCEL_REQUEST:
            self._wanted.discard(message["params"]["id"])
            return
        if "method" in message and "id" in message:
            self._wanted.add(message["id"])
        self.post(partial(self._dispatch, message))

    def reject_unreadable(self, error: Exception, source: object) -> None:
        print(f"foretype: skipped a malformed message ({type(error).__name__})", file=sys.stderr)

    def _dispatch(self, message: Json) -> None:
        method, params = message.get("method"), message.get("params") or {}
        if method is None:
            refusal = (
                ResponseError(exceptions.JsonRpcException.CODE, "refused") if "error" in message else None
            )
            self._handle_response(message["id"], message.get("result"), refusal)
        elif "id" not in message:
            self._handle_notification(method, params)
        elif message["id"] in self._wanted:
            self._wanted.discard(message["id"])
            self._handle_request(message["id"], method, params)
        else:
            self._send_response(message["id"], error=exceptions.JsonRpcRequestCancelled().to_response_error())

    def _get_handler(self, feature_name: str) -> Handler:
        if feature_name not in self._handlers:
            raise self._refusal
        return partial(_guarded, feature_name, self._handlers[feature_name])


def _guarded(method: str, handler: Handler, params: Json) -> object:
    try:
        return handler(params)
    except ForetypeError as error:
        raise exceptions.JsonRpcInternalError(str(error)) from None
    except Exception as error:
        _log_fault(method, error)
        raise exceptions.JsonRpcInternalError(f"{method} failed: see Foretype's log") from None


def _shallow_converter() -> cattrs.Converter:
    converter = cattrs.Converter()
    for envelope in (JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage):
        converter.register_unstructure_hook(envelope, partial(attrs.asdict, recurse=False))
    return converter


def _log_fault(during: str, error: Exception) -> None:
    """Without the exception's own message, which may quote the user's code."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"foretype: {type(error).__name__} in {during}\n{frames}", end="", file=sys.stderr, flush=True)
