"""What runs in a `Child`: pickled calls in, pickled answers out.

The first argument caps its memory. The second only labels it in `ps`.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from typing import Any, BinaryIO

import psutil

from foretype_server.indexing.memory import release_free_memory

OVER_ITS_CAP = 3  # the exit status
_WATCH_SECONDS = 0.05
_PAUSE_SECONDS = 0.01


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in a terminal is for the server
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a library reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls, inbox), daemon=True).start()
    if most_bytes := int(sys.argv[1]):
        threading.Thread(target=_watch_memory, args=(most_bytes,), daemon=True).start()
    try:
        while True:
            pickle.dump(_answer(*_next_call(inbox)), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
    finally:
        os._exit(1)


def _next_call(inbox: "queue.SimpleQueue[Any]") -> Any:
    """A pause means that the server is answering keys or taking in a result, and needs the memory itself."""
    try:
        return inbox.get(timeout=_PAUSE_SECONDS)
    except queue.Empty:
        release_free_memory()
        return inbox.get()


def _answer(function: Any, args: Any, kwargs: Any) -> tuple[str | None, Any]:
    try:
        return None, function(*args, **kwargs)
    except Exception as error:
        traceback.print_exc()
        return f"{type(error).__name__}: {error}", None


def _listen(calls: BinaryIO, inbox: "queue.SimpleQueue[Any]") -> None:
    """However the server ends, its pipe closes. That ends this process too, even in the midst of a call."""
    try:
        while True:
            inbox.put(pickle.load(calls))
    finally:
        os._exit(0)


def _watch_memory(most_bytes: int) -> None:
    """An rlimit would be simpler, but macOS does not enforce that one and Windows has none."""
    process = psutil.Process()
    while process.memory_info().rss <= most_bytes:
        time.sleep(_WATCH_SECONDS)
    os._exit(OVER_ITS_CAP)


if __name__ == "__main__":
    main()
