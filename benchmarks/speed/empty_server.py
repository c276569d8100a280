"""The floor for latency: a pygls server that takes the same messages, keeps no text and offers nothing."""

from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method


class Forgetful(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls refuses a custom request that has no params."""
        is_status = data.get("method") == "foretype/status"
        return super().structure_message({**data, "params": None} if is_status else data)

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        pass

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        pass


server = LanguageServer("empty", "0", protocol_cls=Forgetful)


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    return []


@server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
def inline_completion(params: types.InlineCompletionParams) -> list[types.InlineCompletionItem]:
    return []


@server.feature("foretype/status")
def status(*params: object) -> dict[str, bool]:
    return {"indexing": False, "learning": False}


if __name__ == "__main__":
    server.start_io()
