"""Imports for ghost text. Its items cannot carry other edits, only a command that runs on accepting."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from lsprotocol.types import WORKSPACE_APPLY_EDIT
from pygls.exceptions import JsonRpcInvalidParams

from foretype_models.languages.java.imports.layout import import_insertion
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.text.symbols import Import
from foretype_server.engine.session import Session
from foretype_server.lsp.connection import Connection, Json
from foretype_server.lsp.positions import range_of

ADD_IMPORTS = "foretype.addImports"


def import_command(uri: str, imports: Iterable[Import]) -> Json:
    return {"title": "Add imports", "command": ADD_IMPORTS, "arguments": [uri, *map(asdict, imports)]}


def add_imports(session: Session, connection: Connection, arguments: list[Any]) -> None:
    try:
        uri, imports = str(arguments[0]), [Import(**fields) for fields in arguments[1:]]
    except (IndexError, TypeError):
        raise JsonRpcInvalidParams(f"{ADD_IMPORTS} takes the arguments that its item gave") from None
    if (document := session.documents.get(uri)) is None:
        return
    text, present = document.text, outline(document.text).imports
    head = tail = len(text)  # characters that stay at either end
    for needed in imports:
        if needed not in present:
            at, line = import_insertion(text, needed)
            text, head, tail = text[:at] + line + text[at:], min(head, at), min(tail, len(text) - at)
    if text != document.text:
        edit = {
            "range": range_of(document, head, len(document.text) - tail),
            "newText": text[head : len(text) - tail],
        }
        connection.ask(WORKSPACE_APPLY_EDIT, {"edit": {"changes": {uri: [edit]}}})
