"""Kotlin, with Gradle's Kotlin scripts."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import C_COMMENT, Syntax

KOTLIN = PlainLanguage(
    "Kotlin",
    suffixes=(".kt", ".kts"),
    editor_ids=("kotlin", "gradle-kotlin-dsl"),
    comment_form="// {}",
    syntax=Syntax("kotlin", long_quotes=('"""',), block_comment=C_COMMENT, nests_comments=True),
)
