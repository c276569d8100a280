"""The real small model in its child process, as ghost text uses it."""

import itertools

import psutil
import pytest

from foretype_models.pretrained.drafter import DraftRequest, TextPrompt
from foretype_server.hosting import host
from foretype_server.hosting.sharing import ModelPool
from foretype_server.hosting.source import HubModel
from support.client import PATIENCE, eventually
from support.pretrained import model_processes

LOOP = DraftRequest(TextPrompt("", "", "", "class A {\n  void f(int n) {\n    for (int i = 0; i < n; i"))


@pytest.fixture
def drafter(small_model, monkeypatch):
    monkeypatch.setattr(host, "FIRST_DELAY", 0)
    monkeypatch.setattr(host, "_FIRST_BACK_OFF", 0.1)
    monkeypatch.setattr(host, "_POWER_SECONDS", 0.05)
    pool = ModelPool()
    drafter = pool.join(HubModel(small_model), lambda: None)
    eventually(lambda: drafter.is_ready)
    yield drafter
    pool.leave(drafter)
    eventually(lambda: not model_processes(psutil.Process()))


def pieces_of(draft):
    return list(itertools.takewhile(bool, (draft.piece(it, PATIENCE) for it in itertools.count())))


def writes(drafter):
    return drafter.draft(LOOP).piece(0, PATIENCE).text == "++"


def test_a_draft_streams_until_the_next_and_survives_the_death_of_the_process(drafter):
    [child] = model_processes(psutil.Process())
    child.suspend()
    old, new = (
        drafter.draft(LOOP),
        drafter.draft(LOOP._replace(prompt=LOOP.prompt._replace(context="x" * 10**6))),
    )
    assert old.piece(0, 0) is None
    with pytest.raises(TimeoutError):
        new.piece(0, 0.01)
    drafter.cancel()
    assert new.piece(0, 0) is None
    child.resume()
    assert writes(drafter) and child.nice() >= 10

    draft = drafter.draft(LOOP)
    child.kill()
    assert len(pieces_of(draft)) < 64
    assert eventually(lambda: drafter.host.status.error) == "Its process ended unexpectedly."
    assert drafter.draft(LOOP).piece(0, 0) is None
    eventually(lambda: drafter.is_ready)
    assert writes(drafter) and drafter.host.status.error is None


def test_on_battery_it_reads_nothing_ahead_and_is_unloaded_until_needed(drafter, monkeypatch):
    monkeypatch.setattr(host, "is_on_battery", lambda: True)
    eventually(lambda: drafter.host.saves_power)
    with monkeypatch.context() as patch:
        patch.setattr(host.ModelProcess, "send", lambda *_: pytest.fail("a job was sent"))
        drafter.read_ahead(LOOP.prompt)
        patch.setattr(host, "IDLE_SECONDS_ON_BATTERY", 0)
        eventually(lambda: drafter.host.status.state == "unloaded" and not model_processes(psutil.Process()))
    eventually(
        lambda: drafter.is_ready or (drafter.host.status.is_loading and pytest.fail("shown as loading"))
    )
    assert writes(drafter)
