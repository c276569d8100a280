"""Decides what an edit may carry out of the file that it was made in."""

import re

from foretype_models.languages.java.lexer import scan
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING


def may_leave(key: str, snapshot: ProjectSnapshot) -> bool:
    """An ignored file has no record, or one without words if it is generated. A new file soon has one."""
    record = snapshot.records.get(key)
    return bool(record and record.words)


def brings_literal(code: str, text: str) -> bool:
    """Whether some code has a string, a character or a number that a file's text lacks."""
    literals = (code[start:end] for token, start, end in scan(code) if token in (STRING, CHARACTER, NUMBER))
    return any(it not in text for it in literals)


def brings_comment(words: str, text: str) -> bool:
    """Whether a file's text lacks some words of a comment. A part of a longer word is not that word."""
    return bool(words.strip()) and not re.search(rf"(?<!\w){re.escape(words.strip())}(?!\w)", text)
