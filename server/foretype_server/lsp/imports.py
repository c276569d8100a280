"""Imports for ghost text. Its items cannot carry other edits, only a command that runs on accepting."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from lsprotocol.types import WORKSPACE_APPLY_EDIT
from pygls.exceptions import JsonRpcInvalidParams

from foretype_models.completion.importer import Importer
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
    if added := document.language.service(Importer).adding(imports, document.text):
        edit = {"range": range_of(document, added.start, added.end), "newText": added.text}
        connection.ask(WORKSPACE_APPLY_EDIT, {"edit": {"changes": {uri: [edit]}}})
