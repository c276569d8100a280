"""What an editor's session asks of the model's host, which is scripted here."""

import pytest

from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.pretrained.drafter import DraftRequest, Piece, TextPrompt
from foretype_server.engine.document import Document
from foretype_server.engine.session import Session
from foretype_server.hosting.draft import StreamedDraft
from foretype_server.hosting.status import ModelState, ModelStatus

ABOVE, BELOW = "class A {\n  void f() {\n    int ", "\n  }\n}\n"


class Host:
    """It drafts its `pieces`, or never answers if it has none."""

    saves_power = False

    def __init__(self, source, announce):
        self.source, self.status = source, ModelStatus(ModelState.READY)
        self.pieces, self.jobs, self.wakings = (), [], 0

    def submit(self, editor, work):
        self.jobs.append(work and type(work))
        draft = StreamedDraft(0)
        for text in self.pieces:
            draft.add(text and Piece(text, 0.999))
        return draft

    def wake(self):
        self.wakings += self.status.state is not ModelState.READY

    def allow_fetching(self, may_fetch):
        pass

    def close(self):
        pass


@pytest.fixture
def editor(monkeypatch):
    """A session, its host, and an open document."""
    monkeypatch.setattr("foretype_server.hosting.sharing.ModelHost", Host)
    session = Session({"model": "auto"}, print, lambda: None)
    session.open("A", Document(ABOVE + BELOW))
    yield session, session.ghosts._drafter.host, session.documents["A"]
    session.end()


@pytest.mark.parametrize("state", [ModelState.UNLOADED, ModelState.FAILED])
def test_only_the_user_wakes_the_model_and_it_reads_ahead_once_it_is_loaded(editor, state):
    session, host, document = editor

    def report(state):
        host.status = ModelStatus(state)
        list(session.work_ahead())

    session.rested(document, len(ABOVE))
    report(ModelState.READY)
    report(state)
    assert (host.wakings, host.jobs) == (0, [TextPrompt])
    session.rested(document, ABOVE.index("\n"))
    for it in (state, state, ModelState.READY, ModelState.READY):
        report(it)
    assert (host.wakings, host.jobs) == (1, [TextPrompt] * 2)


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_draft_ends_with_a_request_that_was_given_up(editor, is_closed):
    session, host, document = editor

    def cancel():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        session.inline_completion(document, len(ABOVE), GhostRequest(is_invoked=True, while_waiting=cancel))
    if is_closed:
        session.close("A")
    list(session.work_ahead())
    assert host.jobs == [DraftRequest, None]


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_drafted_word_reaches_neither_another_document_nor_a_list_after_forgetting(editor, is_forgotten):
    session, host, document = editor

    def words(document):
        return [it.word for it in session.complete(document, len(ABOVE)).suggestions]

    session.open("B", Document(ABOVE + BELOW))
    host.pieces = ("brimful", " =", " 0", ";", "\n", None)
    session.inline_completion(document, len(ABOVE), GhostRequest())
    assert "brimful" in words(document)
    if is_forgotten:
        session.forget()
    assert "brimful" not in words(session.documents["A" if is_forgotten else "B"])
