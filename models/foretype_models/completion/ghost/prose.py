"""Ghost text inside a comment or a string, where only the pretrained model has anything to say."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from foretype_models.completion.ghost.choice import LEAST_KEYS, best_length, costs_of, keys_in
from foretype_models.completion.ghost.decoding import MOST_TOKENS, DecodedToken, text_of
from foretype_models.completion.ghost.history import Around, ShownText
from foretype_models.completion.suggestion import Suggestion, TextEdit
from foretype_models.experts.context import Query
from foretype_models.pretrained.draft_text import DraftText
from foretype_models.text.lines import rest_of_line

_WORD = re.compile(r"(?P<gap>[ \t]*)(?P<text>\w+|\S)")
# Of the line, or what may end the comment or the string. A `*` before the slash may be the user's.
_END = re.compile(r'[ \t]*(?:[\r\n"\\]|\*/)|(?<=\*)/')
_LAST_WORD = re.compile(r"(?:\w*|\*)\Z")  # or a star, so that `_END` sees it
# An escape that is not finished, or the opening of a text block, which must end its line.
_UNFINISHED = re.compile(r'(?:\\(?:u+\w{0,3})?|"""[ \t]*)\Z')
_SPLITS = re.compile(r"\w|(?<=/)\*")  # at the cursor
_LOOKED_BACK = 80  # characters


def typed_in_prose(query: Query) -> str | None:
    """The word that ends at the cursor, if that is at the end of a line of a comment or a text block."""
    if rest_of_line(query.text, query.offset).strip() not in ("", "*/"):
        return None
    found = _LAST_WORD.search(_just_before(query))
    return found and found[0]


def has_room_for_words(query: Query) -> bool:
    """Whether words can be put at the cursor without splitting a word, an escape or a delimiter."""
    return not (_SPLITS.match(query.text, query.offset) or _UNFINISHED.search(_just_before(query)))


def prose_text(draft: DraftText, query: Query, threshold: float, shown: ShownText) -> Suggestion | None:
    """Continues the line by whole words. With no threshold it is the rest of the line."""
    place, words = Around.of(query.text, query.offset, query.offset), list[DecodedToken]()
    with suppress(TimeoutError):
        for word in shown.doubted(place, islice(_words(draft), MOST_TOKENS)):
            if math.prod(it.probability for it in (*words, word)) < threshold:
                break
            words.append(word)
    if threshold:
        is_begun = bool(words and draft.given and not words[0].gap)
        costs = costs_of(query.language, is_drafted=True)
        words = words[: best_length(words, int(is_begun), threshold, costs)]
    if keys_in(text := text_of(words)) < LEAST_KEYS:
        return None
    shown.remember(place, words)
    confidence = math.prod(it.probability for it in words)
    return Suggestion(edits=(TextEdit(query.offset, query.offset, text),), confidence=confidence)


def _just_before(query: Query) -> str:
    return query.text[max(query.offset - _LOOKED_BACK, 0) : query.offset]


def _words(draft: DraftText) -> Iterator[DecodedToken]:
    at = len(draft.given)
    while found := _whole_word(draft, at):
        yield DecodedToken(found["text"], found["text"], draft.chance(at, found["text"]).least, found["gap"])
        at = found.end()


def _whole_word(draft: DraftText, at: int) -> re.Match[str] | None:
    """A model that fills in ends its draft at the last word, with no line break."""
    while not _END.match(draft.text, at):
        found = _WORD.match(draft.text, at)
        if (found and found.end() < len(draft.text)) or not draft.extend():
            return found
    return None
