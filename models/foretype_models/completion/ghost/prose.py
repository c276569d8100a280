"""Ghost text inside a comment or a string, where only the pretrained model has anything to say."""

import math
import re
from collections.abc import Iterator

from foretype_models.completion.ghost.choice import LEAST_KEYS, best_length, keys_in
from foretype_models.completion.ghost.decoding import MOST_TOKENS, DecodedToken, text_of
from foretype_models.completion.suggestion import Suggestion, TextEdit
from foretype_models.pretrained.draft_text import DraftText

_WORD = re.compile(r"(?P<gap>[ \t]*)(?P<text>\w+|\S)")
_END = re.compile(r'[ \t]*(?:[\r\n"\\]|\*/)')  # of the line, or what may end the comment or the string


def prose_text(draft: DraftText, offset: int, threshold: float) -> Suggestion | None:
    """Continues the line by whole words. With no threshold it is the rest of the line."""
    typed, words = len(draft.given), list[DecodedToken]()
    try:
        for word in _words(draft):
            words.append(word)
            if math.prod(it.probability for it in words) < threshold:
                words.pop()
                break
    except TimeoutError:
        pass
    if threshold:
        words = words[: best_length(words, int(bool(words) and not words[0].gap and typed > 0), threshold)]
    if keys_in(text := text_of(words)) < LEAST_KEYS:
        return None
    confidence = math.prod(it.probability for it in words)
    return Suggestion(edits=(TextEdit(offset, offset, text),), confidence=confidence)


def _words(draft: DraftText) -> Iterator[DecodedToken]:
    at = len(draft.given)
    for _ in range(MOST_TOKENS):
        while not _END.match(draft.text, at):
            found = _WORD.match(draft.text, at)
            if found and found.end() < len(draft.text):
                break
            if not draft.extend():
                return
        else:
            return
        yield DecodedToken(found["text"], found["text"], draft.chance(at, found["text"]).least, found["gap"])
        at = found.end()
