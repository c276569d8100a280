"""Reads version catalogs: the files such as `libs.versions.toml`, and those that settings declare."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.gradle.syntax import Statement, call
from foretype_server.indexing.builds.gradle.variables import Variables, elements
from foretype_server.indexing.builds.repositories import Repositories


class Catalogs:
    """Entries by the accessor that a script writes: `libs.junit.api`, `libs.versions.junit`."""

    def __init__(self) -> None:
        self.libraries: dict[str, list[Dependency]] = {}  # and bundles
        self.versions: dict[str, str] = {}
        self.plugins: dict[str, str] = {}  # versions by id

    def add_file(self, name: str, text: str) -> None:
        catalog: dict[str, object] = {}
        with suppress(ValueError, RecursionError):
            catalog = tomllib.loads(text)
        versions = _table(catalog.get("versions"))
        for alias, entry in versions.items():
            self.versions[f"{name}.versions.{accessor(alias)}"] = _version(entry, {})[0]
        for alias, entry in _table(catalog.get("libraries")).items():
            self.libraries[f"{name}.{accessor(alias)}"] = [_library(entry, versions)]
        for alias, aliases in _table(catalog.get("bundles")).items():
            self._add_bundle(name, alias, map(str, aliases) if isinstance(aliases, list) else ())
        for entry in _table(catalog.get("plugins")).values():
            plugin, _, version = str(_table(entry).get("id", entry)).partition(":")
            self.plugins[plugin] = _version(_table(entry).get("version", version), versions)[0]

    def add_declared(self, name: str, body: Sequence[Statement], variables: Variables) -> None:
        """Reads the calls of `version`, `library` and `bundle` in a catalog's block."""
        for statement in body:
            function, arguments = call(statement.text)
            alias, *values = [variables.value(it) for it in arguments] or [""]
            stated = re.search(r"\)\s*\.(version|versionRef)\((.+)\)$", statement.text)
            version = variables.value(stated[2]) if stated else ""
            if stated and stated[1] == "versionRef":
                version = self.versions.get(f"{name}.versions.{accessor(version)}", "")
            version = version or _constrained(statement.body, variables)
            if function == "version" and (values or version):
                self.versions[f"{name}.versions.{accessor(alias)}"] = values[0] if values else version
            elif function == "library" and values:
                self.libraries[f"{name}.{accessor(alias)}"] = [notation(":".join([*values, version]))]
            elif function == "bundle" and values:
                self._add_bundle(name, alias, map(variables.value, elements(arguments[1])))
            elif function == "plugin" and values:
                self.plugins[values[0]] = version

    def _add_bundle(self, name: str, bundle: str, aliases: Iterable[str]) -> None:
        found = [it for alias in aliases for it in self.libraries.get(f"{name}.{accessor(alias)}", ())]
        self.libraries[f"{name}.bundles.{accessor(bundle)}"] = found


def read_catalogs(
    root: Path,
    files: Sequence[Path],
    settings: Sequence[Statement],
    variables: Variables,
    repositories: Repositories,
    disk: Disk,
) -> Catalogs:
    """A file is taken by its own name, unless the settings of the build at `root` say otherwise."""
    catalogs = Catalogs()
    for path in dict.fromkeys((*files, root / "gradle/libs.versions.toml")):
        catalogs.add_file(path.name.partition(".")[0], disk.text(path))
    for block in filter(_is_catalog, settings):
        function, arguments = call(block.text)
        name = variables.value(arguments[0]) if arguments else function.rpartition(".")[2]
        for function, arguments in (call(it.text) for it in block.body):
            if function == "from" and arguments:
                inner, paths = call(arguments[0])
                if inner.endswith("files") and paths:
                    source = local_path(root, variables.value(paths[0]))
                else:  # a catalog that is published
                    source = repositories.file(notation(variables.value(arguments[0])), ".toml")
                catalogs.add_file(name, disk.text(source) if source else "")
        catalogs.add_declared(name, block.body, variables)
    return catalogs


def accessor(alias: str) -> str:
    """How a script writes an alias."""
    return re.sub("[-_]", ".", alias)


def notation(text: str) -> Dependency:
    """Reads `group:name:version:classifier@extension`. A version that ends in `!!` is strict."""
    group, artifact, version, classifier, *_ = f"{text.partition('@')[0]}:::".split(":")
    required, strict, preferred = version.partition("!!")
    return Dependency(group, artifact, preferred or required, classifier, is_strict=bool(strict))


def _is_catalog(block: Statement) -> bool:
    is_inside = "".join(block.outer[-1:]).endswith("versionCatalogs")
    return is_inside or call(block.text)[0].rpartition(".")[0].endswith("versionCatalogs")


def _constrained(body: Sequence[Statement], variables: Variables) -> str:
    """The version in a block such as `{ strictly("1.9") }`."""
    stated = {function: arguments[0] for function, arguments in (call(it.text) for it in body) if arguments}
    return next((variables.value(stated[it]) for it in ("prefer", "strictly", "require") if it in stated), "")


def _library(entry: object, versions: dict[str, object]) -> Dependency:
    table = _table(entry)
    found = notation(
        str(table.get("module", f"{table.get('group')}:{table.get('name')}") if table else entry)
    )
    if "version" not in table:
        return found
    version, is_strict = _version(table["version"], versions)
    return found._replace(version=version, is_strict=is_strict)


def _version(declared: object, versions: dict[str, object]) -> tuple[str, bool]:
    """The version, and whether it is strict."""
    declared = versions.get(str(_table(declared).get("ref")), declared)
    choices = (declared, *map(_table(declared).get, ("prefer", "strictly", "require")))
    version = next((it for it in choices if isinstance(it, str)), "")
    return version.removesuffix("!!"), "strictly" in _table(declared) or version.endswith("!!")


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}
