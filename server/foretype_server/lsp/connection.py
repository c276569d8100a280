"""JSON-RPC on pygls. One thread reads messages, and another does all the rest."""

import json
import logging
import sys
import threading
import time
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

import cattrs
from lsprotocol.types import (
    CANCEL_REQUEST,
    TEXT_DOCUMENT_COMPLETION,
    TEXT_DOCUMENT_INLINE_COMPLETION,
    WINDOW_SHOW_MESSAGE,
    MessageType,
)
from pygls import exceptions
from pygls.protocol import JsonRPCProtocol
from pygls.server import JsonRPCServer

from foretype_models.errors import ForetypeError
from foretype_server.lsp.scheduler import Job, JobQueue, Priority, RequestScheduler
from foretype_server.lsp.staleness import EMPTY_ANSWERS, is_outdated
from foretype_server.lsp.uris import UriSpellings
from foretype_server.lsp.validation import check_params, envelope_problem, id_of, is_response

Json = dict[str, Any]
Handler = Callable[[Json], object]

_MOST_WAITING = 1024  # jobs, before the reading thread waits
_MOST_UNANSWERED = 64  # of the server's own requests


class _Interrupted(BaseException):
    """The request being handled gives way. As with asyncio's cancellation, no handler is to catch this."""

    def __init__(self, lets_one_pass: bool = False) -> None:
        self.lets_one_pass = lets_one_pass  # it resumes after the message that waits behind it


