"""How tokens are spaced at one site: this file's way, else the project's, else the usual one."""

import numpy as np

from foretype_models.arrays import Floats, Integers
from foretype_models.context import FileContext, Site
from foretype_models.lexer import PLACEHOLDERS, STRING, lex
from foretype_models.network.vocabulary import NAME_CLASS
from foretype_models.spacing import KINDS, SPACE, TOUCHING, gap_between, gap_chances, gaps_before, kind_of

_OWN_STYLE_TOKENS = 1500
_GAP_NOT_TYPED_YET = 0.05  # likelihood that a cursor touching a token still has a space to come
_ODD_SPACING = 0.005  # so that a stray space rules nothing out


class Layout:
    def __init__(self, context: FileContext, site: Site, usual_gaps: Floats) -> None:
        buffer, above = context.buffer, site.cursor.above
        first = max(above - _OWN_STYLE_TOKENS, 0)
        ids = context.numbering.ids("above", site.above)[first - site.first :]
        self._kinds = context.numbering.kinds[ids]
        self._gaps = gaps_before(buffer.text, buffer.starts[first:above], buffer.ends[first:above])
        self._site, self._usual = site, usual_gaps
        self._previous_end = int(buffer.ends[above - 1]) if above else None

    def after(self, token: str) -> Floats:
        """[kind of the next token, gap] chances."""
        kind = kind_of(token)
        followers = np.flatnonzero(self._kinds[:-1] == kind) + 1
        own = np.bincount(self._kinds[followers] * 3 + self._gaps[followers], minlength=KINDS * 3)
        project = self._site.query.knowledge.counts.gap_counts[kind]
        return gap_chances(self._usual[kind], [project, own.reshape(KINDS, 3).astype(np.float32)])

    def between(self, previous: str, token: str) -> str:
        chances = self.after(previous)[kind_of(token)]
        would_merge = previous not in PLACEHOLDERS and lex(previous + token) != [previous, token]
        return " " if would_merge or chances[SPACE] > chances[TOUCHING] else ""

    def given_the_gap(self, chances: Floats, kinds: Integers) -> Floats:
        """Bayes' rule: the space or line break before the cursor tells which token is coming."""
        site = self._site
        if self._previous_end is None:
            return chances
        gap = gap_between(site.query.text, self._previous_end, site.cursor.start)
        likelihoods = self.after(site.above[-1])[:, gap] + _ODD_SPACING
        unlisted = likelihoods[[NAME_CLASS, kind_of(STRING)]].mean()  # what is no candidate is one of these
        joint: Floats = chances * likelihoods[kinds]
        total = float(joint.sum() + max(1 - chances.sum(), 0) * unlisted)
        if gap == TOUCHING and not site.typed:
            total += _GAP_NOT_TYPED_YET * max(1 - total, 0)
        return joint / total
