from foretype_server.engine.document import Document
from foretype_server.engine.pool import ProjectPool
from foretype_server.engine.process_state import ProcessState
from foretype_server.engine.session import Session

METHOD = "class A { int f(int retryLimit) { return retr"


def warm(session):
    return [name for name, it in session.documents.items() if session.caches.is_warm(it)]


def test_caches_are_bounded_for_each_editor_and_for_all_and_only_use_brings_them_back():
    def open_in(session, name):
        session.open(name, Document(METHOD))
        list(session.work_ahead())

    shared = ProcessState(ProjectPool(is_shared=True))
    first, *others = sessions = [Session(None, print, lambda: None, shared) for _ in range(17)]
    for name in "ABCD":
        open_in(first, name)
    assert warm(first) == ["B", "C", "D"]
    for session in others:
        open_in(session, "A")
    list(first.work_ahead())
    assert list(map(warm, sessions)) == [[]] + [["A"]] * 16

    assert first.complete(first.documents["A"], len(METHOD)).suggestions[0].word == "retryLimit"
    assert list(map(warm, sessions)) == [["A"], []] + [["A"]] * 15
    for session in sessions:
        session.workspace.close()
