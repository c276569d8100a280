"""One editor's last ghost text, and what it tells when the user types along it by hand."""

from collections.abc import Iterable, Iterator, Sequence

from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.completion.ghost.site import Site
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.tokens import is_word

# Someone who types a whole token that Tab would have written has probably seen a fault further on. Each such
# token multiplies the odds against the rest, which cuts the text before its weakest part.
_PASSED_OVER, _MOST_PASSED = 3.0, 3
_CLOSERS = (")", "]", ";")  # nobody passes a text over for these, and without them it looks unfinished
_LONGEST_TYPED = 2000  # characters


class GhostHistory:
    def __init__(self) -> None:
        self._around = "", ""  # the text before and after the place at which both lists start
        self._drafted: list[DecodedToken] = []  # decoded with the pretrained model, a doubtful last one too
        self._shown: list[DecodedToken] = []
        self._passed: list[int] = []  # the tokens typed by hand since each of those was first shown

    def drafted_word(self, context: CompletionContext) -> DecodedToken | None:
        """The word that the pretrained model's last text had at the cursor."""
        typed = self._typed_along(self._drafted, context.query, context.cursor.start)
        token = None if typed is None else self._drafted[typed]
        return token if token and is_word(token.kind) and token.text.startswith(context.typed) else None

    def doubted(self, site: Site, decoded: Iterable[DecodedToken]) -> Iterator[DecodedToken]:
        """The tokens, less sure where they repeat a text that was passed over."""
        shown, passed = self._still_shown(site)
        for at, token in enumerate(decoded):
            if at >= len(shown) or shown[at].text != token.text:
                shown = []
            elif token.kind not in _CLOSERS:
                token = token.doubted(_PASSED_OVER ** min(passed[at], _MOST_PASSED))
            yield token

    def remember(self, site: Site, drafted: list[DecodedToken], shown: list[DecodedToken]) -> None:
        earlier, passed = self._still_shown(site)
        same = shared_prefix([it.text for it in earlier], [it.text for it in shown])
        if same < len(shown):
            earlier, passed = shown, passed[:same] + [0] * (len(shown) - same)
        self._around = site.text[: site.start], site.text[site.end :]
        self._drafted, self._shown, self._passed = drafted, earlier, passed

    def _still_shown(self, site: Site) -> tuple[list[DecodedToken], list[int]]:
        typed = self._typed_along(self._shown, site.context.query, site.start)
        return (
            ([], []) if typed is None else (self._shown[typed:], [it + typed for it in self._passed[typed:]])
        )

    def _typed_along(self, tokens: Sequence[DecodedToken], query: Query, offset: int) -> int | None:
        """How many of the tokens stand before the offset, if nothing else was written and some are left."""
        (above, below), text = self._around, query.text
        if not (tokens and 0 <= offset - len(above) < _LONGEST_TYPED):
            return None
        if not (text.startswith(above) and text.endswith(below)):
            return None
        typed = query.language.lex(text[len(above) : offset])
        return len(typed) if typed == [it.kind for it in tokens[:-1][: len(typed)]] else None
