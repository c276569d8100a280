"""TypeScript."""

from dataclasses import replace

from foretype_models.languages.javascript import JAVASCRIPT_SYNTAX
from foretype_models.languages.plain.language import PlainLanguage

TYPESCRIPT = PlainLanguage(
    "TypeScript",
    suffixes=(".ts", ".mts", ".cts", ".tsx"),
    editor_ids=("typescript", "typescriptreact"),
    comment_form="// {}",
    syntax=replace(JAVASCRIPT_SYNTAX, lexer="typescript"),
)
