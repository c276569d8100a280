"""One editor's requests to the pretrained model: what it reads, and how long ghost text waits for it."""

import time
from collections.abc import Callable
from functools import partial

from foretype_models.experts.context import Query
from foretype_models.pretrained.draft_text import DraftText
from foretype_models.pretrained.drafter import Draft, Drafter, DraftRequest, Piece, TextPrompt
from foretype_models.pretrained.prompt import PromptBuilder, line_end

# Seconds. After a key ghost text must come before the next one. At a new place people think first.
_AFTER_A_KEY, _AT_A_NEW_PLACE, _INVOKED = 0.26, 2.8, 15.0
_POLL_SECONDS = 0.002


class Drafting:
    """A request that gives way and is made again finds its drafts and its deadline as it left them."""

    def __init__(self, drafter: Drafter, clock: Callable[[], float] = time.monotonic) -> None:
        self.drafter, self._clock = drafter, clock
        self._prompts = PromptBuilder()
        self._read: TextPrompt | None = None  # what the model was last given
        self._waited_at: tuple[str, ...] = ()  # the part of the prompt that keys leave as it is
        self._query: Query | None = None  # of the request that is being answered
        self._typed, self.is_invoked = 0, False
        self._began = self._patience = 0.0
        self._drafts: list[DraftText] = []

    def read_ahead(self, query: Query) -> None:
        if self.drafter.is_ready and (prompt := self._prompts.at(query)) != self._read:
            self._read = prompt
            self.drafter.read_ahead(prompt)

    def begin(self, query: Query, typed: int, is_invoked: bool) -> None:
        """So many characters before the cursor belong to the first token."""
        if self._query is None or (_place(self._query), self.is_invoked) != (_place(query), is_invoked):
            self._query, self._typed, self.is_invoked = query, typed, is_invoked
            self._began, self._drafts = self._clock(), []

    def is_overdue(self) -> bool:
        return self._seconds_left() <= 0

    def end(self) -> None:
        """Stops the model, once the request is answered or given up. Reading ahead goes on."""
        if self._drafts:
            self.drafter.cancel()
            self._read = None
        self._query, self._drafts = None, []

    def draft(self, given: str, guess: str, give_way: Callable[[], None]) -> DraftText:
        """One that starts with `given`, in place of what is typed. It raises TimeoutError once it is late."""
        assert self._query
        if known := next((it for it in self._drafts if it.starts_with(given)), None):
            return known
        prompt, is_first = self._prompts.at(self._query), not self._drafts
        if is_first:
            place = prompt.context, prompt.after, prompt.before[:80]
            patience = _AFTER_A_KEY if place == self._waited_at else _AT_A_NEW_PLACE
            self._waited_at, self._patience = place, _INVOKED if self.is_invoked else patience
        prompt = prompt._replace(before=prompt.before[: len(prompt.before) - self._typed] + given)
        request = DraftRequest(prompt, guess, self.is_invoked and is_first, line_end(self._query))
        self._drafts.append(DraftText(given, partial(self._piece, self.drafter.draft(request), give_way)))
        return self._drafts[-1]

    def _seconds_left(self) -> float:
        return self._began + self._patience - self._clock()

    def _piece(self, draft: Draft, give_way: Callable[[], None], index: int) -> Piece | None:
        while True:
            left = self._seconds_left()
            try:
                return draft.piece(index, min(max(left, 0), _POLL_SECONDS))
            except TimeoutError:
                if left <= 0:
                    raise
            give_way()


def _place(query: Query) -> tuple[str, int, str]:
    return query.key, query.offset, query.text
