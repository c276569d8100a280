"""A language without a binder: a scanner, and the services that all such languages share."""

import re
from pathlib import Path

from foretype_models.experts.file_ngrams import FileNgrams
from foretype_models.experts.recent_edits import RecentEdits
from foretype_models.languages.names.declared import DeclaredNames
from foretype_models.languages.plain import files
from foretype_models.languages.plain.checker import PlainChecker
from foretype_models.languages.plain.experts.analogy import PlainAnalogy
from foretype_models.languages.plain.experts.counts import JavaNgrams, PlainNgrams
from foretype_models.languages.plain.experts.layout import Layout
from foretype_models.languages.plain.experts.resemblance import PlainResemblance
from foretype_models.languages.plain.items import PlainListMaker
from foretype_models.languages.plain.redaction import redacted
from foretype_models.languages.plain.scanner import PlainScanner
from foretype_models.project.indexer import Indexer
from foretype_models.ranking.expert_set import ExpertSet
from foretype_models.text.language import Language
from foretype_models.text.typed_tokens import TypedTokens

_EMPTY_LINES = re.compile(r"\n{3,}")


class PlainIndexer(Indexer):
    def counted_text(self, text: str, language: Language) -> str:
        """A mark, which is scanned as a placeholder, stands for each value."""
        assert isinstance(language, PlainScanner)
        return _EMPTY_LINES.sub("\n\n", redacted(text, language.syntax).strip())

    def declarations(
        self, counted: str, language: Language, tokens: TypedTokens, is_whole: bool
    ) -> DeclaredNames:
        return DeclaredNames.of(language.name, counted)

    def from_json(self, data: object) -> DeclaredNames:
        return DeclaredNames.from_json(data)

    def is_generated(self, text: str) -> bool:
        return files.is_generated(text)


class PlainExperts(ExpertSet):
    experts = (FileNgrams, PlainNgrams, JavaNgrams, PlainAnalogy, PlainResemblance, Layout, RecentEdits)
    mixer = Path(__file__).parents[2] / "weights" / "plain_mixer.safetensors"


class PlainLanguage(PlainScanner):
    services = (PlainIndexer(), PlainExperts(), PlainListMaker(), PlainChecker())
