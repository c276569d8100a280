"""SQL."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import C_COMMENT, Syntax

# The lexer reads standard SQL. The dialects and their shells also have comments and values without quotes.
_LINE = r"(?:#|//|^[ \t]*+(?::|(?:rem|remark|prompt|def|define|conn|connect)\b)).*"
_STATEMENT = rf"(?:{_LINE}|[^;])*+"
_SHARED = "create|alter|drop|select|insert|update|delete|merge|with"
_DOUBTFUL = (
    _LINE,
    rf"\b(?:identified\b|values\b|value\s*\(|password\s*=){_STATEMENT}",
    r"(?:\$\w*\$|\bstdin\b|\bq')[\s\S]*",
    rf"(?:\A|(?<=;))\s*+(?!(?:{_SHARED})\b)(?=[^;]){_STATEMENT}",
    rf"\b(?:create|alter|replace)\s+(?:user|role|login)\b{_STATEMENT}",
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
