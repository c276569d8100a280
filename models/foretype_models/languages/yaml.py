"""YAML."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import Syntax

YAML = PlainLanguage(
    "YAML",
    suffixes=(".yaml", ".yml"),
    editor_ids=("yaml", "spring-boot-properties-yaml", "dockercompose", "github-actions-workflow"),
    comment_form="# {}",
    syntax=Syntax(
        "yaml",
        names=("Name.Tag",),
        long_quotes=('"', "'"),
        key=r"^ *(?:- +)*[\w./-]+(?=:\s)",
        # Lines that are indented under a value belong to it, though the lexer finds keys in them.
        doubtful=r"^( *)[\w./-]+: .*\x00.*(?:\n\s*?^\1 +.*)+",
        # A block of text that is not indented could end anywhere.
        opaque=r"(?m)^(?P<kept>(?P<indent> *+)(?:- +)*+(?:[^\s:]++: +)?(?:[!&]\S*+ +)*+[|>][-+\d]*+ *+\n)"
        r"(?: *+\n)*+(?!(?P=indent) )[\s\S]*",
    ),
)
