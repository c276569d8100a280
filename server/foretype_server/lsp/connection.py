"""JSON-RPC on pygls, with plain dicts for payloads. One thread reads, and another does all the rest."""

import json
import logging
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

import attrs
import cattrs
from lsprotocol.types import CANCEL_REQUEST, ResponseError
from pygls import exceptions
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage, JsonRPCResponseMessage
from pygls.server import JsonRPCServer

from foretype_models.errors import ForetypeError
from foretype_server.lsp.scheduler import Job, JobQueue, RequestScheduler
from foretype_server.lsp.staleness import EMPTY_ANSWERS, is_outdated
from foretype_server.lsp.validation import check_params, envelope_problem, id_of, is_response

Json = dict[str, Any]
Handler = Callable[[Json], object]

_MOST_WAITING = 1024  # jobs, before the reading thread waits
_MOST_UNANSWERED = 64  # of the server's own requests


class Connection(JsonRPCProtocol):
    """Converting payloads to lsprotocol's classes and back would cost more than the rest of the edge."""

    def __init__(self, server: JsonRPCServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        self.on_answer: Callable[[str, float], None] | None = None  # the method, and seconds since it came
        self._handlers: Mapping[str, Handler] = {}
        self._refusal: type[exceptions.JsonRpcException] = exceptions.JsonRpcMethodNotFound
        self._scheduler, self._queue = RequestScheduler(), JobQueue()
        self._is_stopped = False
        self._inbox: deque[Json] = deque()  # requests and notifications that wait their turn
        self._wanted: set[int | str] = set()  # the ids of those that are not cancelled

    @staticmethod
    def create(beside: "Connection | None" = None) -> "Connection":
        """The `work` of `beside` does this one's jobs too."""
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs payloads, which hold the user's code
        protocol = JsonRPCServer(Connection, _shallow_converter).protocol
        assert isinstance(protocol, Connection)
        if beside:
            protocol._scheduler = beside._scheduler
        return protocol

    @property
    def jobs_waiting(self) -> int:
        return len(self._queue.jobs)

    def route(
        self,
        handlers: Mapping[str, Handler],
        otherwise: type[exceptions.JsonRpcException] = exceptions.JsonRpcMethodNotFound,
    ) -> None:
        """Replaces all handlers. Any other request gets the error, and any other notification is dropped."""
        self._handlers, self._refusal = handlers, otherwise

    def post(self, job: Job) -> None:
        """Any thread may call this. The job runs between two messages."""
        self._scheduler.post(self._queue, job)

    def set_spare_work(self, work: Callable[[], Iterator[None]] | None) -> None:
        """After each job `work` starts anew, and its steps are taken while no other job waits."""
        self._queue.spare_work = work

    def stop(self) -> None:
        """Any thread may call this. `work` returns once the jobs posted so far are done."""
        self.post(partial(setattr, self, "_is_stopped", True))

    def work(self) -> None:
        while not self._is_stopped:
            try:
                self._scheduler.take_one()
            except BrokenPipeError:
                return
            except Exception as error:
                log_fault("a message", error)

    def ask(self, method: str, params: Json) -> Future[Any]:
        """Sends a request. A client that never answers must not make them pile up."""
        if len(self._request_futures) >= _MOST_UNANSWERED:
            self._settle(next(iter(self._request_futures)), {"error": None})
        return self.send_request(method, params)

    def receive(self, body: str | bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._enqueue(partial(self._refuse, None, exceptions.JsonRpcParseError()))
        else:
            self.handle_message(message)

    def handle_message(self, message: Any) -> None:
        """Runs on the reading thread, so that a cancellation overtakes a request that is still waiting."""
        if is_response(message):
            if (answered := id_of(message)) is not None:
                self._enqueue(partial(self._settle, answered, message))
        elif problem := envelope_problem(message):
            self._enqueue(partial(self._refuse, id_of(message), problem))
        elif message["method"] == CANCEL_REQUEST and "id" not in message:
            self._wanted.discard(id_of(message.get("params")))
        else:
            if "id" in message:
                self._wanted.add(message["id"])
            self._inbox.append(message)
            self._enqueue(partial(self._dispatch, time.perf_counter()))

    def abandon_requests(self) -> None:
        """Nobody is left to read the answers. Edits and saves that wait still count."""
        self._wanted.clear()

    def _enqueue(self, job: Job) -> None:
        self.post(job)
        if self.jobs_waiting > _MOST_WAITING:
            drained = threading.Event()
            self.post(drained.set)
            drained.wait()

    def _dispatch(self, came_at: float) -> None:
        message = self._inbox.popleft()
        method, params, number = message["method"], message.get("params") or {}, message.get("id")
        if number is None:
            self._handle_notification(method, params)
            return
        is_wanted = number in self._wanted
        self._wanted.discard(number)
        may_drop = method in EMPTY_ANSWERS and method in self._handlers
        if not is_wanted:
            self._refuse(number, exceptions.JsonRpcRequestCancelled())
        elif may_drop and is_outdated(message, list(self._inbox)):
            self._send_response(number, EMPTY_ANSWERS[method])
        else:
            self._handle_request(number, method, params)
            if self.on_answer:
                self.on_answer(method, time.perf_counter() - came_at)

    def _settle(self, number: int | str, response: Json) -> None:
        refusal = ResponseError(exceptions.JsonRpcException.CODE, "refused") if "error" in response else None
        self._handle_response(number, response.get("result"), refusal)

    def _refuse(self, number: int | str | None, error: exceptions.JsonRpcException) -> None:
        self._send_data(
            {"jsonrpc": "2.0", "id": number, "error": {"code": error.code, "message": error.message}}
        )

    def _get_handler(self, feature_name: str) -> Handler:
        if feature_name not in self._handlers:
            raise self._refusal
        return partial(_guarded, feature_name, self._handlers[feature_name])


def _guarded(method: str, handler: Handler, params: Json) -> object:
    try:
        check_params(method, params)
        return handler(params)
    except exceptions.JsonRpcException:
        raise
    except ForetypeError as error:
        raise exceptions.JsonRpcInternalError(str(error)) from None
    except Exception as error:
        log_fault(method, error)
        raise exceptions.JsonRpcInternalError(f"{method} failed: see Foretype's log") from None


def _shallow_converter() -> cattrs.Converter:
    converter = cattrs.Converter()
    for envelope in (JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage):
        converter.register_unstructure_hook(envelope, partial(attrs.asdict, recurse=False))
    return converter


def log_fault(during: str, error: Exception) -> None:
    """Without the exception's own message, which may quote the user's code."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    with suppress(OSError):  # a full or closed log must not end the thread that serves every editor
        print(f"foretype: {type(error).__name__} in {during}\n{frames}", end="", file=sys.stderr, flush=True)
