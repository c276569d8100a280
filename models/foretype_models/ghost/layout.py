"""How tokens are spaced at one site: this file's way, else the project's, else the usual one."""

from foretype_models.arrays import Floats, Integers
from foretype_models.context import FileContext, Site
from foretype_models.lexer import PLACEHOLDERS, STRING, lex
from foretype_models.network.vocabulary import NAME_CLASS
from foretype_models.spacing import (
    SPACE,
    TOUCHING,
    count_gaps,
    gap_between,
    gap_chances,
    gaps_before,
    kind_of,
)

_OWN_STYLE_TOKENS = 1500
_GAP_NOT_TYPED_YET = 0.05  # likelihood that a cursor touching a token still has a space to come


class Layout:
    def __init__(self, context: FileContext, site: Site, usual_gaps: Floats) -> None:
        buffer, above = context.buffer, site.cursor.above
        first = max(above - _OWN_STYLE_TOKENS, 0)
        kinds = context.numbering.ids("above", site.above)[first - site.first :]
        kinds = context.numbering.kinds[kinds]
        gaps = gaps_before(buffer.text, buffer.starts[first:above], buffer.ends[first:above])
        self._site, self._usual = site, usual_gaps
        self._scopes = [site.query.knowledge.counts.gap_counts, count_gaps(kinds, gaps)]
        self._gap = (
            gap_between(buffer.text, int(buffer.ends[above - 1]), site.cursor.start) if above else None
        )

    def after(self, token: str) -> Floats:
        """[kind of the next token, gap] chances."""
        kind = kind_of(token)
        return gap_chances(self._usual[kind], [counts[kind] for counts in self._scopes])

    def between(self, previous: str, token: str) -> str:
        chances = self.after(previous)[kind_of(token)]
        would_merge = previous not in PLACEHOLDERS and lex(previous + token) != [previous, token]
        return " " if would_merge or chances[SPACE] > chances[TOUCHING] else ""

    def given_the_gap(self, chances: Floats, kinds: Integers) -> Floats:
        """Bayes' rule: the space or line break before the cursor tells which token is coming."""
        if self._gap is None:
            return chances
        likelihoods = self.after(self._site.above[-1])[:, self._gap]
        unlisted = likelihoods[[NAME_CLASS, kind_of(STRING)]].mean()  # what is no candidate is one of these
        joint = chances * likelihoods[kinds]
        total = float(joint.sum() + (1 - chances.sum()) * unlisted)
        may_be_pending = self._gap == TOUCHING and not self._site.typed
        return joint / (total + (_GAP_NOT_TYPED_YET * (1 - total) if may_be_pending else 1e-6))
