"""One editor's last ghost text, and what it tells when the user types along it by hand."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.experts.context import CompletionContext
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.tokens import is_word

# Someone who reads a text and then types its next token by hand has probably seen a fault further on. Each
# time multiplies the odds against the rest, which cuts the text before its weakest part.
_PASSED_OVER, _MOST_PASSED = 5.0, 3
_CLOSERS = (")", "]", ";")  # nobody passes a text over for these, and without them it looks unfinished
_LONGEST_TYPED = 2000  # characters


class Around(NamedTuple):
    """A document's text on both sides of what ghost text replaces."""

    above: str
    below: str

    @staticmethod
    def of(text: str, start: int, end: int) -> "Around":
        return Around(text[:start], text[end:])


class PlacedTokens(NamedTuple):
    place: Around = Around("", "")
    tokens: Sequence[DecodedToken] = ()

    def left_at(self, later: Around) -> list[DecodedToken]:
        """What is still to come, if nothing but their start was written since. The first may be cut."""
        above, below = self.place
        typed = later.above[len(above) : len(above) + _LONGEST_TYPED]
        if not (self.tokens and later.above == above + typed and (typed + later.below).endswith(below)):
            return []
        for at, token in enumerate(self.tokens):
            if typed and token.text.isspace():
                typed = typed.lstrip()
                continue
            typed = typed.lstrip()
            if not typed.startswith(token.text):
                rest = token._replace(text=token.text[len(typed) :])
                return [rest, *self.tokens[at + 1 :]] if token.text.startswith(typed) else []
            typed = typed[len(token.text) :]
        return []


class ShownText:
    def __init__(self) -> None:
        self._shown = PlacedTokens()
        self._passed: list[int] = []  # how often each of its tokens was passed over
        self.read_at: set[int] = set()  # where the user typed on after reading it, since the last whole token

    def doubted(self, place: Around, decoded: Iterable[DecodedToken]) -> Iterator[DecodedToken]:
        """The tokens, less sure where they repeat a text that was passed over."""
        shown, passed = self._still_shown(place)
        for at, token in enumerate(decoded):
            if at >= len(shown) or shown[at].text != token.text:
                shown = []
            elif token.kind not in _CLOSERS:
                token = token.doubted(_PASSED_OVER ** min(passed[at], _MOST_PASSED))
            yield token

    def remember(self, place: Around, shown: list[DecodedToken]) -> None:
        earlier, passed = self._still_shown(place)
        same = shared_prefix([it.text for it in earlier], [it.text for it in shown])
        if not earlier or len(earlier) < len(self._passed) or (shown and not same):
            self.read_at.clear()
        if same < len(shown):
            earlier, passed = shown, passed[:same] + [0] * (len(shown) - same)
        self._shown, self._passed = PlacedTokens(place, earlier), passed

    def _still_shown(self, place: Around) -> tuple[list[DecodedToken], list[int]]:
        left = self._shown.left_at(place)
        typed = len(self._passed) - len(left)
        return left, [it + min(typed, len(self.read_at)) for it in self._passed[typed:]]


class GhostHistory:
    def __init__(self) -> None:
        self.code, self.prose = ShownText(), ShownText()  # inside a string both are tried
        self.drafted = PlacedTokens()  # decoded with the pretrained model, a doubtful last one too

    def note_reading(self, offset: int) -> None:
        """The user read the last text, and typed on to `offset`. A resumed request counts once."""
        self.code.read_at.add(offset)
        self.prose.read_at.add(offset)

    def drafted_word(self, context: CompletionContext) -> DecodedToken | None:
        """The word that the pretrained model's last text had at the cursor."""
        if not self.drafted.tokens:
            return None
        left = self.drafted.left_at(Around.of(context.query.text, context.cursor.start, context.cursor.end))
        is_fit = left and is_word(left[0].text) and left[0].text.startswith(context.typed)
        return left[0] if is_fit and left[0].kind == left[0].text else None
