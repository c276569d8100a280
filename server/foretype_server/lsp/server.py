"""One editor's conversation from `initialize` to `exit`, and which method goes where."""

import gc
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcServerNotInitialized

from foretype_server.engine.process_state import ProcessState
from foretype_server.engine.session import Session
from foretype_server.lsp.acceptance import ACCEPTED, AcceptanceTracker, Command
from foretype_server.lsp.capabilities import FILE_WATCHERS, ClientCapabilities, server_capabilities
from foretype_server.lsp.completion import Completions
from foretype_server.lsp.connection import Connection, Json
from foretype_server.lsp.imports import ADD_IMPORTS, add_imports
from foretype_server.lsp.metrics import ServiceMetrics
from foretype_server.lsp.next_edit import next_edits
from foretype_server.lsp.status import StatusReporter
from foretype_server.lsp.sync import DocumentSync

_MOST_WARNINGS_KEPT = 1000


class Server:
    def __init__(
        self,
        connection: Connection,
        stop: Callable[[], None],
        watch_editor: Callable[[int], None],
        shared: ProcessState | None = None,
        metrics: ServiceMetrics | None = None,
    ) -> None:
        """`shared` and `metrics` are given where this is one of a service's editors."""
        self.is_shut_down = False
        self._connection = connection
        self._stop = stop
        self._watch_editor = watch_editor
        self._shared, self._metrics = shared, metrics
        self._working_folder = Path()
        self._session: Session | None = None
        self._status: StatusReporter | None = None
        self._warned: set[str] = set()
        early = {
            types.INITIALIZE: self._initialize,
            types.EXIT: self._exit,
            "foretype/workingFolder": self._move,
        }
        connection.route(early, otherwise=JsonRpcServerNotInitialized)

    def close(self) -> None:
        if self._status:
            self._status.stop()
        self._connection.set_idle_work(None)
        self._connection.on_message = lambda: None
        session, self._session = self._session, None
        if session:
            session.end()

    def _move(self, params: Json) -> None:
        self._working_folder = Path(params["path"])

    def _initialize(self, params: Json) -> Json:
        if params.get("processId"):
            self._watch_editor(int(params["processId"]))
        capabilities = ClientCapabilities.of(params.get("capabilities"))
        self.close()  # what an earlier attempt left, if it failed
        session = self._session = Session(
            params.get("initializationOptions"),
            self._warn,
            lambda: self._connection.post(self._refresh_status),
            self._shared,
            self._working_folder,
        )
        self._connection.set_idle_work(session.work_ahead)
        self._connection.on_message = session.ghosts.interrupt
        sync = DocumentSync(session, capabilities.encoding)
        sync.add_first_folders(params)
        commands = self._serve(session, sync, capabilities)
        if not self._shared:  # a service must be able to collect what an editor leaves
            gc.freeze()  # or every full collection would walk all that is loaded, during a keystroke
        return {
            "capabilities": server_capabilities(capabilities, commands),
            "serverInfo": {"name": "foretype", "version": version("foretype")},
        }

    def _serve(self, session: Session, sync: DocumentSync, capabilities: ClientCapabilities) -> list[str]:
        """Routes every method to its handler, and returns the names of the commands."""
        commands: dict[str, Command] = {ADD_IMPORTS: partial(add_imports, session, self._connection)}
        offers = AcceptanceTracker(self._metrics, commands[ADD_IMPORTS]) if self._metrics else None
        if offers:
            commands[ACCEPTED] = offers.accepted
        completions = Completions(session, capabilities, offers, self._connection)
        edits = partial(next_edits, session, self._connection.give_way)
        status = self._status = StatusReporter(
            self._connection, session, self._warn, capabilities.shows_progress
        )

        def initialized(params: Json) -> None:
            if capabilities.watches_files:
                registrations = {"registrations": [FILE_WATCHERS]}
                self._connection.ask(types.CLIENT_REGISTER_CAPABILITY, registrations)
            status.start()

        def configure(params: Json) -> None:
            session.configure(params.get("settings"))
            status.refresh()

        def execute(params: Json) -> None:
            if params["command"] not in commands:
                raise JsonRpcInvalidParams(f"Foretype's commands are: {', '.join(commands)}")
            commands[params["command"]](params.get("arguments") or [])

        self._connection.route(
            {
                types.INITIALIZE: _refuse_to_initialize_again,
                types.INITIALIZED: initialized,
                types.SHUTDOWN: self._shut_down,
                types.EXIT: self._exit,
                types.TEXT_DOCUMENT_DID_OPEN: sync.opened,
                types.TEXT_DOCUMENT_DID_CHANGE: sync.changed,
                types.TEXT_DOCUMENT_DID_SAVE: sync.saved,
                types.TEXT_DOCUMENT_DID_CLOSE: sync.closed,
                types.TEXT_DOCUMENT_COMPLETION: completions.complete,
                types.TEXT_DOCUMENT_INLINE_COMPLETION: completions.complete_inline,
                types.WORKSPACE_DID_CHANGE_CONFIGURATION: configure,
                types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.folders_changed,
                types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.files_changed,
                types.WORKSPACE_EXECUTE_COMMAND: execute,
                "foretype/cursor": sync.moved,
                "foretype/nextEdit": partial(edits, are_all_wanted=False),
                "foretype/allEdits": partial(edits, are_all_wanted=True),
                "foretype/dismissEdit": lambda _: session.forget_typing(),
                "foretype/status": status.answer,
                "foretype/forget": lambda _: session.forget(),
            }
        )
        return list(commands)

    def _shut_down(self, params: Json) -> None:
        self.is_shut_down = True
        self._connection.route({types.EXIT: self._exit}, otherwise=JsonRpcInvalidRequest)
        self.close()

    def _exit(self, params: Json) -> None:
        self._stop()

    def _refresh_status(self) -> None:
        if self._status:
            self._status.refresh()

    def _warn(self, message: str) -> None:
        """Shows a message once only, since an editor sends all its settings again whenever one changes."""
        if message not in self._warned:
            if len(self._warned) >= _MOST_WARNINGS_KEPT:
                self._warned.clear()
            self._warned.add(message)
            self._connection.warn(message)


def _refuse_to_initialize_again(params: Json) -> None:
    raise JsonRpcInvalidRequest("initialize may be sent only once")
