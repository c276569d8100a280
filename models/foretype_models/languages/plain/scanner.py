"""Scans a plain language. In the open file its tokens are words, blanks and single characters."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from foretype_models.languages.plain.redaction import HIDDEN, redacted
from foretype_models.languages.plain.syntax import Syntax
from foretype_models.text.language import Language, Scanned
from foretype_models.text.tokens import BLANK, LINE_BREAK, STRING

_TOKEN = re.compile(
    rf"\w+|(?P<line_break>(?:\r\n?|\n)[^\S\r\n]*)|(?P<blank>[^\S\r\n]+)|(?P<hidden>{HIDDEN})|[^\ufeff]"
)
_TOKEN_OF = {"line_break": LINE_BREAK, "blank": BLANK, "hidden": STRING}


@dataclass(frozen=True, eq=False)
class PlainScanner(Language):
    name: str
    suffixes: tuple[str, ...] = ()
    editor_ids: tuple[str, ...] = ()
    comment_form: str = "{}"
    syntax: Syntax | None = None  # without it, nothing of a file is shown in another

    statement_ends = (LINE_BREAK,)
    is_plain = True

    def scan(self, text: str, start: int = 0) -> Iterator[Scanned]:
        for match in _TOKEN.finditer(text, start):
            kind = match.lastgroup
            yield _TOKEN_OF[kind] if kind else sys.intern(match[0]), match.start(), match.end()

    def comment(self, line: str) -> str:
        return self.comment_form.format(line)

    def redacted(self, text: str) -> str:
        return redacted(text, self.syntax).replace(HIDDEN, "")
