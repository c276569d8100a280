"""HTML and its templates."""

from dataclasses import replace

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.xml import XML_SYNTAX

HTML = PlainLanguage(
    "HTML",
    suffixes=(".html", ".htm", ".xhtml", ".jsp", ".ftlh"),
    editor_ids=("html", "htmldjango"),
    comment_form="<!-- {} -->",
    syntax=replace(XML_SYNTAX, lexer="html", declaration="", has_prose=True),
)
