"""HTML and its templates."""

from dataclasses import replace

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.xml import XML_SYNTAX

# Comments, in HTML and in templates. One that is not closed runs to the end of the file.
_COMMENTS = {
    "<!--": "-->",
    "<%--": "--%>",
    "<#--": "-->",
    r"\[#--": r"--\]",
    r"\{\{~?!--": r"--~?\}\}",
    r"\{\{~?!": r"\}\}",
    r"\{\{-? ?/\*": r"\*/ ?-?\}\}",
    r"\{%-?\s*comment\b": r"endcomment\s*-?%\}",
    r"(?<![$*#@~{])\{#": r"#\}",  # not Thymeleaf's `${#dates…}`
    r"(?<![$*#@~{])\{!": r"!\}",
    r"#\*": r"\*#",
}
_COMMENT = "|".join(rf"{start}.*?(?:{end}|\Z)" for start, end in _COMMENTS.items())
_RAW_TEXT = r'(?P<kept><(?P<tag>script|style|textarea)\b(?:[^<>"]|"[^"]*+")*+(?<!/)>).*?(?=</(?P=tag)|\Z)'
HTML = PlainLanguage(
    "HTML",
    suffixes=(".html", ".htm", ".xhtml", ".jsp", ".ftlh"),
    editor_ids=("html", "htmldjango"),
    comment_form="<!-- {} -->",
    syntax=replace(
        XML_SYNTAX,
        lexer="html",
        opaque=f"(?is){_RAW_TEXT}|{_COMMENT}",
        declaration="",
        has_prose=True,
    ),
)
