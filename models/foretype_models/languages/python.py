"""Python."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import Syntax

PYTHON = PlainLanguage(
    "Python",
    suffixes=(".py", ".pyi"),
    editor_ids=("python",),
    comment_form="# {}",
    syntax=Syntax("python", long_quotes=('"""', "'''")),
)
