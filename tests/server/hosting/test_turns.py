"""How the model's process shares one decoder among editors."""

import itertools

import pytest

from foretype_models.pretrained.drafter import DraftRequest, Piece, TextPrompt
from foretype_server.hosting.child import jobs
from foretype_server.hosting.messages import Job

PROMPT = TextPrompt("", "", "", "int")
DRAFT = DraftRequest(PROMPT)


def outputs(first, meanwhile, runs):
    """Each job has a step of reading and three of writing. `meanwhile` comes as the first begins."""
    queue, sent, steps = jobs.JobQueue(), [], []

    class Decoder:
        def read_ahead(self, prompt, is_cancelled):
            steps.append(len(list(self.decode(None, is_cancelled))))

        def decode(self, request, is_cancelled):
            while meanwhile:
                queue.put(meanwhile.pop(0))
            return itertools.takewhile(lambda _: not is_cancelled(), [Piece("x", 1)] * 3)

    queue.put(first)
    for _ in range(runs):
        queue.run_next(Decoder(), sent.append)
    return "".join(str(it.number) if it.piece else "." for it in sent), steps


@pytest.fixture(autouse=True)
def no_slice(monkeypatch):
    monkeypatch.setattr(jobs, "_SLICE_SECONDS", -1)


def test_an_editors_next_job_stops_its_last():
    assert outputs(Job(0, 1, DRAFT), [Job(0, 2, DRAFT), Job(0, 3, DRAFT)], 2) == (".333.", [])
    assert outputs(Job(0, 1, DRAFT), [Job(0, 2, None)], 1) == (".", [])


def test_a_draft_gives_way_to_another_editors_only_after_its_first_piece():
    assert outputs(Job(0, 1, DRAFT), [Job(1, 2, DRAFT), Job(2, 3, DRAFT)], 3) == ("1.2.333.", [])


def test_reading_ahead_gives_way_to_drafts_and_stops_none():
    assert outputs(Job(0, 1, PROMPT), [Job(1, 2, PROMPT), Job(2, 3, DRAFT)], 3) == (".333..", [0, 3])


def test_an_editor_that_keeps_asking_does_not_go_before_one_that_waits():
    assert outputs(Job(0, 1, DRAFT), [Job(1, 2, DRAFT), Job(0, 3, DRAFT)], 3) == (".2.333.", [])
