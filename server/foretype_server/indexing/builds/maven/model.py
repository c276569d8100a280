"""A pom with what it inherits, which Maven calls its effective model."""

from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.maven.options import interpolate, system_property
from foretype_server.indexing.builds.maven.pom_file import PomFile, dependency_in


class Model:
    def __init__(self, lineage: Sequence[PomFile], overrides: Mapping[str, str]) -> None:
        """`lineage` is the pom and then its ancestors."""
        pom = lineage[0]
        self.lineage, self.folder = lineage, pom.path.parent
        self._properties = {name: value for it in reversed(lineage) for name, value in it.properties.items()}
        self._properties |= overrides
        for prefix, it in (("project", pom.own), ("pom", pom.own), ("project.parent", pom.parent or pom.own)):
            self._properties |= {f"{prefix}.groupId": it.group, f"{prefix}.artifactId": it.artifact}
            self._properties[f"{prefix}.version"] = it.version
        self._properties |= dict.fromkeys(("basedir", "project.basedir", "pom.basedir"), str(self.folder))
        output = next(self.texts("build/directory"), "target")
        self._properties["project.build.directory"] = output
        self.own = self._interpolated(pom.own)

    @property
    def relocation(self) -> Dependency | None:
        """The coordinates that change, with the others empty."""
        moved = self.lineage[0].sections[-1].find("distributionManagement/relocation")
        return None if moved is None else self._interpolated(dependency_in(moved))

    @property
    def missing_parent(self) -> Dependency | None:
        """The nearest ancestor that was not found."""
        return self.lineage[-1].parent

    def dependencies(self, path: str) -> list[Dependency]:
        """Those at a path, the pom's own first. Of two with one key, the nearer pom's counts."""
        found: dict[object, Dependency] = {}
        for pom in self.lineage:
            for key, each in {it.key: it for it in map(self._interpolated, pom.dependencies(path))}.items():
                found.setdefault(key, each)
        return list(found.values())

    def elements(self, path: str) -> Iterator[Element]:
        """What each pom has at a path, the nearest first."""
        return (it for pom in self.lineage for section in pom.sections for it in section.iterfind(path))

    def texts(self, path: str) -> Iterator[str]:
        return (self.interpolated((it.text or "").strip()) for it in self.elements(path))

    def value_of(self, name: str) -> str:
        """A property, or nothing if it is not set."""
        return self.interpolated(self._properties.get(name, ""))

    def interpolated(self, text: str) -> str:
        if "$" not in text:
            return text
        return interpolate(text, lambda name: self._properties.get(name, system_property(name)))

    def _interpolated(self, dependency: Dependency) -> Dependency:
        group, artifact, version, classifier, kind, scope = map(self.interpolated, dependency[:6])
        exclusions = frozenset((self.interpolated(a), self.interpolated(b)) for a, b in dependency.exclusions)
        system_path = self.interpolated(dependency.system_path)
        return Dependency(
            group, artifact, version, classifier, kind, scope, dependency.optional, exclusions, system_path
        )
