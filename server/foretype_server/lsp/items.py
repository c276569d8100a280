"""A suggestion as a completion item, within what the editor supports."""

import re

from lsprotocol.types import CompletionItemKind, CompletionItemTag, InsertTextFormat, InsertTextMode

from foretype_models.completion.items import ListItem
from foretype_server.lsp.capabilities import ClientCapabilities
from foretype_server.lsp.connection import Json

MARK = "Foretype"

_KINDS = {
    "annotation": CompletionItemKind.Interface,
    "class": CompletionItemKind.Class,
    "enum": CompletionItemKind.Enum,
    "enum_constant": CompletionItemKind.EnumMember,
    "field": CompletionItemKind.Field,
    "interface": CompletionItemKind.Interface,
    "keyword": CompletionItemKind.Keyword,
    "local": CompletionItemKind.Variable,
    "method": CompletionItemKind.Method,
    "name": CompletionItemKind.Text,
    "package": CompletionItemKind.Module,
    "parameter": CompletionItemKind.Variable,
    "record": CompletionItemKind.Struct,
    "type_parameter": CompletionItemKind.TypeParameter,
}


def completion_item(
    suggestion: ListItem, rank: int, typed: str, span: Json, capabilities: ClientCapabilities
) -> Json:
    """`span` is the text edit's `range`, or its `insert` and `replace`."""
    word, detail = suggestion.word, suggestion.detail
    item: Json = {
        "label": word,
        "kind": _KINDS[suggestion.kind],
        "sortText": f"{rank:04}",  # before jdtls's, which count down from 999999999
        "filterText": typed or word,  # every item matches equally well, so the editor keeps the order
        "detail": f"{detail} · {MARK}" if detail else MARK,
    }
    if capabilities.label_details:
        item["labelDetails"] = {"description": MARK}
        if detail:
            item["labelDetails"]["detail"] = detail if detail.startswith("(") else f" {detail}"
    if suggestion.deprecated:
        item |= (
            {"tags": [CompletionItemTag.Deprecated]} if capabilities.deprecated_tag else {"deprecated": True}
        )
    text = suggestion.edits[0].text
    if suggestion.call == "with_arguments":
        text = text.removesuffix("()")  # unless a snippet can put the cursor between them
        if capabilities.snippets:
            item["insertTextFormat"] = InsertTextFormat.Snippet
            text = _escaped(text) + "($0)"
    elif suggestion.caret is not None and capabilities.snippets:
        item["insertTextFormat"] = InsertTextFormat.Snippet
        indent = text.splitlines()[-1].removesuffix("}")  # editors add it to each line of a snippet
        text = f"{_escaped(text[: suggestion.caret])}$0{_escaped(text[suggestion.caret :])}"
        text = re.sub(rf"(?:\r\n?|\n){indent}", "\n", text)
    elif suggestion.caret is not None:
        item["insertTextMode"] = InsertTextMode.AsIs
    item["textEdit"] = {**span, "newText": text}
    return item


def _escaped(text: str) -> str:
    """Text as it is written in a snippet."""
    return text.replace("\\", "\\\\").replace("$", "\\$")
