"""Chooses each token of ghost text between the pretrained model's draft and the mixer's candidates."""

from collections.abc import Callable
from functools import cache

from foretype_models.completion.ghost.decoding import DecodedToken, Step, calibrated_token, text_of
from foretype_models.completion.ghost.draft_ranker import DraftRanker
from foretype_models.completion.ghost.drafting import Drafting
from foretype_models.completion.ghost.rivals import rivals_at
from foretype_models.ranking.ranker import Ranker

_draft_ranker = cache(DraftRanker.load)


class Steering:
    """If another token wins, the model goes on from that one. After a late draft the mixer is alone."""

    def __init__(self, ranker: Ranker, drafting: Drafting, guess: str, give_way: Callable[[], None]) -> None:
        """`guess` is the mixer's own text, with what is typed."""
        self._ranker, self._drafting, self._guess, self._give_way = ranker, drafting, guess, give_way
        self._is_alone = self.has_drafted = False

    def __call__(self, step: Step) -> DecodedToken | None:
        if not self._is_alone:
            try:
                return self._steered(step)
            except (TimeoutError, EOFError):
                self._is_alone = True
        return calibrated_token(self._ranker, step)

    def is_overdue(self) -> bool:
        """Never without a draft: the mixer then writes all that it would without the model."""
        return self.has_drafted and self._drafting.is_overdue()

    def _steered(self, step: Step) -> DecodedToken | None:
        given = text_of(step.written) + step.typed
        guess = self._guess[len(given) :] if self._guess.startswith(given) else ""
        draft = self._drafting.draft(given, guess, self._give_way)
        rivals = rivals_at(self._ranker, step, draft)
        if draft.text == given:
            raise EOFError
        self.has_drafted = True
        if not rivals.tokens:
            return None
        probabilities = _draft_ranker().probabilities(rivals.features)
        # A line that is invoked by hand was also chosen by the code below it, which the ranker does not see.
        best = 0 if self._drafting.is_invoked and rivals.is_first_drafted else int(probabilities.argmax())
        return rivals.tokens[best]._replace(probability=float(probabilities[best]))
