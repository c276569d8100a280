"""Describes a published library as Gradle does: by its Module Metadata, or else by its pom."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from foretype_server.indexing.builds.coordinates import CONSTRAINT, MANAGEMENT, PLATFORM, Dependency
from foretype_server.indexing.builds.disk import Disk
from foretype_server.indexing.builds.maven.poms import Poms, relocated


class Component(NamedTuple):
    archives: list[Path]
    dependencies: list[Dependency]  # those that its users compile against, and its constraints
    lacks_archives: bool = False  # it has classes, but they are not on the disk
    is_redirect: bool = False  # its one dependency is the library itself, under another name


class Components:
    def __init__(self, poms: Poms, disk: Disk) -> None:
        self._poms, self._disk, self._repositories = poms, disk, poms.repositories
        self._found: dict[tuple[object, ...], tuple[str, Component]] = {}

    def find(self, wanted: Dependency, is_android: bool) -> tuple[str, Component]:
        """The version that is used, and its component. If the one wanted is missing, the newest is used."""
        key = wanted.key, wanted.version, wanted.scope, is_android
        if key not in self._found:
            found = wanted.version, Component([], [], True)
            for candidate in self._repositories.candidates(wanted, as_gradle=True):
                component = self._from_metadata(candidate, is_android) or self._from_pom(candidate)
                if not component.lacks_archives or not found[1].dependencies:
                    found = candidate.version, component
                if not component.lacks_archives:
                    break
            self._found[key] = found
        return self._found[key]

    def _from_pom(self, dependency: Dependency) -> Component:
        model = self._poms.installed_model(dependency)
        if model and (moved := relocated(dependency, model)):
            return Component([], [moved._replace(exclusions=frozenset(), is_strict=False)], is_redirect=True)
        described = self._poms.dependencies_of(model)
        if dependency.scope in (PLATFORM, MANAGEMENT):
            managed = described.managed.values()
            return Component(
                [], [Dependency(*it.module, it.version, scope=CONSTRAINT) for it in managed], not model
            )
        needed = [
            it._replace(scope="")
            for it in described.declared
            if it.scope in ("", "compile") and not it.optional
        ]
        archives = self._repositories.archives(dependency)
        return Component(archives, needed, not archives and not (model and model.own.type == "pom"))

    def _from_metadata(self, dependency: Dependency, is_android: bool) -> Component | None:
        path = self._repositories.file(dependency, ".module")
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):  # any other shape
            if path and dependency.scope != MANAGEMENT:
                variants = [
                    it for it in json.loads(self._disk.text(path))["variants"] if _fits(it, dependency)
                ]
                return self._component(max(variants, key=lambda it: _preference(it, is_android)), dependency)
        return None

    def _component(self, variant: dict[str, Any], dependency: Dependency) -> Component:
        if elsewhere := variant.get("available-at"):
            return Component([], [_dependency(elsewhere)], is_redirect=True)
        needed = [*map(_dependency, variant.get("dependencies", ()))]
        needed += (
            _dependency(it)._replace(scope=CONSTRAINT) for it in variant.get("dependencyConstraints", ())
        )
        files = variant.get("files", ())
        # Gradle's cache has a file under its name, and a Maven repository under its address.
        names = [] if dependency.classifier else [name for it in files for name in (it["name"], it["url"])]
        named = (self._repositories.file_named(dependency, name.rpartition("/")[2]) for name in names)
        found = [it for it in named if it and it.suffix in (".jar", ".aar")]
        archives = list(dict.fromkeys((*found, *self._repositories.archives(dependency)))) if files else []
        return Component(archives, needed, bool(files) and not archives)


def _fits(variant: dict[str, Any], dependency: Dependency) -> bool:
    """Whether a variant is for the JVM, and is the module itself rather than its fixtures or a feature."""
    attributes = variant.get("attributes", {})
    category = "platform" if dependency.scope == PLATFORM else "library"
    capabilities = [it["name"] for it in variant.get("capabilities", ())]
    return (
        attributes.get("org.gradle.category", "library") == category
        and attributes.get("org.gradle.usage", "java-api").startswith("java-")
        and (not capabilities or dependency.artifact in capabilities or "available-at" in variant)
    )


def _preference(variant: dict[str, Any], is_android: bool) -> tuple[bool, ...]:
    attributes = variant.get("attributes", {})
    is_for_android = (
        attributes.get("org.gradle.jvm.environment") == "android"
        or attributes.get("org.jetbrains.kotlin.platform.type") == "androidJvm"
    )
    return (
        is_for_android == is_android,
        attributes.get("org.gradle.usage", "").startswith("java-api"),
        attributes.get("org.gradle.dependency.bundling") != "shadowed",
        attributes.get("com.android.build.api.attributes.BuildTypeAttr") != "debug",
    )


def _dependency(entry: dict[str, Any]) -> Dependency:
    version = entry.get("version", {})
    if isinstance(version, dict):
        version = version.get("strictly") or version.get("requires") or version.get("prefers", "")
    selector = entry.get("thirdPartyCompatibility", {}).get("artifactSelector", {})
    is_platform = entry.get("attributes", {}).get("org.gradle.category", "").endswith("platform")
    return Dependency(
        str(entry["group"]),
        str(entry["module"]),
        str(version),
        str(selector.get("classifier", "")),
        scope=PLATFORM if is_platform else "",
        exclusions=frozenset((str(it["group"]), str(it["module"])) for it in entry.get("excludes", ())),
    )
