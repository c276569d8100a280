"""What was found for a project to be compiled against, and what is missing, in words for its user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foretype_models.languages.java.libraries.jdk import Jdk
from foretype_server.indexing.builds.compilation import Compilation, FetchCommand

_MOST_NAMED = 10  # missing libraries, in a line of text


@dataclass(frozen=True)
class BuildReport:
    jdks: tuple[Jdk, ...] = ()
    has_build: bool = False  # of Maven or Gradle
    found: frozenset[str] = frozenset()  # the names of archives, without their endings
    missing: frozenset[str] = frozenset()  # `group:artifact:version`
    fetch: frozenset[FetchCommand] = frozenset()
    is_understood: bool = True  # every declaration of a dependency

    @staticmethod
    def of(compilations: Sequence[Compilation], default_jdk: Jdk | None) -> "BuildReport":
        jdks = [it.platform.jdk for it in compilations] or [default_jdk]
        archives = {path for it in compilations for path in it.class_path.archives}
        return BuildReport(
            tuple(dict.fromkeys(filter(None, jdks))),
            bool(compilations),
            frozenset(path.stem.removesuffix("-sources") for path in archives),
            frozenset(name for it in compilations for name in it.class_path.missing),
            frozenset(it.fetch for it in compilations if it.class_path.missing),
            all(it.class_path.is_understood for it in compilations),
        )

    def __or__(self, other: "BuildReport") -> "BuildReport":
        return BuildReport(
            tuple(dict.fromkeys((*self.jdks, *other.jdks))),
            self.has_build or other.has_build,
            self.found | other.found,
            self.missing | other.missing,
            self.fetch | other.fetch,
            self.is_understood and other.is_understood,
        )

    @property
    def warning(self) -> str | None:
        """A few words for a status bar, if something is missing."""
        if not self.jdks:
            return "no JDK"
        if count := len(self.missing):
            return f"{count:,} {'library' if count == 1 else 'libraries'} missing"
        return None if self.found or self.is_understood else "no libraries found"

    def lines(self) -> list[str]:
        jdks = [f"JDK: {it.version or 'unknown version'} in {it.home}" for it in self.jdks]
        fetching = [f"To fetch them, run `{it.command}` in {it.folder}" for it in sorted(self.fetch)]
        return [*(jdks or ["JDK: none found. Install one, or set JAVA_HOME."]), self._libraries(), *fetching]

    def to_json(self) -> dict[str, object]:
        fetch = [{"folder": str(it.folder), "command": it.command} for it in sorted(self.fetch)]
        return {
            "jdks": [{"version": it.version, "home": str(it.home)} for it in self.jdks],
            "libraries": {"found": len(self.found), "missing": sorted(self.missing), "fetch": fetch},
        }

    def _libraries(self) -> str:
        if not self.has_build:
            return "Libraries: none, since no Maven or Gradle build compiles these files."
        lacks = [f"{len(self.missing):,} missing: {_listed(self.missing)}"] if self.missing else []
        if not self.is_understood:
            lacks.insert(0, "some declared in a way that Foretype cannot read")
        return f"Libraries: {len(self.found):,} found, {', '.join(lacks) or 'none missing'}"


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _MOST_NAMED
    return ", ".join(ordered[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
