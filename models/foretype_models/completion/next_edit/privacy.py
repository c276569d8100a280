"""Decides what an edit may carry out of the file that it was made in."""

import re
from collections import Counter

from foretype_models.completion.next_edit.rule import TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING

_LINE_BREAK = re.compile(r"\r\n?|\n")


def may_leave(key: str, language: Language, snapshot: ProjectSnapshot) -> bool:
    """An ignored file has no record, or one without words if it is generated. A new file soon has one."""
    return key in snapshot.counts_for(language).records


def brings_literal(code: str, source: Source) -> bool:
    """Whether some code has a string, a character or a number that a file's text lacks."""
    tokens = source.language.scan(code)
    literals = (code[start:end] for token, start, end in tokens if token in (STRING, CHARACTER, NUMBER))
    return any(it not in source.text for it in literals)


def brings_comment(words: str, text: str) -> bool:
    """Whether a file's text lacks some words of a comment. A part of a longer word is not that word."""
    return bool(words.strip()) and not re.search(rf"(?<!\w){re.escape(words.strip())}(?!\w)", text)


def shared_gain(change: TokenChange) -> Counter[str]:
    """The tokens that a change adds to what other files may see of its lines."""
    before, after, start, old_end, new_end = change
    return _shared_tokens(after, start, new_end) - _shared_tokens(before, start, old_end)


def _shared_tokens(source: Source, start: int, end: int) -> Counter[str]:
    """Those of the lines of a range of positions, and of the token before it."""
    offsets = source.starts[max(start - 1, 0)], source.ends[max(end - 1, 0)]
    first, last = (len(_LINE_BREAK.findall(source.text, 0, it)) for it in offsets)
    lines = _LINE_BREAK.split(source.language.redacted(source.text))[first : last + 1]
    return Counter(source.language.lex("\n".join(lines)))
