"""Reads Gradle's `libs.versions.toml`."""

import re
import tomllib
from pathlib import Path

from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.files import read_text


def accessor(alias: str) -> str:
    """How a script writes an alias, after `libs.`."""
    return re.sub("[-_]", ".", alias)


def read_catalog(path: Path) -> dict[str, list[Dependency]]:
    """The libraries and the bundles, by accessor."""
    try:
        catalog = tomllib.loads(read_text(path))
    except (ValueError, RecursionError):
        return {}
    versions = _table(catalog.get("versions"))
    libraries = {
        accessor(alias): [_library(entry, versions)]
        for alias, entry in _table(catalog.get("libraries")).items()
    }
    bundles = {
        f"bundles.{accessor(name)}": [
            it for alias in aliases for it in libraries.get(accessor(str(alias)), ())
        ]
        for name, aliases in _table(catalog.get("bundles")).items()
        if isinstance(aliases, list)
    }
    return libraries | bundles


def _library(entry: object, versions: dict[str, object]) -> Dependency:
    table = _table(entry)
    notation = (
        entry if isinstance(entry, str) else table.get("module", f"{table.get('group')}:{table.get('name')}")
    )
    group, artifact, version, *_ = f"{notation}::".split(":")
    declared = table.get("version", version)
    declared = versions.get(str(_table(declared).get("ref")), declared)
    choices = (declared, *map(_table(declared).get, ("prefer", "strictly", "require")))
    return Dependency(group, artifact, next((it for it in choices if isinstance(it, str)), ""))


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}
