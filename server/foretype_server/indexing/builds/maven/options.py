"""The options that Maven would be started with: `.mvn/maven.config` and the user's `settings.xml`."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from foretype_server.indexing.builds.disk import Disk, home, local_path, upwards

_ARGUMENT = re.compile(r'(?:"[^"\n]*"|[^\s"])+')
_OPTION = re.compile(r"(-[DPs]|--(?:define|activate-profiles|settings)\b)=?(.*)")
_SHORT = {"--define": "-D", "--activate-profiles": "-P", "--settings": "-s"}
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
    options = list(_options(disk.text(top / ".mvn/maven.config")))
    defined = [value.partition("=") for option, value in options if option == "-D"]
    properties = {name: value if equals else "true" for name, equals, value in defined}
    listed = (name for option, value in options if option == "-P" for name in value.split(","))
    profiles = {re.sub("^-", "!", name).lstrip("+?") for name in listed}
    own_settings = (local_path(top, value) for option, value in options if option == "-s")
    repository = properties.get("maven.repo.local", "")
    base = top if repository else home()
    if (settings := disk.xml(next(own_settings, None) or home() / ".m2/settings.xml")) is not None:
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


def _options(config: str) -> Iterator[tuple[str, str]]:
    """Each option by its short name, with its value, which may be the next argument."""
    lines = (line for line in config.splitlines() if not line.lstrip().startswith("#"))
    arguments = (it.replace('"', "") for line in lines for it in _ARGUMENT.findall(line))
    for argument in arguments:
        if found := _OPTION.fullmatch(argument):
            yield _SHORT.get(found[1], found[1]), found[2] or next(arguments, "")
