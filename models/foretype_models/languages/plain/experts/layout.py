"""The expert on lines and brackets: what is open, what stands around the cursor, and its indent."""

import math
import re
from collections import Counter

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.plain.brackets import (
    CLOSER_OF,
    OPENER_OF,
    first_line,
    last_line,
    open_bracket,
    open_quote,
    open_tag,
)
from foretype_models.languages.plain.place import region_at, syntax_of, text_before
from foretype_models.languages.plain.syntax import XML_COMMENT, Region
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import BLANK, LINE_BREAK

_FEATURES = (
    *("closes the bracket", "closes the quote", "closes the tag", "closes another bracket"),
    *("next token", "next token but for blanks", "first of the next line", "in the rest of the line"),
    *("earlier in the line", "in the line above", "in the line below", "in the same place above"),
    *("starts lines of this indent", "started the last line of this indent", "blank", "line break"),
)
_PROPOSED = ("closes the bracket", "closes the quote", "closes the tag", "next token", "blank", "line break")
_REGIONS = (Region.STRING, Region.VALUE, Region.COMMENT)
_LINE_START = re.compile(r"^([ \t]*)(\w+|\S)", re.MULTILINE)
_END_TAG = re.compile(r"<(/[\w:.-]*)?\Z")
_NEARBY = 4000  # characters in which lines are compared


class Layout(Expert):
    name = "layout"
    description = "The brackets, quotes and tags that are open, and the lines around the cursor."
    feature_names = _FEATURES
    context_feature_names = (
        *(f"in a {it.name.lower()}" for it in _REGIONS),
        *("configuration", "markup", "quote open", "bracket open", "bracket open in the line"),
        *(
            "tokens in the line",
            "line ends here",
            "only closers follow",
            "tokens that follow",
            "file ends here",
        ),
        *("ghost text broke the line", "indented more", "indented less", "indented less than below"),
    )

    def propose(self, context: CompletionContext) -> list[str]:
        evidence = context.cached(_Place).evidence
        return [
            word for name in (*_PROPOSED, "started the last line of this indent") for word in evidence[name]
        ]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), len(_FEATURES)), np.float32)
        rows = {word: row for row, word in enumerate(candidates)}
        for column, name in enumerate(_FEATURES):
            for word, value in context.cached(_Place).evidence[name].items():
                if word in rows:
                    features[rows[word], column] = value
        return features

    def context_features(self, context: CompletionContext) -> list[float]:
        place, region, syntax = context.cached(_Place), context.cached(region_at), syntax_of(context)
        rest = [it for it in place.rest if it != BLANK]
        return [
            *(region is it for it in _REGIONS),
            bool(syntax and syntax.key),
            bool(syntax and syntax.block_comment == XML_COMMENT),
            bool(place.quote),
            place.bracket is not None,
            place.bracket is not None and place.bracket >= len(context.above) - len(place.line),
            math.log1p(len(place.line)) / 3,
            not rest,
            bool(rest) and not any(it[0].isalnum() for it in rest),
            math.log1p(len(rest)) / 3,
            len(context.below) < 3,
            LINE_BREAK in context.generated and not place.line,
            *place.indentation,
        ]


class _Place:
    def __init__(self, context: CompletionContext) -> None:
        above, below = context.above, context.below
        self.line, self.rest = line, rest = last_line(above), first_line(below)
        self.quote, self.bracket = open_quote(line), open_bracket(above)
        closers = [] if self.bracket is None else [CLOSER_OF[above[self.bracket]]]
        upper, lower = last_line(above[-400 : -len(line) - 1]), first_line(below[len(rest) + 1 : 400])
        words = {
            "closes the bracket": closers,
            "closes the quote": [self.quote] if self.quote else [],
            "closes the tag": _next_of_end_tag(context),
            "closes another bracket": [it for it in OPENER_OF if it not in closers],
            "next token": below[:1],
            "next token but for blanks": [it for it in below[:4] if not it.isspace()][:1],
            "first of the next line": lower[:1],
            "in the rest of the line": rest,
            "earlier in the line": line,
            "in the line above": upper,
            "in the line below": lower,
            "in the same place above": upper[len(line) : len(line) + 1],
            "blank": [BLANK],
            "line break": [LINE_BREAK],
        }
        self.evidence = {name: dict.fromkeys(words.get(name, ()), 1.0) for name in _FEATURES}
        self.indentation = (False, False, False)
        if not line and not context.generated:
            self._compare_indents(context)

    def _compare_indents(self, context: CompletionContext) -> None:
        text, at = context.query.text, context.cursor.start
        before = text[max(at - _NEARBY, 0) : at].replace("\r", "\n")
        indent = before.rpartition("\n")[2]
        upper = _LINE_START.findall(before.partition("\n")[2] if at > _NEARBY else before)
        lower = _LINE_START.findall(
            text[context.cursor.end : at + _NEARBY].replace("\r", "\n").partition("\n")[2]
        )
        starts = Counter(word for its_indent, word in (*upper, *lower) if its_indent == indent)
        total = starts.total() + 1
        self.evidence["starts lines of this indent"] = {it: math.sqrt(n / total) for it, n in starts.items()}
        latest = [word for its_indent, word in upper if its_indent == indent][-1:]
        self.evidence["started the last line of this indent"] = dict.fromkeys(latest, 1.0)
        last, following = (len(it[0][0] if it else indent) for it in (upper[-1:], lower))
        self.indentation = len(indent) > last, len(indent) < last, len(indent) < following


def _next_of_end_tag(context: CompletionContext) -> list[str]:
    """After `<` and any start of the end tag that is due, its next token."""
    before = context.cached(text_before)
    if not (begun := _END_TAG.search(before[-80:])) or not (tag := open_tag(before)):
        return []
    due = f"</{tag['name']}>"
    return context.query.language.lex(due[len(begun[0]) :])[:1] if due.startswith(begun[0]) else []
