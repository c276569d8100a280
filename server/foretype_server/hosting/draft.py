"""A draft whose pieces arrive from another thread."""

import threading

from foretype_models.pretrained.drafter import Piece


class StreamedDraft:
    def __init__(self, number: int) -> None:
        self.number = number
        self.is_over = self._is_interrupted = False
        self._pieces: list[Piece] = []
        self._changed = threading.Condition()

    def piece(self, index: int, timeout: float) -> Piece | None:
        """Pieces that came before a cancellation stay."""

        def has_come() -> bool:
            return index < len(self._pieces) or self.is_over

        with self._changed:
            self._changed.wait_for(lambda: has_come() or self._is_interrupted, timeout)
            if not has_come():
                self._is_interrupted = False
                raise TimeoutError
            return self._pieces[index] if index < len(self._pieces) else None

    def interrupt(self) -> None:
        """Ends the present wait for a piece at once, or else the next. Any thread may call this."""
        with self._changed:
            self._is_interrupted = True
            self._changed.notify_all()

    def add(self, piece: Piece | None) -> None:
        """None ends the draft."""
        with self._changed:
            if piece is None:
                self.is_over = True
            elif not self.is_over:
                self._pieces.append(piece)
            self._changed.notify_all()
