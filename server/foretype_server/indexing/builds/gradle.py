"""Reads the dependencies of Gradle scripts. Scripts are never run, so only the usual forms are known."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.files import read_text
from foretype_server.indexing.builds.placeholders import expand
from foretype_server.indexing.builds.version_catalog import accessor, read_catalog

SCRIPT_ENDINGS = (".gradle", ".gradle.kts")

_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_NOT_COMPILED_AGAINST = re.compile(
    r"^[ \t]*(?:classpath|exclude|kapt|ksp|\w*[aA]nnotationProcessor|\w*[rR]untimeOnly)\b.*", re.MULTILINE
)
_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(\S+)", re.MULTILINE)
_VARIABLE = re.compile(r"""\b(\w++)["']?\]?\s*+(?:[=:,]|by extra\()\s*+["']([^"'\n]*)["']""")
_NOTATION = re.compile(r"""["']([\w.${}-]+):([\w.${}-]+)(?::([^"':@\s]*))?(?::([\w-]+))?(?:@\w+)?["']""")
_NAMED_NOTATION = re.compile(
    r"""\bgroup\s*[:=]\s*["']([^"'\n]+)["']\s*,\s*name\s*[:=]\s*["']([^"'\n]+)["']"""
    r"""(?:\s*,\s*version\s*[:=]\s*(?:["']([^"'\n]+)["']|([\w.]+)))?"""
)
_DOTTED_NAME = re.compile(r"\b\w++(?:\.\w++)+")
_CATALOG_LOOKUP = re.compile(r"""\bfindLibrary\(["']([\w.-]+)""")
_SPRING_BOOT = re.compile(r"""["']org\.springframework\.boot["']\)?\s*version\s*\(?["']([^"'\n]+)""")
_PLATFORM_ENDINGS = ("bom", "-dependencies", "-platform")


def read_scripts(build_files: Sequence[Path]) -> str:
    """The code of all scripts as one text, since a variable that one sets is used in the others."""
    scripts = (read_text(path) for path in build_files if path.name.endswith(SCRIPT_ENDINGS))
    return "\n".join(_STRING_OR_COMMENT.sub(lambda match: match[1] or " ", script) for script in scripts)


def gradle_dependencies(scripts: str, build_files: Sequence[Path]) -> list[Dependency]:
    """BOMs are among them, with the scope `import`."""
    variables = dict(_VARIABLE.findall(scripts))
    catalog: dict[str, list[Dependency]] = {}
    for path in build_files:
        if path.name == "gradle.properties":
            variables = dict(_PROPERTY.findall(read_text(path))) | variables
        elif path.name.endswith(".versions.toml"):
            catalog |= read_catalog(path)

    def expanded(text: str) -> str:
        return expand(text, lambda name: variables.get(name) or variables.get(name.rpartition(".")[2]))

    return [
        it._replace(
            group=expanded(it.group),
            artifact=expanded(it.artifact),
            version=expanded(it.version),
            scope="import" if it.artifact.endswith(_PLATFORM_ENDINGS) else "",
        )
        for it in dict.fromkeys(_mentioned(_NOT_COMPILED_AGAINST.sub("", scripts), catalog))
    ]


def _mentioned(code: str, catalog: dict[str, list[Dependency]]) -> Iterator[Dependency]:
    for notation in _NOTATION.findall(code):
        yield Dependency(*notation)
    for group, artifact, version, variable in _NAMED_NOTATION.findall(code):
        yield Dependency(group, artifact, f"${variable}" if variable else version)
    for name in _DOTTED_NAME.findall(code):
        yield from catalog.get(name.partition(".")[2].removesuffix(".get"), ())
    for alias in _CATALOG_LOOKUP.findall(code):
        yield from catalog.get(accessor(alias), ())
    for version in _SPRING_BOOT.findall(code):
        yield Dependency("org.springframework.boot", "spring-boot-dependencies", version)
