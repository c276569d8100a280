"""JavaScript."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import C_COMMENT, Syntax

JAVASCRIPT_SYNTAX = Syntax(
    "javascript",
    long_quotes=("`",),
    block_comment=C_COMMENT,
    # The lexer takes JSX's text for names, and a regular expression after `)` for a division.
    doubtful=r"(?<![\w$])<[A-Za-z>][\s\S]*|(?<=\)) */\S.*",
)
JAVASCRIPT = PlainLanguage(
    "JavaScript",
    suffixes=(".js", ".mjs", ".cjs", ".jsx"),
    editor_ids=("javascript", "javascriptreact"),
    comment_form="// {}",
    syntax=JAVASCRIPT_SYNTAX,
)
