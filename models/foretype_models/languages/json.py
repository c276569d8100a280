"""JSON, with or without comments."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import C_COMMENT, Syntax

JSON = PlainLanguage(
    "JSON",
    suffixes=(".json", ".jsonc"),
    editor_ids=("json", "jsonc"),
    comment_form="// {}",
    syntax=Syntax(
        "json",
        names=("Name.Tag",),
        block_comment=C_COMMENT,
        key=r'(?:^|[{,])[ \t]*"[@$]?[\w./-]+"(?=[ \t]*:)',
    ),
)
