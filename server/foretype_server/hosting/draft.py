"""A draft whose pieces arrive from another thread."""

import threading

from foretype_models.pretrained.drafter import Piece


class StreamedDraft:
    def __init__(self, number: int) -> None:
        self.number = number
        self.is_over = False
        self._pieces: list[Piece] = []
        self._changed = threading.Condition()

    def piece(self, index: int, timeout: float) -> Piece | None:
        """Pieces that came before a cancellation stay."""
        with self._changed:
            if not self._changed.wait_for(lambda: index < len(self._pieces) or self.is_over, timeout):
                raise TimeoutError
            return self._pieces[index] if index < len(self._pieces) else None

    def add(self, piece: Piece | None) -> None:
        """None ends the draft."""
        with self._changed:
            if piece is None:
                self.is_over = True
            elif not self.is_over:
                self._pieces.append(piece)
            self._changed.notify_all()
