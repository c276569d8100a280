"""Applies Java's rules to a completion context, for the list and for ghost text."""

import re

from foretype_models.experts.context import CompletionContext
from foretype_models.java.rules.cursor_rules import CursorRules
from foretype_models.java.rules.meaning import Meaning
from foretype_models.java.rules.preferences import LAST
from foretype_models.java.rules.type_names import TIED_SHARE
from foretype_models.project.project_counts import ProjectView
from foretype_models.text.lexer import is_word

_CODE_ON_THE_LINE = re.compile(r"[ \t]*+(?:/\*[^\r\n]*?\*/[ \t]*+)*+[^\r\n/]")


def rules_at(context: CompletionContext) -> CursorRules:
    return context.cached(_rules)


def following_token(context: CompletionContext) -> str:
    """The token after the word under the cursor, or "" if the line ends first."""
    is_on_the_line = _CODE_ON_THE_LINE.match(context.query.text, context.cursor.end)
    return context.below[0] if is_on_the_line and context.below and not context.generated else ""


def sure_meaning(context: CompletionContext, token: str) -> Meaning | None:
    """What a token means if ghost text may write it as it is: legal, unambiguous and not discouraged."""
    if not is_word(token):
        return Meaning(token)
    choices = rules_at(context).choices(token)
    if (
        not choices
        or choices[0].meaning.text != token
        or any(it.meaning.share == TIED_SHARE for it in choices)
    ):
        return None
    meaning, tier = choices[0]
    if meaning.stub and not context.semantics.declaring:  # it stands for a whole method
        return None
    return meaning if tier < LAST else None


def _rules(context: CompletionContext) -> CursorRules:
    project = _OtherFiles(context.project) if context.project else None
    return CursorRules(context.semantics, context.above, context.below, following_token(context), project)


class _OtherFiles:
    def __init__(self, view: ProjectView) -> None:
        self._view = view

    def has_nearby(self, word: str) -> bool:
        number = self._view.counts.ids([word])[0]
        return bool(number > 0 and self._view.neighbours_using[number])

    def has_sequence(self, tokens: list[str]) -> bool:
        counts = self._view.counts
        _, depths, _, owners = counts.all_tokens.matches(counts.ids(tokens))
        return bool(self._view.others[owners[depths >= len(tokens)]].any())
