"""The Java libraries that a project sees while it is measured or the mixer is fitted on it."""

from collections.abc import Iterable

from foretype_models.languages.java.syntax.declarations import Library, TypeDeclaration


class ExternalLibrary:
    """A library without the project's own packages.

    It may hold them too, as the JDK holds its modules, and would then give the answers away.
    """

    def __init__(self, library: Library, own_packages: Iterable[str]) -> None:
        self._library, self._own = library, frozenset(own_packages) - {""}

    def find(self, qualified_name: str) -> TypeDeclaration | None:
        found = self._library.find(qualified_name)
        return None if found and found.package in self._own else found

    def named(self, simple_name: str) -> tuple[str, ...]:
        return tuple(
            name for name in self._library.named(simple_name) if name.rpartition(".")[0] not in self._own
        )

    def starting_with(self, prefix: str, count: int, annotations: bool = False) -> list[str]:
        return list(filter(self.named, self._library.starting_with(prefix, count, annotations)))

    def children(self, package: str) -> tuple[str, ...]:
        return () if package in self._own else self._library.children(package)

    def modules(self) -> tuple[str, ...]:
        return self._library.modules()

    def exports(self, module: str) -> tuple[str, ...]:
        return self._library.exports(module)
