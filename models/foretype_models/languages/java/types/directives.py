"""Lists what can follow in a package line, an import, or a directive of module-info.java."""

from collections.abc import Iterable, Mapping
from itertools import islice

from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.languages.java.syntax.limits import MAX_NEARBY
from foretype_models.languages.java.types.members import Members, Visible
from foretype_models.languages.java.types.project_scan import scan_of
from foretype_models.languages.java.types.resolver import OBJECT, Resolver
from foretype_models.languages.java.types.semantic_context import SemanticContext
from foretype_models.text.symbols import Kind

_MODULE_DIRECTIVES = ("requires", "exports", "opens", "uses", "provides")
_AFTER_A_NAME = {"exports": ("to",), "opens": ("to",), "provides": ("with",)}


def in_directive(members: Members, words: list[str], in_module: bool) -> SemanticContext:
    """Describes the word after the first `words` of a statement."""
    resolver = members.resolver
    if not words:
        return _listing(_symbols(_MODULE_DIRECTIVES, "package"), "", is_whole=True)
    at = len(words)
    while at > 2 and words[at - 1] == ".":
        at -= 2
    prefix, keyword, before = "".join(words[at:]), words[0], words[at - 1]
    starters: tuple[str, ...] = {"requires": ("transitive",), "import": ("module",)}.get(keyword, ())
    starters *= at == 1 or (keyword, before) == ("requires", "static")
    if at > 1 and before not in ("static", "module", "transitive", "to", "with", ","):
        following = _AFTER_A_NAME.get(keyword, ()) if in_module else ()
        return _listing(_symbols(following, "package"), "", is_whole=in_module)
    if keyword == "requires" or before == "module" or (keyword in ("exports", "opens") and at > 1):
        names = _segments((*scan_of(resolver.index).modules, *resolver.index.modules()), prefix)
    elif keyword in ("exports", "opens"):
        names = _segments(scan_of(resolver.index).packages, prefix)
    elif resolver.find(owner := prefix[:-1]):
        view = members.view(owner, resolver.file, "static" if before == "static" else "types")
        return _listing(view.visible, prefix, resolver.hierarchy(owner).complete)
    else:
        names = package_names(resolver, owner)
        if not names and keyword != "package" and _is_missing_from_jdk(resolver, prefix):
            return _listing({}, prefix, is_whole=True)
        if in_module and not prefix:
            imported = (it.name.rpartition(".")[2] for it in resolver.outline.imports if not it.wildcard)
            names = _symbols(imported, "class") | names
    may_be_absent = "to" in words[2:] and not prefix.startswith("java.")  # a friend need not be on the disk
    is_whole = bool(names) and keyword != "package" and not may_be_absent
    return _listing(names if prefix else names | _symbols(starters, "package"), prefix, is_whole)


def package_names(resolver: Resolver, package: str) -> dict[str, Visible]:
    """A package's types and subpackages. Kinds are guessed, as reading each class would take too long."""
    names = resolver.index.children(package, resolver.key)
    if names:  # the project may import more of it, from a jar that is not on the disk
        imported = scan_of(resolver.index).imported_under(package and f"{package}.")
        names += tuple(sorted(imported - set(names)))
    return {
        name: Visible((Symbol(name, "class" if name[:1].isupper() else "package"),), "package")
        for name in names
    }


def _is_missing_from_jdk(resolver: Resolver, prefix: str) -> bool:
    """No jar can add a package under `java`, but the project may be written for a newer JDK."""
    is_known = prefix.startswith("java.") and resolver.find(OBJECT.name)
    return bool(is_known) and not scan_of(resolver.index).imported_under(prefix)


def _listing(names: Mapping[str, Visible], prefix: str, is_whole: bool) -> SemanticContext:
    nearby = () if prefix else tuple(islice(names, MAX_NEARBY))
    return SemanticContext("import", bool(prefix), names, is_whole, nearby=nearby)


def _segments(dotted: Iterable[str], prefix: str) -> dict[str, Visible]:
    following = {name[len(prefix) :].partition(".")[0] for name in dotted if name.startswith(prefix)}
    return _symbols(sorted(filter(None, following)), "package")


def _symbols(names: Iterable[str], kind: Kind) -> dict[str, Visible]:
    return {name: Visible((Symbol(name, kind),), "package") for name in names}
