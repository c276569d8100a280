"""Every language, and which of them a file is in."""

from functools import cache
from posixpath import splitext

from foretype_models.languages.groovy import GROOVY
from foretype_models.languages.html import HTML
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.javascript import JAVASCRIPT
from foretype_models.languages.json import JSON
from foretype_models.languages.kotlin import KOTLIN
from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.properties import PROPERTIES
from foretype_models.languages.python import PYTHON
from foretype_models.languages.sql import SQL
from foretype_models.languages.toml import TOML
from foretype_models.languages.typescript import TYPESCRIPT
from foretype_models.languages.xml import XML
from foretype_models.languages.yaml import YAML
from foretype_models.text.language import Language

PLAIN_LANGUAGES = (
    KOTLIN,
    GROOVY,
    XML,
    HTML,
    SQL,
    PROPERTIES,
    YAML,
    JSON,
    TOML,
    PYTHON,
    JAVASCRIPT,
    TYPESCRIPT,
)
LANGUAGES: tuple[Language, ...] = (JAVA, *PLAIN_LANGUAGES)
DEFAULT_LANGUAGE: Language = JAVA  # of a text that has neither a name nor an editor's id
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_EDITOR_ID = {editor_id: language for language in LANGUAGES for editor_id in language.editor_ids}
EDITOR_IDS = frozenset(_BY_EDITOR_ID)


def language_of(name: str) -> Language | None:
    """By the suffix of a file's name or key. Only Java, like its compiler, minds the suffix's case."""
    suffix = splitext(name)[1]
    language = _BY_SUFFIX.get(suffix.lower())
    return language if language is not JAVA or suffix.islower() else None


def language_of_document(name: str, editor_id: str) -> Language:
    """A known suffix wins over the editor's id. If neither is known, the document gets plain words."""
    return language_of(name) or _BY_EDITOR_ID.get(editor_id) or _plain_words(editor_id)


@cache
def _plain_words(editor_id: str) -> Language:
    return PlainLanguage(editor_id, editor_ids=(editor_id,))
