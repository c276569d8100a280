"""A `Drafter` that computes on the caller's thread, for fitting, where no draft is too late."""

from collections.abc import Iterator
from itertools import islice

from foretype_models.pretrained.drafter import Decoder, DraftRequest, Piece, TextPrompt


class DirectDraft:
    def __init__(self, pieces: Iterator[Piece]) -> None:
        self._coming, self._pieces = pieces, list[Piece]()

    def piece(self, index: int, timeout: float) -> Piece | None:
        self._pieces += islice(self._coming, max(index + 1 - len(self._pieces), 0))
        return self._pieces[index] if index < len(self._pieces) else None


class DirectDrafter:
    is_ready = True

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder

    def read_ahead(self, prompt: TextPrompt) -> None:
        self._decoder.read_ahead(prompt, lambda: False)

    def draft(self, request: DraftRequest) -> DirectDraft:
        return DirectDraft(self._decoder.decode(request, lambda: False))

    def cancel(self) -> None:
        """Nothing is computed until it is asked for."""
