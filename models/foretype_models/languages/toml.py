"""TOML."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import Syntax

TOML = PlainLanguage(
    "TOML",
    suffixes=(".toml",),
    editor_ids=("toml",),
    comment_form="# {}",
    syntax=Syntax(
        "toml",
        names=("Name", "Keyword"),
        long_quotes=('"""', "'''"),
        key=r"(?:^|[{,])[ \t]*[\w.-]+(?=[ \t]*=)|^\[+[\w.-]+\]",
    ),
)
