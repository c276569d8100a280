"""The floor for latency: a pygls server that keeps no text and offers nothing."""

import logging
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol


class Lenient(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls refuses a custom request that has no params."""
        is_status = data.get("method") == "foretype/status"
        return super().structure_message({**data, "params": None} if is_status else data)


server = LanguageServer("empty", "0", types.TextDocumentSyncKind.None_, protocol_cls=Lenient)


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    return []


@server.feature("foretype/status")
def status(*params: object) -> dict[str, bool]:
    return {"indexing": False, "learning": False}


if __name__ == "__main__":
    logging.disable()  # or pygls warns of each edit that it does not keep
    server.start_io()
