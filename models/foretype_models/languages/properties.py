"""Java's properties files."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import Syntax

PROPERTIES = PlainLanguage(
    "properties",
    suffixes=(".properties",),
    editor_ids=("properties", "java-properties", "jproperties", "spring-boot-properties"),
    comment_form="# {}",
    syntax=Syntax(
        "properties",
        names=("Name.Attribute",),
        strings=(),
        key=r"^[ \t]*[\w./\[\]-]+(?=[ \t]*[=:])",
        # A value's further lines that lack their backslash: indented under it, or pasted as Base64.
        doubtful=r"(?<=\x00)(?:[ \t]*+\n[ \t]+\S.*)+|(?:^[\w+/]{40,}+\n)+.*",
    ),
)