class Connection(JsonRPCProtocol):
    """Routes one client's messages to handlers. Payloads stay dicts: lsprotocol's classes cost too much."""

    def __init__(self, server: JsonRPCServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        self.on_answer: Callable[[str, float], None] | None = None  # the method, and seconds since it came
        self.on_message: Callable[[], None] = lambda: None  # on the reading thread, once it is queued
        self._handlers: Mapping[str, Handler] = {}
        self._refusal: type[exceptions.JsonRpcException] = exceptions.JsonRpcMethodNotFound
        self._scheduler, self._queue = RequestScheduler(), JobQueue(priority=self._priority)
        self._spellings = UriSpellings()
        self._is_stopped = False
        self._inbox: deque[Json] = deque()  # requests and notifications that wait their turn
        self._handled: Json = {}  # the latest request to reach a handler
        self._wanted: set[int | str] = set()  # the ids of those that are not cancelled
        self._unanswered: dict[int | str, Future[Any]] = {}  # the server's own requests

    @staticmethod
    def create(beside: "Connection | None" = None) -> "Connection":
        """Makes a connection. With `beside`, the thread that runs that one's `work` serves this one too."""
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs payloads, which hold the user's code
        protocol = JsonRPCServer(Connection, cattrs.Converter).protocol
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
        """Queues a job to run between two messages. Any thread may call this."""
        self._scheduler.post(self._queue, job)

    def set_idle_work(self, work: Callable[[], Iterator[None]] | None) -> None:
        """After each job `work` starts anew, and its steps are taken while no other job waits."""
        self._queue.idle_work = work

    def stop(self) -> None:
        """Makes `work` return once the jobs posted so far are done. Any thread may call this."""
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
        """Sends a request to the client. The oldest is given up if too many are unanswered."""
        if len(self._unanswered) >= _MOST_UNANSWERED:
            self._settle(next(iter(self._unanswered)), {"error": None})
        number = str(uuid.uuid4())
        self._unanswered[number] = self.send_request(method, params, msg_id=number)
        return self._unanswered[number]

    def warn(self, message: str) -> None:
        self.notify(WINDOW_SHOW_MESSAGE, {"type": MessageType.Warning, "message": f"Foretype: {message}"})

    def receive(self, body: str | bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._enqueue(partial(self._refuse, None, exceptions.JsonRpcParseError()))
        else:
            self.handle_message(message)

    def handle_message(self, message: Any) -> None:
        """Queues a message. This runs on the reading thread, so a cancellation overtakes its request."""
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
            self._spellings.unify(message)
            self._inbox.append(message)
            self._enqueue(partial(self._dispatch, time.perf_counter()))
            self.on_message()

    def abandon_requests(self) -> None:
        """Drops the waiting requests of a client that has left. Its edits and saves still count."""
        self._wanted.clear()

    def give_way(self) -> None:
        """Interrupts the request being handled if its document has changed, or a more urgent one waits."""
        waiting = list(self._inbox)
        if waiting and waiting[0]["method"] == TEXT_DOCUMENT_COMPLETION:
            raise _Interrupted(lets_one_pass=True)
        if is_outdated(self._handled, waiting) or self._scheduler.is_slice_over(self._queue):
            raise _Interrupted

    def give_way_to_all(self) -> None:
        """For ghost text that only waits for the model. TimeoutError once newer ghost text is asked for."""
        waiting = list(self._inbox)
        if self._handled["id"] not in self._wanted or is_outdated(self._handled, waiting):
            raise _Interrupted
        if any(it["method"] == TEXT_DOCUMENT_INLINE_COMPLETION for it in waiting):
            raise TimeoutError
        if waiting or self._scheduler.is_wait_over(self._queue):
            raise _Interrupted(lets_one_pass=bool(waiting))

    def _priority(self) -> Priority:
        """Ghost text can wait, unless another message waits behind it."""
        is_ghost = len(self._inbox) == 1 and self._inbox[0]["method"] == TEXT_DOCUMENT_INLINE_COMPLETION
        return Priority.LOW if is_ghost else Priority.HIGH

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
            with suppress(exceptions.JsonRpcException):
                self._call_handler(method, params)
            return
        may_drop = method in EMPTY_ANSWERS and method in self._handlers
        if number not in self._wanted:
            self._refuse(number, exceptions.JsonRpcRequestCancelled())
        elif may_drop and is_outdated(message, list(self._inbox)):
            self._respond(number, result=EMPTY_ANSWERS[method])
        else:
            try:
                self._handled = message
                self._respond(number, result=self._call_handler(method, params))
            except _Interrupted as interrupted:
                self._inbox.insert(int(interrupted.lets_one_pass), message)
                self.post(partial(self._dispatch, came_at))
                return
            except exceptions.JsonRpcException as error:
                self._refuse(number, error)
            if self.on_answer:
                self.on_answer(method, time.perf_counter() - came_at)

    def _call_handler(self, method: str, params: Json) -> object:
        """Returns the handler's result. Whatever goes wrong is raised as an error of JSON-RPC."""
        if method not in self._handlers:
            raise self._refusal
        try:
            check_params(method, params)
            return self._handlers[method](params)
        except exceptions.JsonRpcException:
            raise
        except ForetypeError as error:
            raise exceptions.JsonRpcInternalError(str(error)) from None
        except Exception as error:
            log_fault(method, error)
            raise exceptions.JsonRpcInternalError(f"{method} failed: see Foretype's log") from None

    def _settle(self, number: int | str, response: Json) -> None:
        if (reply := self._unanswered.pop(number, None)) is None:
            return
        if "error" in response:
            reply.set_exception(exceptions.JsonRpcException("refused"))
        else:
            reply.set_result(response["result"])

    def _refuse(self, number: int | str | None, error: exceptions.JsonRpcException) -> None:
        self._respond(number, error={"code": error.code, "message": error.message})

    def _respond(self, number: int | str | None, **outcome: object) -> None:
        self._wanted.discard(number)  # first, since the client may use the id again at once
        # pygls has no public way to answer a request that it did not dispatch. A test pins this one.
        self._send_data({"jsonrpc": "2.0", "id": number, **outcome})


def log_fault(during: str, error: Exception) -> None:
    """Logs where an exception arose, without its message, which may quote the user's code."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    with suppress(OSError):  # a full or closed log must not end the thread that serves every editor
        print(f"foretype: {type(error).__name__} in {during}\n{frames}", end="", file=sys.stderr, flush=True)
