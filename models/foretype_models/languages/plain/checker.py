"""Cuts a proposed text down to what fits a plain file at the cursor: its brackets, quotes and lines."""

import re

from foretype_models.completion.ghost.checker import Checked, GhostChecker
from foretype_models.completion.ghost.site import Site
from foretype_models.completion.suggestion import Suggestion, TextEdit
from foretype_models.languages.plain.brackets import CLOSER_OF, OPENER_OF, TAG, last_line, open_quote
from foretype_models.languages.plain.indentation import indent_between
from foretype_models.text.lines import end_of_line, newline_of
from foretype_models.text.tokens import LINE_BREAK

_CLOSERS = re.compile(r"""[\s)\]}"'`;,/>]*""")
_LINE_END = re.compile(r"\r\n?")
_INDENTED = re.compile(r"\n[ \t]")
_TAG_START, _TAG_END = re.compile(r"<\w[^>]*+\Z"), re.compile(r"[^<>]*+>")
_NEARBY = 50_000  # characters on each side in which brackets are counted
_LONGEST_REST = 400  # characters of the cursor's line, after the cursor
_TAKES_UP = 8  # characters of the rest of the line, after which the text is only repeating it


class PlainChecker(GhostChecker):
    def longest_valid_start(self, site: Site, text: str) -> Checked | None:
        """With nothing after it, one line may end anywhere. Any other text closes all that it opens.

        Closers after the cursor that the text repeats are replaced, so that none is doubled.
        """
        around, found = _Surroundings(site), None
        line, rest, own = last_line(site.context.above), around.rest, list[str]()
        is_one_line = True
        for token, start, end in site.context.query.language.scan(text):
            was_quoted, line = open_quote(line), [*line, token]
            quote = open_quote(line)
            if token == LINE_BREAK:
                if rest.strip() or quote or (not own and around.is_next_line(text[end:])):
                    break
                line, is_one_line = [], False
                continue
            if not own and start >= len(site.typed) and not token.isspace():
                if token == was_quoted and rest.startswith(token * 3):  # or the cursor ends up among them
                    break
                is_opener = quote and not was_quoted
                if not is_opener and rest.lstrip().startswith(token) and _CLOSERS.fullmatch(rest):
                    rest = rest.lstrip()[1:]
                    found = end, len(rest)
                    continue
                if _takes_up(text[start:], rest) or around.is_closed(text, start, rest, token == was_quoted):
                    break
            if token in CLOSER_OF:
                own.append(CLOSER_OF[token])
            elif quote and not was_quoted:
                own.append(quote)
            elif token in own and (token == own[-1] or token == was_quoted):
                del own[len(own) - 1 - own[::-1].index(token) :]
            elif token in OPENER_OF and own and not quote:
                break
            if not token.isspace() and (not own or (is_one_line and not rest.strip())):
                found = end, len(rest)
        if found is None or found[0] <= len(site.typed) or around.repeats_a_line(text[: found[0]]):
            return None
        length, left = found
        edit = TextEdit(site.start, site.end + len(around.rest) - left, around.laid_out(text[:length]))
        return Checked(Suggestion(edits=(edit,)), length)


def _takes_up(text: str, rest: str) -> bool:
    """Whether the text goes on as the line does already."""
    text, rest = ("".join(it.split())[:_TAKES_UP] for it in (text.partition("\n")[0], rest))
    return bool(text and rest) and (text.startswith(rest) or rest.startswith(text))


class _Surroundings:
    def __init__(self, site: Site) -> None:
        document = site.context.query.text
        self.rest = document[site.end : site.end + _LONGEST_REST]
        self.rest = self.rest[: end_of_line(self.rest, 0)]
        self._newline = newline_of(document)
        self._is_begun = bool(site.typed or self.rest.strip())
        self._before = _LINE_END.sub("\n", document[max(site.start - _NEARBY, 0) : site.start])
        self._after = _LINE_END.sub("\n", document[site.end : site.end + _NEARBY])
        self._next_line = self._after.partition("\n")[2].lstrip().partition("\n")[0].strip()

    def is_next_line(self, text: str) -> bool:
        """Whether a new line only starts the one that is below the cursor already."""
        line = text.partition("\n")[0].strip()
        return bool(line) and self._next_line.startswith(line)

    def repeats_a_line(self, text: str) -> bool:
        """Whether the cursor's line would become the same as the next, and is more than closers."""
        line = (self._before.rpartition("\n")[2] + text.partition("\n")[0] + self.rest).strip()
        return line == self._next_line and not _CLOSERS.fullmatch(line) and not line.startswith("</")

    def is_closed(self, text: str, at: int, rest: str, closes_quote: bool) -> bool:
        """Whether `text[at]` starts a closer that the file has already, or has no opener for."""
        token = text[at]
        if closes_quote:
            return token in rest
        if token in OPENER_OF:
            line = (self._before + text[:at]).rpartition("\n")[2] + rest
            whole = self._before + text[:at] + rest + self._after[len(self.rest) :]
            return all(it.count(OPENER_OF[token]) <= it.count(token) for it in (line, whole))
        if text.startswith((">", "/>"), at):
            before, after = self._before + text[:at], rest + self._after[len(self.rest) :]
            return bool(_TAG_START.match(before, before.rfind("<")) and _TAG_END.match(after))
        if not text.startswith("</", at) or not (tag := TAG.match(text, at)):
            return False
        ends = [
            it["end"]
            for it in TAG.finditer(self._before + text[:at] + self._after)
            if it["name"] == tag["name"]
        ]
        return ends.count("/") >= ends.count("") and max(len(self._before), len(self._after)) < _NEARBY // 2

    def laid_out(self, text: str) -> str:
        """With the file's line endings, and its indentation unless the text brings its own."""
        text = self._missing_indent(text) + text
        first, *others = text.split("\n")
        if not _INDENTED.search(text):
            text = first
            for line in others:
                text += "\n"
                text += indent_between(self._before + text, line, self._after) + line
        return re.sub(r"[ \t]*\n", self._newline, text)

    def _missing_indent(self, text: str) -> str:
        """What a blank line lacks of the text's indent. Editors then leave Tab to indent."""
        above, line_break, present = self._before.rpartition("\n")
        if not line_break or present.strip() or self._is_begun or text[0].isspace():
            return ""
        wanted = indent_between(above + line_break, text.partition("\n")[0], self._after)
        return wanted[len(present) :] if wanted.startswith(present) else ""
