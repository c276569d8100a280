"""Ranks the imports that could supply a name."""

import re

from foretype_models.languages.java.imports.importable import closeness, is_accessible, is_stale
from foretype_models.languages.java.syntax.declarations import Outline
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.text.symbols import Import

# With no other evidence, `List` and `Date` mean java.util's, and `Duration` means java.time's.
_EVERYDAY_PACKAGES = (
    *("java.util", "java.util.concurrent", "java.util.function", "java.util.regex", "java.util.stream"),
    *("java.io", "java.nio.file", "java.nio.charset", "java.time", "java.math", "java.lang.annotation"),
)
_PRIVATE_PACKAGE = re.compile(r"\.(?:internal|shaded?|repackaged|relocated)\.")


def ranked_imports(name: str, file: Outline, index: TypeIndex) -> list[tuple[Import, tuple[int, ...]]]:
    """The imports that the file may add, the best first, each with its rank. Equal ranks are a tie."""
    counts = {it: files for it, files in index.imports_of(name) if not is_stale(it, index)}
    candidates = dict.fromkeys((*counts, *map(Import, index.named(name))))
    if not (usable := [it for it in candidates if is_accessible(it, file.package, index)]):
        return []
    used = {it.name if it.wildcard else _owner(it.name) for it in file.imports}

    def rank(candidate: Import) -> tuple[int, ...]:
        if len(usable) == 1:
            return (candidate in counts,)
        return (
            candidate in counts,
            _owner(candidate.name) in used,
            counts.get(candidate, 0),
            index.find_in_project(candidate.name) is not None,
            is_everyday(candidate.name),
            not is_internal(candidate.name),
            max(closeness(candidate.name, package) for package in (file.package, *used)),
        )

    return sorted(((it, rank(it)) for it in usable), key=lambda pair: pair[1], reverse=True)


def is_everyday(qualified: str) -> bool:
    return _owner(qualified) in _EVERYDAY_PACKAGES


def is_internal(qualified: str) -> bool:
    return bool(_PRIVATE_PACKAGE.search(qualified))


def _owner(qualified: str) -> str:
    return qualified.rpartition(".")[0]
