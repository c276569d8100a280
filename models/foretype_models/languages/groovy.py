"""Groovy, with Gradle's scripts."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import C_COMMENT, Syntax

GROOVY = PlainLanguage(
    "Groovy",
    suffixes=(".groovy", ".gradle"),
    editor_ids=("groovy", "gradle"),
    comment_form="// {}",
    syntax=Syntax(
        "groovy",
        long_quotes=('"""', "'''"),
        block_comment=C_COMMENT,
        # The lexer takes a string before `(` for a method's name, and an unclosed `$/` or `/` for code.
        doubtful=r"""["'][^"'\x00\n]+["'](?=\s*\()|(?:\$|(?:(?<=[=(\[,~:])|(?<=return))[ \t]*+)/[\s\S]*""",
    ),
)
