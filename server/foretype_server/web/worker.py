"""The thread that runs the engine for all editors, so that the event loop only moves bytes."""

import asyncio
import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from foretype_server.engine.pool import ProjectPool
from foretype_server.engine.process_state import ProcessState
from foretype_server.engine.session import Session
from foretype_server.indexing.memory import release_free_memory
from foretype_server.lsp.connection import Connection
from foretype_server.lsp.metrics import ServiceMetrics

_Result = TypeVar("_Result")

_SECONDS_UNTIL_COLLECTING = 2.0  # by then a closed project's threads have ended


class Worker:
    def __init__(self) -> None:
        self.shared, self.metrics = ProcessState(ProjectPool(is_shared=True)), ServiceMetrics()
        self.connection = Connection.create()  # the service's own turn, which its page uses
        # It keeps the shipped model and the JDK loaded while no editor is there.
        self.session = Session({"model": "off"}, lambda _: None, lambda: None, self.shared)
        self._collection: asyncio.TimerHandle | None = None
        self._thread = threading.Thread(target=self.connection.work, name="worker", daemon=True)
        gc.freeze()  # only now: what is frozen later would outlive its editor
        self._thread.start()

    async def run(self, job: Callable[[], _Result], behind: Connection | None = None) -> _Result:
        """The job's result, once that connection's earlier jobs are done. It runs even if nobody waits."""
        outcome: Future[_Result] = Future()
        outcome.set_running_or_notify_cancel()

        def settle() -> None:
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

        (behind or self.connection).post(settle)
        return await asyncio.wrap_future(outcome)

    def collect_soon(self) -> None:
        """Frees what an editor has left. It holds cycles, which an idle process never collects by itself."""
        if self._collection:
            self._collection.cancel()
        loop = asyncio.get_running_loop()
        self._collection = loop.call_later(_SECONDS_UNTIL_COLLECTING, self.connection.post, _collect)

    def close(self, timeout: float) -> None:
        self.connection.post(self.session.end)
        self.connection.stop()
        self._thread.join(timeout)


def _collect() -> None:
    gc.collect()
    release_free_memory()
