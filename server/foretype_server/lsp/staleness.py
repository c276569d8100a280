"""Which waiting requests are no longer worth computing, and what they get instead.

They get an empty result. Neovim shows ContentModified as a warning, and on RequestCancelled never calls back.
"""

import re
from collections.abc import Iterable
from typing import Any

from lsprotocol import types

EMPTY_ANSWERS: dict[str, object] = {
    types.TEXT_DOCUMENT_COMPLETION: {"isIncomplete": True, "items": []},
    types.TEXT_DOCUMENT_INLINE_COMPLETION: [],
    "foretype/nextEdit": {"edits": []},
    "foretype/allEdits": {"edits": []},
}

_WORD = re.compile(r"[\w$]+")


def is_outdated(request: dict[str, Any], later: Iterable[dict[str, Any]]) -> bool:
    """Whether one of the messages that wait behind a list or ghost request has edited its document.

    While a word is typed on, VS Code waits for the list that it first asked for, and asks again only if
    that has items. So such a list is outdated only once a newer one is asked for.
    """
    uri, is_typed_on = _uri_of(request), False
    if uri is None:
        return False
    for message in later:
        if _uri_of(message) != uri:
            continue
        if message["method"] == types.TEXT_DOCUMENT_DID_CHANGE:
            if request["method"] != types.TEXT_DOCUMENT_COMPLETION or not _types_on(message):
                return True
            is_typed_on = True
        elif is_typed_on and message["method"] == types.TEXT_DOCUMENT_COMPLETION:
            return True
    return False


def _uri_of(message: dict[str, Any]) -> str | None:
    match message:
        case {"params": {"textDocument": {"uri": str(uri)}}}:
            return uri
    return None


def _types_on(edit: dict[str, Any]) -> bool:
    changes = edit["params"].get("contentChanges")
    return isinstance(changes, list) and all(map(_inserts_letters, changes))


def _inserts_letters(change: object) -> bool:
    match change:
        case {"range": {"start": start, "end": end}, "text": str(text)}:
            return start == end and bool(_WORD.fullmatch(text))
    return False
