"""What runs in a `Child`: pickled calls in, pickled answers out. The argument only labels it in `ps`."""

import os
import pickle
import queue
import signal
import threading
import traceback
from typing import Any, BinaryIO


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in a terminal is for the server
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a library reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls, inbox), daemon=True).start()
    try:
        while True:
            pickle.dump(_answer(*inbox.get()), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
    finally:
        os._exit(1)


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


if __name__ == "__main__":
    main()
