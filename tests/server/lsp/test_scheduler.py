import io
import os
import sys
import time
from functools import partial

from foretype_server.lsp.connection import Connection
from foretype_server.lsp.scheduler import JobQueue, RequestScheduler


def test_a_flood_delays_another_client_by_one_job():
    scheduler, flooding, other, done = RequestScheduler(), JobQueue(), JobQueue(), []
    for _ in range(100):
        scheduler.post(flooding, lambda: (time.sleep(0.02), done.append("flood")))
    scheduler.post(other, partial(done.append, "other"))
    scheduler.take_one()
    scheduler.take_one()
    assert done == ["flood", "other"]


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
