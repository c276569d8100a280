"""XML: build files, Android's resources, mappers and the like."""

from foretype_models.languages.plain.language import PlainLanguage
from foretype_models.languages.plain.syntax import XML_COMMENT, Syntax

_RESOURCE = r"<(?:string|plurals|(?:string-|integer-)?array|color|dimen|style|attr|bool|integer|drawable)"
_STATEMENT = r"<(?:select|insert|update|delete|sql|resultMap|bean)"
XML_SYNTAX = Syntax(
    "xml",
    names=("Name.Tag", "Name.Attribute"),
    long_quotes=('"', "'"),
    block_comment=XML_COMMENT,
    key=r"""</?[\w:.-]+|(?<=\s)[\w:.-]+(?=\s*=\s*["'])|"[@+\w./]+\"""",
    declaration=rf'(?:{_RESOURCE}\s+name|{_STATEMENT}\s+id)="[\w.]+"|:id="@\+id/\w+"',
)
XML = PlainLanguage(
    "XML",
    suffixes=(".xml", ".xsd", ".xsl", ".xslt", ".fxml", ".pom"),
    editor_ids=("xml", "ant"),
    comment_form="<!-- {} -->",
    syntax=XML_SYNTAX,
)
