"""A draft's pieces, as the thread that serves editors waits for them."""

import threading

import pytest

from foretype_models.pretrained.drafter import Piece
from foretype_server.hosting.draft import StreamedDraft


def test_an_interruption_ends_one_wait_and_loses_no_piece():
    draft, piece = StreamedDraft(0), Piece("a", 1.0)
    threading.Timer(0.01, draft.interrupt).start()
    with pytest.raises(TimeoutError):
        draft.piece(0, threading.TIMEOUT_MAX)
    threading.Timer(0.01, draft.add, [piece]).start()
    assert draft.piece(0, threading.TIMEOUT_MAX) == piece
