"""Gives ghost text Java's rules."""

from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.checking import check
from foretype_models.languages.java.completion.call_brackets import certain_brackets
from foretype_models.languages.java.completion.legality import sure_meaning
from foretype_models.languages.java.experts import templates


class JavaChecker(GhostChecker):
    longest_valid_start = staticmethod(check.longest_valid_start)
    follows_a_template = staticmethod(templates.follows_a_template)

    def may_write(self, context: CompletionContext, token: str) -> bool:
        return sure_meaning(context, token) is not None

    def certain_after(self, context: CompletionContext, token: str) -> list[str]:
        return certain_brackets(token, context)
