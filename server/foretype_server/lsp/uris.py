"""Gives each open document one URI, however the editor spells it from message to message."""

import os
import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from lsprotocol.types import TEXT_DOCUMENT_DID_CLOSE, TEXT_DOCUMENT_DID_OPEN

_LOCAL_FILE = re.compile(r"file:(?://(?:localhost)?)?(/[a-z]:)?(?=/)", re.IGNORECASE)


class UriSpellings:
    def __init__(self) -> None:
        self._as_opened: dict[str, str] = {}

    def unify(self, message: dict[str, Any]) -> None:
        """Replaces the URI in a message by the one under which its document was opened."""
        match message:
            case {"method": method, "params": {"textDocument": {"uri": str(uri)} as document}}:
                name = _normalized(uri)
                document["uri"] = self._as_opened.get(name, uri)
                if method == TEXT_DOCUMENT_DID_OPEN:
                    self._as_opened[name] = document["uri"]
                elif method == TEXT_DOCUMENT_DID_CLOSE:
                    self._as_opened.pop(name, None)


@lru_cache(maxsize=64)
def _normalized(uri: str) -> str:
    """Undoes what spellings differ in: escapes, an empty or local host, and the case of scheme and drive."""
    plain = unquote(uri, errors="surrogateescape")
    if start := _LOCAL_FILE.match(plain):
        return f"file:{(start[1] or '').lower()}{os.path.normcase(plain[start.end() :])}"
    return plain
