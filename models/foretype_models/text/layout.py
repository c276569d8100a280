"""Predicts the spacing between tokens: from the open file, else from the project, else as is usual."""

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.spacing import (
    KINDS,
    SPACE,
    TOUCHING,
    gap_between,
    gap_probabilities,
    gaps_before,
    kind_of,
)
from foretype_models.text.token_buffer import Cursor, TokenBuffer
from foretype_models.text.tokens import CHARACTER, NAME_CLASS, NUMBER, STRING

_SPELLINGS = {STRING: '"a"', CHARACTER: "'a'", NUMBER: "2"}
_OWN_STYLE_TOKENS = 1500
_GAP_NOT_TYPED_YET = 0.05  # likelihood that a cursor touching a token still has a space to come
_ODD_SPACING = 0.005  # so that a stray space rules nothing out


class SpacingModel:
    def __init__(
        self, buffer: TokenBuffer, cursor: Cursor, kinds: Integers, usual_gaps: Floats, project_gaps: Floats
    ) -> None:
        """`kinds` are those of the last tokens above the cursor."""
        self._language, self._kinds = buffer.language, kinds[-_OWN_STYLE_TOKENS:]
        self._usual, self._project = usual_gaps, project_gaps
        above = slice(cursor.above - len(self._kinds), cursor.above)
        self._gaps = gaps_before(buffer.text, buffer.starts[above], buffer.ends[above])
        previous_end = int(buffer.ends[cursor.above - 1]) if cursor.above else 0
        self._gap = gap_between(buffer.text, previous_end, cursor.start)
        self._probabilities: dict[int, Floats] = {}

    def after(self, token: str) -> Floats:
        """[kind of the next token, gap] probabilities."""
        return self._after_kind(kind_of(token))

    def _after_kind(self, kind: int) -> Floats:
        if kind not in self._probabilities:
            followers = np.flatnonzero(self._kinds[:-1] == kind) + 1
            own = np.bincount(self._kinds[followers] * 3 + self._gaps[followers], minlength=KINDS * 3)
            scopes = [self._project[kind], own.reshape(KINDS, 3).astype(np.float32)]
            self._probabilities[kind] = gap_probabilities(self._usual[kind], scopes)
        return self._probabilities[kind]

    def between(self, previous: str, token: str) -> str:
        probabilities = self.after(previous)[kind_of(token)]
        joined = _SPELLINGS.get(previous, previous) + _SPELLINGS.get(token, token)
        would_merge = self._language.lex(joined) != [previous, token]
        return " " if would_merge or probabilities[SPACE] > probabilities[TOUCHING] else ""

    def given_the_gap(self, probabilities: Floats, kinds: Integers, typed: str) -> Floats:
        """Bayes' rule: the space or line break before the cursor tells which token is coming."""
        if not len(self._kinds):
            return probabilities
        likelihoods = self._after_kind(int(self._kinds[-1]))[:, self._gap] + _ODD_SPACING
        unlisted = likelihoods[[NAME_CLASS, kind_of(STRING)]].mean()  # what is no candidate is one of these
        joint: Floats = probabilities * likelihoods[kinds]
        total = float(joint.sum() + max(1 - probabilities.sum(), 0) * unlisted)
        if self._gap == TOUCHING and not typed:
            total += _GAP_NOT_TYPED_YET * max(1 - total, 0)
        return joint / total
