"""HTML and its templates."""

from dataclasses import replace

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.xml import XML_SYNTAX

# Each runs to the end of the file if it is not closed.
_TEMPLATE_COMMENTS = (
    r"(?<![$*#@~{])\{#.*?(?:#\}|\Z)",  # not Thymeleaf's `${#dates…}`
    r"\{%-?\s*comment\b.*?(?:endcomment\s*-?%\}|\Z)",
    r"\{\{!--.*?(?:--\}\}|\Z)",
    r"\{\{!.*?(?:\}\}|\Z)",
    r"<%--.*?(?:--%>|\Z)",
    r"<#--.*?(?:-->|\Z)",
)
_TEXT_AREA = r"<textarea\b.*?(?:</textarea>|\Z)"
HTML = PlainLanguage(
    "HTML",
    suffixes=(".html", ".htm", ".xhtml", ".jsp", ".ftlh"),
    editor_ids=("html", "htmldjango"),
    comment_form="<!-- {} -->",
    syntax=replace(
        XML_SYNTAX,
        lexer="html",
        opaque="(?is)" + "|".join([*_TEMPLATE_COMMENTS, _TEXT_AREA]),
        declaration="",
        has_prose=True,
    ),
)
