"""Reads each recent edit once, and keeps the rules that it gives."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

from foretype_models.completion.next_edit.rename import TypeRename, VariableRename, rename_rules
from foretype_models.completion.next_edit.rewrite import rewrite_rules
from foretype_models.completion.next_edit.rule import Neighbours, Rule, Site, TokenChange
from foretype_models.completion.next_edit.signature import signature_rules
from foretype_models.completion.next_edit.source import Source
from foretype_models.java.syntax.limits import TooDeepError
from foretype_models.text.edit import Edit
from foretype_models.text.token_buffer import TokenBuffer

MOST_AGE = 2
"""A changed declaration's rule outlives this many edits that do something else. Other rules outlive none."""

_MOST_TOKENS = 200

Rules = dict[Rule, Neighbours]


class EditHistory:
    """One editor's caches for next edit."""

    def __init__(self) -> None:
        self.searched: set[tuple[Rule, str, int]] = set()  # with a file's key and its text's hash: no site
        self._rules: WeakKeyDictionary[Edit, Rules] = WeakKeyDictionary()
        self._buffer = TokenBuffer()  # lexes only what differs from the text before

    def source(self, key: str, text: str) -> Source:
        self._buffer.update(text)
        return Source(key, self._buffer)

    def rules(self, edits: Sequence[Edit]) -> list[tuple[Edit, Rules]]:
        """Each edit with its rules, the oldest first.

        Of many edits that came at once, as from a search and replace, only the last few are read.
        """
        found: list[tuple[Edit, Rules]] = []
        for number, edit in enumerate(edits):
            if edit not in self._rules and number >= len(edits) - 2 * (MOST_AGE + 1):
                self._rules[edit] = {}
                with suppress(TooDeepError):
                    self._rules[edit] = self._read(edit, [rules for _, rules in found[-MOST_AGE - 1 :]])
            found.append((edit, self._rules.get(edit, {})))
        return found

    def _read(self, edit: Edit, earlier: list[Rules]) -> Rules:
        before = self.source(edit.key, edit.text_before)
        change = _token_change(before, self.source(edit.key, edit.text), edit)
        if change is None or max(change.old_end, change.new_end) - change.start > _MOST_TOKENS:
            return {}
        declared = [*rename_rules(change), *signature_rules(change)]
        if declared and change.old_end == change.new_end == change.start + 1:
            return dict.fromkeys(declared, Neighbours())  # a rename says nothing of others of that name
        # Mending one use of a changed declaration keeps its rule alive for the others.
        for rule in dict.fromkeys(rule for rules in earlier for rule in rules if rule.follows_declaration):
            end = edit.start + len(edit.old)
            if sites := [it for it in rule.sites(before, []) if it.start <= end and edit.start <= it.end]:
                declared.append(rule)
                if (
                    isinstance(rule, VariableRename | TypeRename)
                    and _applied(before.text, sites) == edit.text
                ):
                    return dict.fromkeys(declared, Neighbours())  # a rewrite would change namesakes too
        return dict.fromkeys(declared, Neighbours()) | dict(rewrite_rules(change))


def _applied(text: str, sites: list[Site]) -> str:
    for site in sorted(sites, reverse=True):
        text = text[: site.start] + site.text + text[site.end :]
    return text


def _token_change(before: Source, after: Source, edit: Edit) -> TokenChange | None:
    """The tokens that an edit changed; None if it changed only spaces and comments."""
    growth = len(after) - len(before)
    start = max(bisect_left(before.ends, edit.start) - 1, 0)
    end = min(bisect_right(before.starts, edit.start + len(edit.old)) + 1, len(before))
    if end + growth < start or before.tokens[end:] != after.tokens[end + growth :]:
        return None  # an unclosed comment or string has swallowed code
    # Tokens above the edit go first, so that `a, ` typed before `a` is not read as `, a` typed after it.
    for limit in (bisect_right(before.ends, edit.start), len(before)):
        while start < min(end, end + growth, limit) and before.spelling(start) == after.spelling(start):
            start += 1
        while start < min(end, end + growth) and before.spelling(end - 1) == after.spelling(end + growth - 1):
            end -= 1
    return TokenChange(before, after, start, end, end + growth) if growth or start < end else None
