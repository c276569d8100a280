"""SQL."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import C_COMMENT, Syntax

# The lexer reads standard SQL. The dialects and their shells also have comments and values without quotes.
_DOUBTFUL = (
    r"#.*|^[ \t]*(?:rem|remark|prompt|def|define|conn|connect)\b.*|//.*",
    r"\b(?:identified\b|values\b|password\s*=)[^;]*",
    r"(?:\$\w*\$|\bstdin\b|\bq')[\s\S]*",
    r"(?:\A|(?<=;))\s*+(?!(?:create|alter|drop|select|insert|update|delete|merge|with)\b)[^;]+",
    r"\b(?:create|alter)\s+(?:user|role|login)\b[^;]*",
)
SQL = PlainLanguage(
    "SQL",
    suffixes=(".sql",),
    editor_ids=("sql", "mysql", "plsql"),
    comment_form="-- {}",
    syntax=Syntax(
        "sql", long_quotes=("'", '"'), block_comment=C_COMMENT, doubtful=f"(?i:{'|'.join(_DOUBTFUL)})"
    ),
)
