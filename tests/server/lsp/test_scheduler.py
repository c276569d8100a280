import io
import itertools
import os
import sys
import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

from foretype_server.lsp.connection import Connection
from foretype_server.lsp.scheduler import JobQueue, RequestScheduler

METHODS = {"list": "textDocument/completion", "ghost": "textDocument/inlineCompletion"}


def test_a_flood_delays_another_client_by_one_job():
    scheduler, flooding, other, done = RequestScheduler(), JobQueue(), JobQueue(), []
    for _ in range(100):
        scheduler.post(flooding, lambda: (time.sleep(0.02), done.append("flood")))
    scheduler.post(other, partial(done.append, "other"))
    scheduler.take_one()
    scheduler.take_one()
    assert done == ["flood", "other"]


@pytest.fixture
def service(monkeypatch):
    """Editors on one thread, on whose clock a list and a token of ghost text take a millisecond each."""
    now, answered, first = [0.0], [], Connection.create()
    monkeypatch.setattr("foretype_server.lsp.scheduler.time", SimpleNamespace(perf_counter=lambda: now[0]))

    def join(name, tokens=0, meanwhile=lambda token: None, waits=False, began=lambda: None):
        editor, left = Connection.create(beside=first), iter(range(tokens))

        def complete(params):
            now[0] += 0.001

        def complete_inline(params):
            began()
            for token in left:
                now[0] += 0.001
                meanwhile(token)
                editor.give_way_to_all() if waits else editor.give_way()

        def ask(kind):
            where = {"textDocument": {"uri": "untitled:A"}, "position": {"line": 0, "character": 0}}
            editor.handle_message(
                {"jsonrpc": "2.0", "id": next(ids), "method": METHODS[kind], "params": where}
            )

        editor.route({METHODS["list"]: complete, METHODS["ghost"]: complete_inline})
        editor.set_writer(io.BytesIO())
        editor.on_answer = lambda method, _: answered.append((name, round(1000 * now[0])))
        return ask

    def answers(count):
        while len(answered) < count:
            first._scheduler.take_one()
        return answered

    ids = itertools.count()
    return SimpleNamespace(join=join, answers=answers)


def test_ghost_text_gives_way_to_another_editors_list_and_goes_on(service):
    other = service.join("other")
    service.join("ghost", 100, meanwhile=lambda token: token == 9 and other("list"))("ghost")
    assert service.answers(2) == [("other", 11), ("ghost", 101)]


def test_two_editors_that_wait_for_the_model_take_long_turns_and_let_a_list_pass(service):
    turns, other = [], service.join("list")
    began = partial(turns.append, None)
    service.join("one", 200, lambda token: token == 9 and other("list"), waits=True, began=began)("ghost")
    service.join("two", 200, waits=True, began=began)("ghost")
    assert service.answers(3)[0] == ("list", 11)
    assert len(turns) < 20


def test_a_long_ghost_text_does_not_delay_the_same_editors_next_list(service):
    editor = service.join("editor", 100)
    editor("ghost")
    service.answers(1)
    for _ in range(3):
        service.join("other", 50)("ghost")
    editor("list")
    assert service.answers(2)[1] == ("editor", 101)


def test_a_flood_of_lists_does_not_starve_ghost_text(service):
    flooding = service.join("flood")
    for _ in range(500):
        flooding("list")
    service.join("ghost", 12)("ghost")
    assert "ghost" in dict(service.answers(400))


def test_idle_work_gives_way_to_any_job_and_starts_anew_after_its_own_clients():
    def steps():
        for number in range(10):
            done.append(number)
            yield

    scheduler, own, other, done = RequestScheduler(), JobQueue(idle_work=steps), JobQueue(), []
    for queue, name in ((own, "own"), (other, "other"), (own, "own")):
        scheduler.post(queue, partial(done.append, name))
        for _ in range(3):
            scheduler.take_one()
    assert done == ["own", 0, 1, "other", 2, 3, "own", 0, 1]


def test_idle_work_does_not_start_between_the_messages_of_a_burst(monkeypatch):
    monkeypatch.setattr("foretype_server.lsp.scheduler._QUIET_SECONDS", 30)
    scheduler, done = RequestScheduler(), []
    queue = JobQueue(idle_work=lambda: map(done.append, ["idle"]))
    scheduler.post(queue, partial(done.append, "edit"))
    scheduler.take_one()
    threading.Timer(0.05, scheduler.post, [queue, partial(done.append, "list")]).start()
    scheduler.take_one()
    assert done == ["edit", "list"]


def test_a_fault_that_cannot_be_logged_does_not_end_the_work(monkeypatch):
    unread, log = os.pipe()
    os.close(unread)
    connection, done = Connection.create(), []
    connection.post(lambda: 1 / 0)
    connection.post(partial(done.append, "next"))
    connection.stop()
    with io.TextIOWrapper(io.FileIO(log, "w"), write_through=True) as closed, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", closed)
        connection.work()
    assert done == ["next"]
