"""The expert on the prose above the cursor: a comment, the member's Javadoc and the latest strings.

After `// clear the cache`, `cache.` is likely to go on with `clear`, and after `@param limit`, a parameter
is likely to be named `limit`. It only compares that text with names. Nothing of it is kept or learned.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.context import semantics_at
from foretype_models.tensors.arrays import Floats
from foretype_models.text.pieces import pieces_of
from foretype_models.text.tokens import STRING, is_name

_REACH = {"comment": 60, "javadoc": 400, "strings": 24}  # tokens above the cursor
_MEASURES = ("word in", "pieces in", "last piece in")
_MOST_CHARACTERS, _MOST_PROPOSALS, _MOST_MEMBERS = 2000, 6, 200
_WORD = re.compile(r"[^\W\d][\w$]*")
_TAGGED = re.compile(r"@(?:param|throws|exception)\s+<?([^\W\d][\w$]*)")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")


class _Prose(NamedTuple):
    words: dict[str, None]  # in order
    stems: frozenset[str]  # of the words' pieces
    tagged: tuple[str, ...]  # the names after `@param` and `@throws`


class _Sources(NamedTuple):
    texts: list[_Prose]  # one for each of `_REACH`
    nearness: list[float]  # of each, from 1 at the cursor to 0 if there is none
    unwritten: list[str]  # the Javadoc's tagged names that the code has not come to yet


class Comments(Expert):
    name = "comments"
    description = "The names that the nearest comment, Javadoc and strings mention."
    feature_names = (*(f"{measure} {source}" for source in _REACH for measure in _MEASURES), "next tagged")
    context_feature_names = (*(f"{source} near" for source in _REACH), "any tagged")

    def propose(self, context: CompletionContext) -> list[str]:
        """Only a tagged name, or one that the code holds too: other words of prose are never offered."""
        sources, semantics = context.cached(_sources), semantics_at(context)
        if not any(sources.nearness):
            return []
        comment, javadoc, strings = sources.texts
        if semantics.after_dot:
            members = list(semantics.names)[:_MOST_MEMBERS]
            stems = comment.stems | strings.stems
            return [name for name in members if _stems(name)[-1] in stems][:_MOST_PROPOSALS]
        words = (it for it in (*comment.words, *javadoc.words) if not it.islower() and it[1:2].islower())
        known = [it for it in words if context.is_in_use(it) and is_name(it)][:_MOST_PROPOSALS]
        is_header = semantics.place in ("members", "parameters")
        return [*known, *(sources.unwritten[:2] if is_header else ())]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        sources = context.cached(_sources)
        features = np.zeros((len(candidates), len(self.feature_names)), np.float32)
        for number, prose in enumerate(sources.texts):
            for row, word in enumerate(candidates if prose.words else ()):
                if not prose.stems.isdisjoint(stems := _stems(word)):
                    share = sum(map(prose.stems.__contains__, stems)) / len(stems)
                    first = number * len(_MEASURES)
                    measures = word in prose.words, share, stems[-1] in prose.stems
                    features[row, first : first + len(_MEASURES)] = measures
        for order, word in enumerate(sources.unwritten):
            if word in candidates:
                features[candidates.index(word), -1] = 1 / (1 + order)
        return features

    def context_features(self, context: CompletionContext) -> list[float]:
        sources = context.cached(_sources)
        return [*sources.nearness, bool(sources.unwritten)]


def _sources(context: CompletionContext) -> _Sources:
    if context.follows_value:
        return _Sources([_prose("")] * len(_REACH), [0.0] * len(_REACH), [])
    found = [
        _last_comment(context, ("//", "/*"), _REACH["comment"]),
        _last_comment(context, ("/**", "///"), _REACH["javadoc"]),
        _last_strings(context, _REACH["strings"]),
    ]
    texts = [_prose(text[-_MOST_CHARACTERS:]) for text, _ in found]
    nearness = [8 / (8 + distance) if text else 0.0 for text, distance in found]
    since_javadoc = context.above[len(context.above) - found[1][1] :]
    return _Sources(texts, nearness, [it for it in texts[1].tagged if it not in since_javadoc])


def _last_comment(context: CompletionContext, openers: tuple[str, ...], reach: int) -> tuple[str, int]:
    """All between the two tokens around the nearest such comment, and how many tokens have come since."""
    buffer, above, end = context.buffer, context.cursor.above, context.cursor.start
    start = int(buffer.starts[above - reach]) if above > reach else 0
    while (at := max(buffer.text.rfind(it, start, end) for it in openers)) >= 0:
        after = min(int(buffer.ends.searchsorted(at, "right")), above)
        end = int(buffer.starts[after]) if after < above else context.cursor.start
        if at < end:  # or else it lies in a literal
            before = int(buffer.ends[after - 1]) if after else 0
            return buffer.text[before:end], above - after + len(context.generated)
    return "", 0


def _last_strings(context: CompletionContext, reach: int) -> tuple[str, int]:
    buffer, above = context.buffer, context.cursor.above
    places = [at for at in range(max(above - reach, 0), above) if buffer.tokens[at] == STRING]
    text = " ".join(buffer.text[buffer.starts[at] : buffer.ends[at]] for at in places)
    return text, above - places[-1] - 1 + len(context.generated) if places else 0


@lru_cache(maxsize=16)
def _prose(text: str) -> _Prose:
    words = dict.fromkeys(_WORD.findall(text))
    stems = frozenset(stem for word in words for stem in _stems(word))
    return _Prose(words, stems, tuple(filter(is_name, _TAGGED.findall(text))))


@lru_cache(maxsize=1 << 13)
def _stems(word: str) -> tuple[str, ...]:
    """`closed`, `closes` and `close` share one."""
    return tuple(_ENDING.sub("", piece) for piece in pieces_of(word))
