"""Checks whether an import would compile, as far as the declarations tell."""

from foretype_models.languages.java.syntax.declarations import Access, Symbol, TypeDeclaration
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.text.symbols import Import

_COMMON_ROOTS = ("com.", "org.", "net.", "io.", "java.", "javax.")


def is_stale(counted: Import, index: TypeIndex) -> bool:
    """Whether some file still imports what has since been moved or deleted."""
    owner_name, _, name = counted.name.rpartition(".")
    if owner := index.find_in_project(owner_name):
        may_inherit = any(not each.name.startswith("java.lang.") for each in owner.supertypes)
        return owner.complete and not may_inherit and all(each.name != name for each in owner.members)
    wanted = owner_name if counted.static else counted.name
    namesakes = index.named(wanted.rpartition(".")[2])
    if wanted in namesakes:
        return False
    # `org.junit.Test` is more likely in a jar that is missing than the old name of `app.Test`.
    is_foreign = wanted.startswith(_COMMON_ROOTS)
    has_moved = any(
        index.find_in_project(each) and (not is_foreign or closeness(wanted, each)) for each in namesakes
    )
    return has_moved and not index.find(wanted)


def is_accessible(candidate: Import, package: str, index: TypeIndex) -> bool:
    """Whether a file in `package` may use what is imported, and every type around it."""
    if "\ufffd" in candidate.name:  # a letter that could not be decoded
        return False
    name = candidate.name
    if candidate.static:
        name, _, member = name.rpartition(".")
        owner = index.find_in_project(name)
        named = [each for each in owner.members if each.name == member] if owner else []
        if owner and named and not any(it.static and _allows(it.access, owner, package) for it in named):
            return False
    while declared := index.find_in_project(name):
        if not declared.package or not _allows(declared.access, declared, package):
            return False
        name = name.rpartition(".")[0]
    return True


def members_named(qualified: str, index: TypeIndex) -> tuple[Symbol, ...]:
    """The declarations of `java.lang.Math.max`, if its class is on the disk."""
    owner_name, _, name = qualified.rpartition(".")
    owner = index.find(owner_name)
    members = owner.members if owner else ()
    return tuple(each for each in members if each.name == name and each.access != "private")


def closeness(name: str, package: str) -> int:
    """How many leading parts they share. A shared `com` or `org` alone means nothing."""
    shared = 0
    for part, other in zip(name.split("."), package.split("."), strict=False):
        if part != other:
            break
        shared += 1
    return 0 if shared == 1 and name.startswith(_COMMON_ROOTS) else shared


def _allows(access: Access, owner: TypeDeclaration, package: str) -> bool:
    return access == "public" or (access != "private" and owner.package == package)
