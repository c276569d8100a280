"""What the editor can do, and what the server announces in return."""

from dataclasses import dataclass
from typing import Any, get_args

from lsprotocol.types import WORKSPACE_DID_CHANGE_WATCHED_FILES, TextDocumentSyncKind

from foretype_models.languages.registry import LANGUAGES
from foretype_server.engine.document import Encoding
from foretype_server.lsp.connection import Json

_WATCHED = (
    *(f"**/*{suffix}" for language in LANGUAGES for suffix in language.suffixes),  # with the build files
    "**/.gitignore",
)

FILE_WATCHERS = {
    "id": "foretype-files",
    "method": WORKSPACE_DID_CHANGE_WATCHED_FILES,
    "registerOptions": {"watchers": [{"globPattern": pattern} for pattern in _WATCHED]},
}


@dataclass(frozen=True)
class ClientCapabilities:
    encoding: Encoding
    snippets: bool
    insert_replace: bool
    label_details: bool
    deprecated_tag: bool
    watches_files: bool
    shows_progress: bool
    applies_edits: bool

    @staticmethod
    def of(client: object) -> "ClientCapabilities":
        def offered(path: str) -> Any:
            found = client
            for key in path.split("."):
                found = found.get(key) if isinstance(found, dict) else None
            return found

        encodings = [it for it in offered("general.positionEncodings") or [] if it in get_args(Encoding)]
        item = "textDocument.completion.completionItem"
        return ClientCapabilities(
            encoding=encodings[0] if encodings else "utf-16",
            snippets=bool(offered(f"{item}.snippetSupport")),
            insert_replace=bool(offered(f"{item}.insertReplaceSupport")),
            label_details=bool(offered(f"{item}.labelDetailsSupport")),
            deprecated_tag=bool(offered(f"{item}.tagSupport")),
            watches_files=bool(offered("workspace.didChangeWatchedFiles.dynamicRegistration")),
            applies_edits=bool(offered("workspace.applyEdit")),
            shows_progress=bool(offered("window.workDoneProgress")),
        )


def server_capabilities(capabilities: ClientCapabilities, commands: list[str]) -> Json:
    return {
        "positionEncoding": capabilities.encoding,
        "textDocumentSync": {"openClose": True, "change": TextDocumentSyncKind.Incremental, "save": True},
        # Never a space: an open list would take the Enter that ends a line.
        "completionProvider": {
            "triggerCharacters": [".", "@", ":", "#", "{"],
            "completionItem": {"labelDetailsSupport": True},
        },
        "inlineCompletionProvider": {},
        "executeCommandProvider": {"commands": commands},
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }
