"""Reads the Kotlin constants of `buildSrc`, in which many builds keep their versions and coordinates."""

import re
from collections.abc import Iterator
from pathlib import Path

from foretype_server.indexing.builds.disk import Disk
from foretype_server.indexing.builds.gradle.syntax import Statement, statements
from foretype_server.indexing.builds.gradle.variables import Variables

_OBJECT = re.compile(r"(?:\w+ )*object (\w+)")
_MAX_PATHS, _MAX_OBJECTS, _MAX_CONSTANTS = 500, 200, 3000
_ROUNDS = 3  # a constant may be made of one that is declared later


def kotlin_constants(build_root: Path, disk: Disk) -> dict[str, str]:
    """Each value by its qualified name, such as `Libs.Test.junit`."""
    objects: dict[tuple[str, ...], list[Statement]] = {}
    found = (it for path in _sources(build_root, disk) for it in statements(disk.text(path)))
    for statement in [it for it in found if "val " in it.text][:_MAX_CONSTANTS]:
        names = tuple(named[1] for it in statement.outer if (named := _OBJECT.match(it)))
        if len(names) == len(statement.outer) and len(objects) < _MAX_OBJECTS:
            objects.setdefault(names, []).append(statement._replace(outer=()))
    constants: dict[str, str] = {}
    for names, own in [*objects.items()] * _ROUNDS:
        variables = Variables(_seen_from(names, constants), own)
        constants |= {".".join((*names, it)): variables.value(it) for it in variables.names}
    return constants


def _seen_from(objects: tuple[str, ...], constants: dict[str, str]) -> dict[str, str]:
    """Inside an object, its members need no qualifier."""
    seen = dict(constants)
    for depth in range(1, len(objects) + 1):
        prefix = ".".join((*objects[:depth], ""))
        seen |= {name.removeprefix(prefix): it for name, it in constants.items() if name.startswith(prefix)}
    return seen


def _sources(build_root: Path, disk: Disk) -> Iterator[Path]:
    paths = [build_root / "buildSrc/src/main"]
    for path in paths:
        if path.suffix == ".kt":
            yield path
        elif len(paths) < _MAX_PATHS:
            paths += disk.children(path)
