"""Checks the shape of a message before any handler sees it."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest

_POSITION = {"line": int, "character": int}
_PLACE = {"textDocument": {"uri": str}, "position": _POSITION}
_SELECTION = {"text": str, "range": {"start": _POSITION, "end": _POSITION}}
_GHOST_CONTEXT = {"selectedCompletionInfo?": _SELECTION, "lastWasRead?": bool}
# A field whose name ends in `?` may be absent or null.
_PARAMS: dict[str, dict[str, Any]] = {
    types.INITIALIZE: {"processId?": int, "rootUri?": str, "workspaceFolders?": [{"uri": str}]},
    types.TEXT_DOCUMENT_COMPLETION: {**_PLACE, "context?": {}},
    types.TEXT_DOCUMENT_INLINE_COMPLETION: {**_PLACE, "context?": _GHOST_CONTEXT},
    "foretype/status": {"textDocument?": {"uri": str}},
    "foretype/cursor": _PLACE,
    "foretype/nextEdit": _PLACE,
    "foretype/allEdits": _PLACE,
    types.WORKSPACE_EXECUTE_COMMAND: {"command": str, "arguments?": list},
}


def id_of(message: object) -> int | str | None:
    found = message.get("id") if isinstance(message, dict) else None
    return found if type(found) in (int, str) else None


def is_response(message: object) -> bool:
    return (
        isinstance(message, dict) and "method" not in message and ("result" in message or "error" in message)
    )


def envelope_problem(message: object) -> JsonRpcException | None:
    """Why this is neither a request nor a notification. No message quotes the payload."""
    if not isinstance(message, dict):
        return JsonRpcInvalidRequest("a message must be one object; LSP has no batches")
    if message.get("jsonrpc") != "2.0":
        return JsonRpcInvalidRequest('jsonrpc must be "2.0"')
    if not isinstance(message.get("method"), str):
        return JsonRpcInvalidRequest("method must be a string")
    if "id" in message and id_of(message) is None:
        return JsonRpcInvalidRequest("id must be an integer or a string")
    if not isinstance(message.get("params"), dict | list | None):
        return JsonRpcInvalidRequest("params must be an object")
    return None


def check_params(method: str, params: object) -> None:
    if misfit := _misfit(params, _PARAMS.get(method, {}), "params"):
        raise JsonRpcInvalidParams(f"{misfit} is missing or has the wrong type")


def _misfit(value: object, shape: object, path: str) -> str | None:
    if isinstance(shape, list) and isinstance(value, list):
        return next(filter(None, (_misfit(item, shape[0], f"{path}[]") for item in value)), None)
    if not (isinstance(shape, dict) and isinstance(value, dict)):
        return None if type(value) is shape else path
    for key, inner in shape.items():
        name = key.removesuffix("?")
        found = value.get(name)
        is_left_out = name != key and found in (None, [])  # Lua encodes an empty table as a list
        if not is_left_out and (misfit := _misfit(found, inner, f"{path}.{name}")):
            return misfit
    return None
