"""The model's process: it loads the model, then does jobs until the server's end of the pipe closes."""

import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable

from foretype_models.errors import ForetypeError
from foretype_server.hosting.child.jobs import JobQueue
from foretype_server.hosting.child.loading import load
from foretype_server.hosting.messages import Fault, Load
from foretype_server.hosting.status import ModelState, ModelStatus
from foretype_server.indexing.child_main import listen, take_standard_streams
from foretype_server.indexing.memory import release_free_memory


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in a terminal is for the server
    incoming, outgoing = take_standard_streams()
    request, jobs, sending = pickle.load(incoming), JobQueue(), threading.Lock()
    threading.Thread(target=listen, args=(incoming, jobs.put), daemon=True).start()

    def send(message: object) -> None:
        with sending:  # downloads report from several threads
            pickle.dump(message, outgoing, pickle.HIGHEST_PROTOCOL)
            outgoing.flush()

    try:
        _serve(request, jobs, send)
    except ForetypeError as error:
        send(ModelStatus(ModelState.FAILED, error=f"{error}."))
    except ModuleNotFoundError as error:  # the libraries have no wheels for some systems
        send(ModelStatus(ModelState.FAILED, error=f"It needs {error.name}, which is not installed here."))
    except Exception as error:
        send(_fault(error))
        reason = (isinstance(error, OSError) and error.strerror) or type(error).__name__
        send(ModelStatus(ModelState.FAILED, error=f"It could not be loaded: {reason}."))
    finally:
        os._exit(0)


def _serve(request: Load, jobs: JobQueue, send: Callable[[object], None]) -> None:
    decoder = load(request, send)
    release_free_memory()
    while decoder:
        try:
            jobs.run_next(decoder, send)
        except ForetypeError:
            raise
        except Exception as error:  # one odd text must not cost a new load
            send(_fault(error))


def _fault(error: Exception) -> Fault:
    return Fault(f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}")


if __name__ == "__main__":
    main()
