"""Parses one pom as it is written: with its active profiles, but without its parents."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.maven.options import MavenOptions
from foretype_server.indexing.builds.maven.profiles import active_profiles, text_of

MAX_ANCESTORS = 16
_CLASSIFIERS = {"test-jar": "tests", "ejb-client": "client"}


@dataclass(frozen=True, eq=False)
class PomFile:
    path: Path
    own: Dependency  # its type is the packaging
    parent: Dependency | None
    parent_path: Path | None
    properties: dict[str, str]
    sections: list[Element]  # the active profiles and then the project: the first to say something wins

    def dependencies(self, path: str) -> list[Dependency]:
        """Those at a path, in order. A later one overrides an earlier."""
        return [dependency_in(it) for section in reversed(self.sections) for it in section.iterfind(path)]


def read_pom(path: Path, options: MavenOptions, disk: Disk) -> PomFile | None:
    project = disk.xml(path)
    if project is None:
        return None
    own, parent = _coordinates(project, path, disk)
    sections = [project, *active_profiles(project, path.parent, options, disk)]
    properties = {
        it.tag: (it.text or "").strip() for each in sections for it in each.iterfind("properties/*")
    }
    return PomFile(path, own, parent, _parent_path(project, path), properties, sections[::-1])


def _coordinates(
    project: Element, path: Path, disk: Disk, depth: int = 0
) -> tuple[Dependency, Dependency | None]:
    """The pom's and its parent's. In Maven 4, what `<parent/>` leaves out comes from the pom at its path."""
    own = dependency_in(project)._replace(type=text_of(project, "packaging") or "jar")
    if not (parent := next(map(dependency_in, project.iterfind("parent")), None)):
        return own, None
    above = None if parent.version or depth >= MAX_ANCESTORS else _parent_path(project, path)
    if above and (element := disk.xml(above)) is not None:
        found = _coordinates(element, above, disk, depth + 1)[0]
        if parent.artifact in ("", found.artifact):
            parent = Dependency(*found.module, found.version)
    return own._replace(group=own.group or parent.group, version=own.version or parent.version), parent


def _parent_path(project: Element, path: Path) -> Path | None:
    written = project.findtext("parent/relativePath", "..").strip()
    found = local_path(path.parent, written) if written else None
    return found / "pom.xml" if found and found.suffix != ".xml" else found


def dependency_in(element: Element) -> Dependency:
    kind = text_of(element, "type") or "jar"
    exclusions = element.iterfind("exclusions/exclusion")
    return Dependency(
        text_of(element, "groupId"),
        text_of(element, "artifactId"),
        text_of(element, "version"),
        text_of(element, "classifier") or _CLASSIFIERS.get(kind, ""),
        "jar" if kind in _CLASSIFIERS else kind,
        text_of(element, "scope"),
        text_of(element, "optional") == "true",
        frozenset((text_of(it, "groupId"), text_of(it, "artifactId")) for it in exclusions),
        text_of(element, "systemPath"),
    )
