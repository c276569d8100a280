"""The floor for latency: a pygls server that keeps no text and offers nothing."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("empty", "0", text_document_sync_kind=types.TextDocumentSyncKind.None_)


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    return []


@server.feature("foretype/status")
def status(params: object) -> dict[str, bool]:
    return {"indexing": False, "learning": False}


if __name__ == "__main__":
    server.start_io()
