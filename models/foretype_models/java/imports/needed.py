"""The import that accepting a name needs."""

import re
from collections.abc import Callable, Iterable

from foretype_models.java.imports.importable import closeness, is_accessible, is_stale
from foretype_models.java.syntax.declarations import Import, Outline
from foretype_models.java.types.index import TypeIndex

# With no other evidence, `List` and `Date` mean java.util's, and `Duration` means java.time's.
_EVERYDAY_PACKAGES = (
    *("java.util", "java.util.concurrent", "java.util.function", "java.util.regex", "java.util.stream"),
    *("java.io", "java.nio.file", "java.nio.charset", "java.time", "java.math", "java.lang.annotation"),
)
_PRIVATE_PACKAGE = re.compile(r"\.(?:internal|shaded?|repackaged|relocated)\.")


def import_for(name: str, file: Outline, index: TypeIndex) -> Import | None:
    """None if the name is visible already, unknown, or could as well mean two things."""
    counts = {it: files for it, files in index.imports_of(name) if not is_stale(it, index)}
    types = [Import(qualified) for qualified in index.named(name)]
    if not (counts or types) or _is_visible(name, [*counts, *types], file, index):
        return None
    candidates = [it for it in counts if is_accessible(it, file.package, index)]
    candidates = candidates or [it for it in types if is_accessible(it, file.package, index)]
    if len(candidates) > 1:
        used = {it.name if it.wildcard else _owner(it) for it in file.imports}
        candidates = _narrow(
            candidates,
            lambda it: _owner(it) in used,
            lambda it: counts.get(it, 0),
            lambda it: index.find_in_project(it.name) is not None,
            lambda it: _owner(it) in _EVERYDAY_PACKAGES,
            lambda it: not _PRIVATE_PACKAGE.search(it.name),
            lambda it: max(closeness(it.name, package) for package in (file.package, *used)),
        )
    return candidates[0] if len(candidates) == 1 else None


def _narrow(candidates: list[Import], *preferences: Callable[[Import], int]) -> list[Import]:
    """Each preference breaks the ties that the earlier ones leave."""
    for preference in preferences:
        if len(candidates) == 1:
            break
        scores = list(map(preference, candidates))
        best = max(scores)
        candidates = [it for it, score in zip(candidates, scores, strict=True) if score == best]
    return candidates


def _is_visible(name: str, meanings: Iterable[Import], file: Outline, index: TypeIndex) -> bool:
    ending = f".{name}"
    wildcards = [it for it in file.imports if it.wildcard]
    in_scope = {file.package, "java.lang", *(it.name for it in wildcards)}
    inherited = {it.name.rpartition(".")[2] for declared in file.types for it in declared.supertypes}
    opened = (*file.types, *filter(None, (index.find(it.name) for it in wildcards if it.static)))
    return (
        any(owner in in_scope or owner.rpartition(".")[2] in inherited for owner in map(_owner, meanings))
        or any(it.name.endswith(ending) and not it.wildcard for it in file.imports)
        or any(it.qualified_name == name or it.qualified_name.endswith(ending) for it in file.types)
        or any(member.name == name for declared in opened for member in declared.members)
    )


def _owner(imported: Import) -> str:
    return imported.name.rpartition(".")[0]
