"""The options that Maven would be started with: from `.mvn`, the environment and `settings.xml`."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from foretype_server.indexing.builds.disk import Disk, folder_from_environment, home, local_path, upwards

_ARGUMENT = re.compile(r'(?:"[^"\n]*"|[^\s"])+')
_OPTION = re.compile(r"(-[DPs]|-gs|--(?:define|activate-profiles|settings|global-settings)\b)=?(.*)")
_SHORT = {"--define": "-D", "--activate-profiles": "-P", "--settings": "-s", "--global-settings": "-gs"}
_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
_MAX_DEPTH = 8
_MAX_LENGTH = 1000


@dataclass(frozen=True)
class MavenOptions:
    repository: Path
    jdk_version: str = ""
    properties: tuple[tuple[str, str], ...] = ()  # these override a pom's own
    profiles: frozenset[str] = frozenset()  # with `!` before one that is turned off


def maven_options(folder: Path, jdk_version: str, disk: Disk) -> MavenOptions:
    top = next((it for it in upwards(folder) if disk.state(it / ".mvn")), folder)
    options = [*_options(disk.text(top / ".mvn/maven.config")), *_options(os.environ.get("MAVEN_ARGS", ""))]
    for_java = [*_options(disk.text(top / ".mvn/jvm.config")), *_options(os.environ.get("MAVEN_OPTS", ""))]
    properties = _defined(options)
    listed = (name for option, value in options if option == "-P" for name in value.split(","))
    profiles = {re.sub("^-", "!", name).lstrip("+?") for name in listed}
    repository = (_defined(for_java) | properties).get("maven.repo.local", "")
    base = top if repository else home()
    for settings in _settings(top, dict(options), disk):
        repository = repository or settings.findtext("localRepository", "").strip()
        profiles |= {(it.text or "").strip() for it in settings.iterfind("activeProfiles/activeProfile")}
        for profile in reversed(settings.findall("profiles/profile")):
            if profile.findtext("id") in profiles or profile.findtext("activation/activeByDefault") == "true":
                stated = {it.tag: (it.text or "").strip() for it in profile.iterfind("properties/*")}
                properties = stated | properties
    known = {"maven.multiModuleProjectDirectory": str(top), "session.rootDirectory": str(top)}
    repository = interpolate(repository, lambda name: known.get(name) or system_property(name))
    path = local_path(base, re.sub("^~(?=/)", lambda _: str(home()), repository)) if repository else None
    return MavenOptions(
        path or home() / ".m2/repository", jdk_version, tuple(properties.items()), frozenset(profiles)
    )


def system_property(name: str) -> str | None:
    if name == "user.home":
        return str(home())
    return os.environ.get(name[4:]) if name.startswith("env.") else None


def interpolate(text: str, value_of: Callable[[str], str | None]) -> str:
    """Replaces each known `${name}` by its value. Names that refer to each other stop at a fixed depth."""

    def replacement(match: re.Match[str]) -> str:
        value = value_of(match[1])
        return match[0] if value is None else value[:_MAX_LENGTH]

    for _ in range(_MAX_DEPTH):
        if "${" not in text or len(text) >= _MAX_LENGTH:
            break
        text = _PLACEHOLDER.sub(replacement, text)
    return text[:_MAX_LENGTH]


def _settings(top: Path, options: dict[str, str], disk: Disk) -> list[Element]:
    """The user's settings, and then the global ones, which they override."""
    users = local_path(top, options["-s"]) if "-s" in options else home() / ".m2/settings.xml"
    installed = (it / "conf/settings.xml" for it in _maven_homes())
    shared = (
        local_path(top, options["-gs"]) if "-gs" in options else next(filter(disk.is_file, installed), None)
    )
    return [found for path in (users, shared) if path and (found := disk.xml(path)) is not None]


def _maven_homes() -> Iterator[Path]:
    if program := shutil.which("mvn"):
        folder = Path(os.path.realpath(program)).parent.parent
        yield from (folder, folder / "libexec")  # the second is Homebrew's
    yield from filter(None, map(folder_from_environment, ("MAVEN_HOME", "M2_HOME")))


def _defined(options: list[tuple[str, str]]) -> dict[str, str]:
    defined = (value.partition("=") for option, value in options if option == "-D")
    return {name: value if equals else "true" for name, equals, value in defined}


def _options(config: str) -> Iterator[tuple[str, str]]:
    """Each option by its short name, with its value, which may be the next argument."""
    lines = (line for line in config.splitlines() if not line.lstrip().startswith("#"))
    arguments = (it.replace('"', "") for line in lines for it in _ARGUMENT.findall(line))
    for argument in arguments:
        if found := _OPTION.fullmatch(argument):
            yield _SHORT.get(found[1], found[1]), found[2] or next(arguments, "")
