"""The settings, and how an editor's JSON changes them."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from foretype_models.completion.ghost.suggest import GHOST_THRESHOLD
from foretype_models.languages.registry import EDITOR_IDS
from foretype_models.text.language import Language
from foretype_server.hosting.source import ModelSource, is_relative_folder, parse_source

MODEL_VARIABLE = "FORETYPE_MODEL"
MOST_ITEMS = 100
_OPTIONAL_SHARE = "a number from 0 to 1, or null"
_MODEL = '"auto", "off", a hub name, a folder (absolute, or from "~/" or "./") or an http address'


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
    model: ModelSource | None = field(default_factory=lambda: _model(None))  # None is off
    languages: frozenset[str] = EDITOR_IDS
    companion: bool | frozenset[str] = False  # where another language server answers too; True is for Java

    def serves(self, language: Language, editor_id: str = "") -> bool:
        return _names(self.languages, language, editor_id)

    def is_companion(self, language: Language, editor_id: str) -> bool:
        if isinstance(self.companion, bool):
            return self.companion and not language.is_plain
        return _names(self.companion, language, editor_id)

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
                outcome = "It counts as off." if key == "model" else "It stays as it was."
                problems.append(
                    f'The setting "{key}" must be {rule.expected}, not {_shown(value)}. {outcome}'
                )
                if key == "model":  # a mistyped "off" or address must not start a download
                    changes["model"] = None
        return replace(self, **changes), problems


def _names(ids: frozenset[str], language: Language, editor_id: str) -> bool:
    """Whether the ids hold one of the language's, or the editor's own name for it."""
    return not ids.isdisjoint(language.editor_ids) or editor_id in ids - EDITOR_IDS


class _Rule(NamedTuple):
    field: str
    expected: str
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value


def _switch(field: str) -> _Rule:
    return _Rule(field, "true or false", lambda value: isinstance(value, bool))


def _is_optional_share(value: Any) -> bool:
    return value is None or (type(value) in (int, float) and 0 <= value <= 1)


def _is_ids(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(it, str) for it in value)


def _is_count(value: Any) -> bool:
    return type(value) in (int, float) and value in range(1, MOST_ITEMS + 1)


def _threshold(value: float | None) -> float:
    return GHOST_THRESHOLD if value is None else value


def _path(value: str | None) -> Path | None:
    if value and value.startswith(("~/", "~\\")):
        return Path.home() / value[2:]
    return Path(value).absolute() if value else None


def _is_model(value: Any) -> bool:
    try:
        if value and isinstance(value, str):
            parse_source(value)
    except ValueError:
        return False
    return isinstance(value, str | None)


def _model(value: str | None) -> ModelSource | None:
    value = value or os.environ.get(MODEL_VARIABLE) or "auto"
    return parse_source(value) if _is_model(value) else None


def environment_problems() -> list[str]:
    if _is_model(value := os.environ.get(MODEL_VARIABLE)):
        return []
    return [f"{MODEL_VARIABLE} must be {_MODEL}, not {_shown(value)}. It counts as off."]


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:60]


_RULES = {
    "topK": _Rule("top_k", f"a whole number from 1 to {MOST_ITEMS}", _is_count, int),
    "learn": _switch("learn"),
    "checkpoint": _Rule("checkpoint", "a path or null", lambda it: isinstance(it, str | None), _path),
    "dynamicWeight": _Rule("dynamic_weight", _OPTIONAL_SHARE, _is_optional_share),
    "ghostText": _switch("ghost_text"),
    "ghostThreshold": _Rule("ghost_threshold", _OPTIONAL_SHARE, _is_optional_share, _threshold),
    "model": _Rule("model", _MODEL, _is_model, _model),
    "nextEdit": _switch("next_edit"),
    "autoImport": _switch("auto_import"),
    "insertParentheses": _switch("insert_parentheses"),
    "languages": _Rule(
        "languages",
        "a list of language ids, or null",
        lambda it: it is None or _is_ids(it),
        lambda it: EDITOR_IDS if it is None else frozenset(it),
    ),
    "companion": _Rule(
        "companion",
        "true, false or a list of language ids",
        lambda it: isinstance(it, bool) or _is_ids(it),
        lambda it: it if isinstance(it, bool) else frozenset(it),
    ),
}


def with_absolute_paths(options: object, folder: Path, is_section: bool = False) -> object:
    """Resolves relative paths from the editor's working folder, which is not the service's."""
    if not isinstance(options, dict):
        return options
    if "foretype" in options and not is_section:
        return {"foretype": with_absolute_paths(options["foretype"], folder, is_section=True)}
    path, model = options.get("checkpoint"), options.get("model")
    if path and isinstance(path, str) and not path.startswith(("~/", "~\\")):
        options = {**options, "checkpoint": str(folder / path)}
    if isinstance(model, str) and is_relative_folder(model):
        options = {**options, "model": str(folder.absolute() / model)}
    return options
