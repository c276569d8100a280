import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from foretype_server.indexing.child import Child, ChildError
from support.client import eventually
from support.samples import java_class


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def test_ten_thousand_cycles_leave_memory_flat(folder, serve):
    folder.write("Yard.java", text := java_class("Yard", methods=12))
    client, start = serve(folder, learn=False), {"line": 3, "character": 0}

    def memory_after(cycles):
        for number in cycles:
            uri = (folder / f"Yard{number}.java").as_uri()
            client.open(uri, text)
            client.change(uri, f"int count{number}; ", start)
            if number % 100 == 0:
                assert client.items_at(uri, start)
            client.close_document(uri)
        client.wait_until_idle()
        return psutil.Process(client.process.pid).memory_info().rss

    early, late = memory_after(range(2000)), memory_after(range(2000, 10_000))
    assert late - early < 8000 * len(text) / 5  # a fifth of what keeping the texts would take


def test_an_idle_server_uses_under_a_hundredth_of_a_core(folder, serve):
    folder.write("Yard.java", java_class("Yard"))
    client = serve(folder, learn=False)
    client.wait_until_idle()
    server = psutil.Process(client.process.pid)

    def is_quiet():
        before = cpu_seconds(server)
        time.sleep(3)
        return cpu_seconds(server) - before < 0.03

    eventually(is_quiet, seconds=20)


@pytest.mark.parametrize("work", ["indexer", "learner"])
@pytest.mark.parametrize("ending", ["end of input", "kill"])
def test_no_process_works_on_for_two_seconds(folder, serve, child_of, work, ending):
    """Seconds of CPU time, since a busy machine stretches those on the clock."""
    slow = "class A { " + "int x = (a); " * 150_000
    for number in range(8 if work == "indexer" else 60):
        folder.write(f"Yard{number}.java", slow if work == "indexer" else java_class(f"Yard{number}", 100))
    client = serve(folder)
    child = eventually(lambda: child_of(work, client))
    eventually(lambda: cpu_seconds(child) > 1)
    where = {"textDocument": {"uri": "untitled:A"}, "position": client.open("untitled:A", slow)}
    client.send(id="slow", method="textDocument/completion", params=where)
    server = psutil.Process(client.process.pid)
    used = {process: cpu_seconds(process) for process in (server, *server.children(recursive=True))}
    (client.process.kill if ending == "kill" else client.process.stdin.close)()

    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            assert cpu_seconds(process) - used[process] < 2
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    eventually(lambda: all([is_gone(process) for process in used]), seconds=60)  # noqa: C419


def test_a_childs_patience_counts_its_work_and_ends_a_wait_only_much_later():
    child = Child("indexer", idle_seconds=0, cpu_seconds=2)
    with child.turn():
        assert child.call(partial(time.sleep, 3)) is None
        with pytest.raises(ChildError, match="killed"):
            child.call(partial(sum, range(10**12)))
