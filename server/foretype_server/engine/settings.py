"""The settings, and how an editor's JSON changes them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from foretype_models.predictor import GHOST_THRESHOLD

MOST_ITEMS = 100
_OPTIONAL_SHARE = "a number from 0 to 1, or null"


@dataclass(frozen=True)
class Settings:
    top_k: int = 10
    learn: bool = True
    checkpoint: Path | None = None  # None is the shipped weights
    dynamic_weight: float | None = None  # None is the learned mixer
    ghost_text: bool = True
    ghost_threshold: float = GHOST_THRESHOLD
    next_edit: bool = True
    auto_import: bool = True
    insert_parentheses: bool = True
    companion: bool = False  # a Java language server answers too

    def updated(self, options: object) -> tuple["Settings", list[str]]:
        """Applies the good values, and returns a message for each of the others."""
        if isinstance(options, dict):
            # An editor may send every server's section, with ours among them or not.
            flat = {key: value for key, value in options.items() if key in _RULES or type(value) is not dict}
            options = options.get("foretype", flat)
        if options in (None, []):  # Lua encodes an empty table as a list
            return self, []
        if not isinstance(options, dict):
            return self, [f"The settings must be an object, not {_shown(options)}. They are ignored."]
        changes, problems = {}, []
        for key, value in options.items():
            if (rule := _RULES.get(key)) is None:
                hint = "".join(f' Did you mean "{it}"?' for it in get_close_matches(key, _RULES, 1))
                problems.append(f"There is no setting {_shown(key)}.{hint}")
            elif rule.accepts(value):
                changes[rule.field] = rule.convert(value)
            else:
                problems.append(
                    f'The setting "{key}" must be {rule.expected}, not {_shown(value)}. It stays as it was.'
                )
        return replace(self, **changes), problems


class _Rule(NamedTuple):
    field: str
    expected: str
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value


def _switch(field: str) -> _Rule:
    return _Rule(field, "true or false", lambda value: isinstance(value, bool))


def _is_optional_share(value: Any) -> bool:
    return value is None or (type(value) in (int, float) and 0 <= value <= 1)


def _is_count(value: Any) -> bool:
    return type(value) in (int, float) and value in range(1, MOST_ITEMS + 1)


def _threshold(value: float | None) -> float:
    return GHOST_THRESHOLD if value is None else value


def _path(value: str | None) -> Path | None:
    if value and value.startswith(("~/", "~\\")):
        return Path.home() / value[2:]
    return Path(value).absolute() if value else None


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:60]


_RULES = {
    "topK": _Rule("top_k", f"a whole number from 1 to {MOST_ITEMS}", _is_count, int),
    "learn": _switch("learn"),
    "checkpoint": _Rule("checkpoint", "a path or null", lambda it: isinstance(it, str | None), _path),
    "dynamicWeight": _Rule("dynamic_weight", _OPTIONAL_SHARE, _is_optional_share),
    "ghostText": _switch("ghost_text"),
    "ghostThreshold": _Rule("ghost_threshold", _OPTIONAL_SHARE, _is_optional_share, _threshold),
    "nextEdit": _switch("next_edit"),
    "autoImport": _switch("auto_import"),
    "insertParentheses": _switch("insert_parentheses"),
    "companion": _switch("companion"),
}


def with_absolute_checkpoint(options: object, folder: Path, is_section: bool = False) -> object:
    """Resolves a relative `checkpoint` from the editor's working folder, which is not the service's."""
    if not isinstance(options, dict):
        return options
    if "foretype" in options and not is_section:
        return {"foretype": with_absolute_checkpoint(options["foretype"], folder, is_section=True)}
    path = options.get("checkpoint")
    if path and isinstance(path, str) and not path.startswith(("~/", "~\\")):
        return {**options, "checkpoint": str(folder / path)}
    return options
