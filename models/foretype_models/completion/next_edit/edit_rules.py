"""What next edit asks of a language: how a file is read, and which rules an edit gives."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from foretype_models.completion.next_edit.plain_source import PlainSource
from foretype_models.completion.next_edit.rewrites.rewrite import rewrite_rules
from foretype_models.completion.next_edit.rewrites.site_check import PrivacyCheck
from foretype_models.completion.next_edit.rule import Example, Rule, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language, Service


class Circumstances(NamedTuple):
    """Those in which an edit was made."""

    snapshot: ProjectSnapshot
    typed_lines: Collection[str]  # that the user's other edits left
    is_alone: bool  # else it came with others, as from an editor's own refactoring
    live: Iterable[Rule]  # the rules of earlier edits that follow a declaration


class EditRules(Service):
    longest_file = 100_000
    """Characters. Each request pairs the brackets of the whole file."""

    def open(self, key: str, language: Language) -> Source:
        """An empty file, from which its versions are made."""
        return (PlainSource if language.is_plain else Source)(key, "", language)

    def version(self, last: Source, text: str, snapshot: ProjectSnapshot) -> Source:
        """The file with this text, in this project."""
        return last if text == last.text else last.with_text(text)

    def rules_of(self, change: TokenChange, circumstances: Circumstances) -> dict[Rule, Example]:
        """The rules that a change is an example of."""
        return dict(rewrite_rules(change, PrivacyCheck))
