"""The main loop of a `Child`: pickled calls in, pickled answers out.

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
from collections.abc import Callable, Iterator
from io import BufferedReader
from typing import Any, BinaryIO

import psutil

from foretype_server.indexing.memory import release_free_memory

OVER_ITS_CAP = 3  # the exit status
_WATCH_SECONDS = 0.05
_PAUSE_SECONDS = 0.01


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in a terminal is for the server
    calls, answers = take_standard_streams()
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(calls, inbox.put), daemon=True).start()
    if most_bytes := int(sys.argv[1]):
        threading.Thread(target=_watch_memory, args=(most_bytes,), daemon=True).start()
    try:
        for answer in _answers(inbox):
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
    finally:
        os._exit(1)


def take_standard_streams() -> tuple[BufferedReader, BinaryIO]:
    """Returns private copies of stdin and stdout, which no stray print or child process can disturb."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


def _next_call(inbox: "queue.SimpleQueue[Any]") -> Any:
    """Waits for a call. In a pause it frees memory, since the server is then busy and needs it."""
    try:
        return inbox.get(timeout=_PAUSE_SECONDS)
    except queue.Empty:
        release_free_memory()
        return inbox.get()


def _answers(inbox: "queue.SimpleQueue[Any]") -> Iterator[tuple[str | None, Any]]:
    """Yields a failure or a result for each call. A call of None asks the last generator for an item."""
    items: Iterator[Any] = iter(())
    while True:
        function = _next_call(inbox)
        try:
            result = function() if function else next(items, None)
            if isinstance(result, Iterator):
                items, result = result, None
            yield None, result
        except Exception as error:
            traceback.print_exc()
            yield f"{type(error).__name__}: {error}", None
        function = result = None  # they may hold whole networks


def listen(calls: BinaryIO, take: Callable[[Any], None]) -> None:
    """Receives calls, and ends this process when the pipe closes, however the server ended."""
    try:
        while True:
            take(pickle.load(calls))
    finally:
        os._exit(0)


def _watch_memory(most_bytes: int) -> None:
    """Ends this process once it is over its cap. macOS enforces no rlimit on memory, and Windows has none."""
    process = psutil.Process()
    while process.memory_info().rss <= most_bytes:
        time.sleep(_WATCH_SECONDS)
    os._exit(OVER_ITS_CAP)


if __name__ == "__main__":
    main()
