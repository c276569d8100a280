"""Types the changes of a plain file, and records the features at a sample of its tokens."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from foretype_models.experts.context import CompletionContext, Query
from foretype_models.languages.plain.brackets import CLOSER_OF
from foretype_models.ranking.ranker import MixerRanker
from foretype_models.ranking.session import DocumentSession
from foretype_models.text.edit import MOST_EDITS, Edit
from foretype_models.text.shared_edits import edits_seen_from
from foretype_models.text.tokens import BLANK, LINE_BREAK, is_word
from foretype_training.data.versions import Change, changes_between
from foretype_training.train.mixer.examples import PUNCTUATION_WEIGHT, Example

_NOTHING = ""  # what comes once the user is done
_MOST_IN_CHANGE, _MOST_IN_FILE = 250, 500  # tokens that are typed; the rest is pasted
_RETYPED_LINES, _WITH_CLOSERS = 0.15, 0.3  # shares of the files
_KEPT = 0.6
_FIRST_LETTER, _SOME_LETTERS, _ALL_LETTERS = 0.5, 0.25, 0.25  # shares of the words that are asked again


def examples_of(
    session: DocumentSession, start: Query, new: str, edits: list[Edit], random: Random
) -> Iterator[Example]:
    """Turns the text of `start` into `new`, and adds to `edits`."""
    assert isinstance(session.ranker, MixerRanker)
    for context, token in islice(_typed_file(session, start, new, edits, random), _MOST_IN_FILE):
        if random.random() >= _KEPT / (1 if is_word(token) else PUNCTUATION_WEIGHT):
            continue
        lengths = [0]
        if token[:1].isalnum() and context.generated[-1:] != (LINE_BREAK,):
            choices = (1, _FIRST_LETTER), (random.randint(1, len(token)), _SOME_LETTERS)
            lengths += [it for it, share in (*choices, (len(token), _ALL_LETTERS)) if random.random() < share]
        for length in lengths:
            if features := session.ranker.features(replace(context, typed=token[:length])):
                features = replace(features, columns=features.columns.astype(np.float16))
                yield Example(features, token, length, "changed", "line", in_import=False)


def _typed_file(
    session: DocumentSession, query: Query, new: str, edits: list[Edit], random: Random
) -> Iterator[tuple[CompletionContext, str]]:
    with_closers, language = random.random() < _WITH_CLOSERS, query.language
    for change in changes_between(query.text, new, random.random() < _RETYPED_LINES, language):
        start, old, wanted = change
        recent = edits_seen_from(query.key, edits[-MOST_EDITS:])
        if wanted.strip():
            places = _typed_change(session, replace(query, edits=recent), change, with_closers)
            yield from islice(places, _MOST_IN_CHANGE)
        query = replace(query, text=query.text[:start] + wanted + query.text[start + len(old) :])
        end = start + len(wanted.removesuffix("\n"))
        edits.append(Edit(query.key, query.text, start, end, old.removesuffix("\n"), language=language))


def _typed_change(
    session: DocumentSession, query: Query, change: Change, with_closers: bool
) -> Iterator[tuple[CompletionContext, str]]:
    """Each place with the token that came. A line's start comes twice: as ghost text and a user reach it."""
    start, old, wanted = change
    typed, language = wanted.removesuffix("\n"), query.language
    head, later = query.text[:start], wanted[len(typed) :] + query.text[start + len(old) :]
    context: CompletionContext | None = None
    closers, is_located = "", False
    for token, at, _ in language.scan(typed):
        if token == BLANK and not at and head[-1:] in ("", "\n"):
            continue
        if context and context.generated[-1] == LINE_BREAK:
            yield context, token
        if not (context and is_located):
            text, offset = head + typed[:at] + closers + later, start + at
            edit = Edit(
                query.key, text, start, offset + len(closers), old.removesuffix("\n"), language=language
            )
            context = session.locate(replace(query, text=text, offset=offset, edits=(*query.edits, edit)))
            assert context
            context = context.followed_by(context.typed) if context.typed else context
        yield context, token
        context, earlier = context.followed_by(token), closers
        if with_closers and wanted != typed:
            closers = "" if token == LINE_BREAK else CLOSER_OF.get(token, "") + closers.removeprefix(token)
        is_located = token != LINE_BREAK and closers == earlier
    if context and is_located:
        following = context.below[0] if context.below else LINE_BREAK
        yield context, following
        if following == LINE_BREAK:
            yield context.followed_by(LINE_BREAK), _NOTHING
