"""Expands `${name}` and `$name` in build files."""

import re
from collections.abc import Callable

_PLACEHOLDER = re.compile(r"\$\{([^}]*)\}|\$([\w.]+)")
_MAX_DEPTH = 8
_MAX_LENGTH = 1000


def expand(text: str, value_of: Callable[[str], str | None]) -> str:
    """Replaces each known name by its value. Names that refer to each other stop at a fixed depth."""

    def replacement(match: re.Match[str]) -> str:
        value = value_of(match[1] or match[2] or "")
        return match[0] if value is None else value[:_MAX_LENGTH]

    for _ in range(_MAX_DEPTH):
        if "$" not in text or len(text) >= _MAX_LENGTH:
            break
        text = _PLACEHOLDER.sub(replacement, text)
    return text[:_MAX_LENGTH]
