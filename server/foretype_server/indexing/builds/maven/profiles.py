"""Decides which profiles of a pom are active."""

import platform
from pathlib import Path
from xml.etree.ElementTree import Element

from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.maven.options import MavenOptions, interpolate, system_property
from foretype_server.indexing.builds.versions import is_range, matches

_FAMILIES = {"Windows": ("windows", "dos", "winnt"), "Darwin": ("mac", "unix")}
_NAMES = {"Darwin": "mac os x"}
_ARCHITECTURES = {"x86_64": ("amd64", "x86_64"), "amd64": ("amd64", "x86_64"), "arm64": ("aarch64",)}


def active_profiles(project: Element, folder: Path, options: MavenOptions, disk: Disk) -> list[Element]:
    """Those that are asked for or whose conditions all hold; if there are none, the default ones."""

    def is_active(profile: Element) -> bool:
        conditions = [it for it in profile.iterfind("activation/*") if it.tag != "activeByDefault"]
        holds = bool(conditions) and all(_holds(it, folder, options, disk) for it in conditions)
        return holds or text_of(profile, "id") in options.profiles

    every = project.iterfind("profiles/profile")
    allowed = [it for it in every if f"!{text_of(it, 'id')}" not in options.profiles]
    by_default = [it for it in allowed if text_of(it, "activation/activeByDefault") == "true"]
    return list(filter(is_active, allowed)) or by_default


def text_of(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _holds(condition: Element, folder: Path, options: MavenOptions, disk: Disk) -> bool:
    def value_of(name: str) -> str | None:
        is_folder = name in ("basedir", "project.basedir")
        return str(folder) if is_folder else dict(options.properties).get(name) or system_property(name)

    match condition.tag:
        case "jdk":
            wanted, version = (condition.text or "").strip(), options.jdk_version
            if is_range(wanted):  # Maven also takes `[9,` without its closing bracket
                return matches(wanted + ")" * wanted.endswith(","), version.partition("_")[0])
            return version.startswith(wanted.removeprefix("!")) != wanted.startswith("!")
        case "property":
            name, wanted = text_of(condition, "name"), text_of(condition, "value")
            value = value_of(name.removeprefix("!"))
            return _is_among(wanted, (value or "",)) if wanted else bool(value) != name.startswith("!")
        case "file":
            exists = text_of(condition, "exists")
            path = local_path(folder, interpolate(exists or text_of(condition, "missing"), value_of))
            return path is not None and (disk.state(path) is not None) == bool(exists)
        case "os":
            return all(_is_among((it.text or "").strip().lower(), _this_system(it.tag)) for it in condition)
    return False


def _this_system(aspect: str) -> tuple[str, ...]:
    system, machine = platform.system(), platform.machine().lower()
    name = _NAMES.get(system, system.lower())
    if aspect == "family":
        return name, *_FAMILIES.get(system, ("unix",))
    return _ARCHITECTURES.get(machine, (machine,)) if aspect == "arch" else (name,)


def _is_among(wanted: str, values: tuple[str, ...]) -> bool:
    return (wanted.removeprefix("!") in values) != wanted.startswith("!")
