"""Spaces a proposal's tokens, and breaks its lines, as the open file does."""

import re

from foretype_models.languages.java.checking.indentation import Indentation
from foretype_models.languages.java.checking.proposal import AFTER_A_BLOCK, Proposal
from foretype_models.text.lines import newline_of
from foretype_models.text.spacing import SPACE, TOUCHING, kind_of

_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_SPACED_BY_STYLE = {"(", ")", ",", "{"}  # the space around an operator depends on what it means
_SURE = 0.9
_REACH = 1000  # tokens that are searched for a precedent


def breaks_line(text: str) -> bool:
    return "\n" in text or "\r" in text


class Layout:
    """Statements and braces stand where the file puts them. Comments and other line breaks are kept."""

    def __init__(self, proposal: Proposal, end: int) -> None:
        self._proposal, self._context = proposal, proposal.context
        self._indentation = Indentation(proposal)
        self._gaps = [self._gap_before(at) for at in range(proposal.first, end)]

    def text_up_to(self, end: int) -> str:
        first = self._proposal.first
        return "".join(self._gaps[at - first] + self._proposal.spelling(at) for at in range(first, end))

    def _gap_before(self, at: int) -> str:
        gap = self._proposal.gap_before(at)
        if at == self._proposal.first:
            return self.first_gap(gap)
        breaks = None if gap.strip() else self._breaks_before(at)
        if breaks_line(gap) if breaks is None else breaks:
            return self._broken(at, gap if breaks_line(gap) else "\n")
        return gap if gap.strip() else self._space_before(at, gap)

    def first_gap(self, gap: str) -> str:
        """On an empty line it starts with the indentation that is missing."""
        missing = self._indentation.missing()
        gap = self._broken(self._proposal.first, gap) if breaks_line(gap) else gap
        return gap if missing is None else missing * (not self._context.typed) + gap.lstrip(" \t")

    def _broken(self, at: int, gap: str) -> str:
        """A gap of several lines, with its comments and the token after it indented."""
        indent = self._indentation.begin_line(at)
        first, *others = (it.strip() for it in _LINE_BREAK.split(gap))
        *comments, last = (" " * it.startswith("*") + it for it in others)
        lines = [
            first and f" {first}",
            *(it and indent + it for it in comments),
            indent + (last and f"{last} "),
        ]
        return newline_of(self._context.query.text).join(lines)

    def _breaks_before(self, at: int) -> bool | None:
        """None inside a statement, where the proposal decides."""
        proposal, tokens = self._proposal, self._proposal.tokens
        previous, token = tokens[at - 1], tokens[at]
        if token == "{" and proposal.ends_a_statement(at) and not proposal.ends_a_statement(at - 1):
            return previous != "->" and self._habit((")", "else", "try"), ("{",), default=False)
        if token == "}" and proposal.ends_a_statement(at):
            return self._indentation.starts_line(proposal.code.parent[at] + 1) if previous != "{" else None
        if not proposal.ends_a_statement(at - 1):
            return True if self._indentation.ends_a_label(at - 1) and token != "{" else None
        if previous == "{":
            return not self._fits_on_one_line(at - 1)
        if previous == "}" and token in AFTER_A_BLOCK:
            return self._habit(("}",), AFTER_A_BLOCK, default=self._habit((")",), ("{",), default=False))
        return None if previous == "}" and token in ("while", ")", ";", ",", ".") else True

    def _habit(self, before: tuple[str, ...], after: tuple[str, ...], default: bool) -> bool:
        """Whether a line breaks at the nearest such pair of tokens above."""
        tokens, first = self._proposal.tokens, self._proposal.first
        places = range(first - 1, max(first - _REACH, 0), -1)
        found = next((at for at in places if tokens[at] in after and tokens[at - 1] in before), None)
        return default if found is None else self._indentation.starts_line(found)

    def _fits_on_one_line(self, brace: int) -> bool:
        """Whether a block has a single statement, and the block just before it is written on one line."""
        code = self._proposal.code
        last, end = code.statement_start(brace) - 1, code.closer[brace]
        if code.tokens[last] != "}" or code.opener.get(last, last) >= last - 1 or end == code.end:
            return False
        return code.tokens[brace:end].count(";") == 1 and not self._indentation.starts_line(
            code.opener[last] + 1
        )

    def _space_before(self, at: int, gap: str) -> str:
        previous, token = self._proposal.tokens[at - 1 : at + 1]
        if token == ":" and self._indentation.ends_a_label(at):
            return ""  # spacing cannot tell a label's colon from a conditional's
        if self._proposal.ends_a_statement(at - 1) and token not in (")", ";", ",", "."):
            return " " * (bool(gap) or (previous, token) != ("{", "}"))
        chances = self._context.layout.after(previous)[kind_of(token)]
        if _SPACED_BY_STYLE & {previous, token} and max(chances[TOUCHING], chances[SPACE]) > _SURE:
            return self._context.layout.between(previous, token)
        return " " * bool(gap)
