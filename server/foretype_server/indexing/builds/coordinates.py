"""How build files name a library."""

from typing import NamedTuple

MAX_DEPENDENCIES = 1000  # of one source set

Module = tuple[str, str]
"""A group and an artifact."""


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str = ""  # may be a range or hold an unknown variable
    classifier: str = ""
    type: str = "jar"
    scope: str = ""  # Maven's scope, or for Gradle one of the roles below
    optional: bool = False
    exclusions: frozenset[Module] = frozenset()
    system_path: str = ""
    is_strict: bool = False  # its version overrides all other requests

    @property
    def module(self) -> Module:
        return self.group, self.artifact

    @property
    def key(self) -> tuple[str, str, str, str]:
        """What tells one dependency from another, whatever their versions."""
        return self.group, self.artifact, self.type, self.classifier

    @property
    def notation(self) -> str:
        return ":".join(
            filter(None, (self.group, self.artifact, "" if "$" in self.version else self.version))
        )

    def is_excluded_by(self, exclusions: frozenset[Module]) -> bool:
        return not exclusions.isdisjoint((self.module, (self.group, "*"), ("*", self.artifact), ("*", "*")))


PLATFORM = "platform"
"""A BOM, whose versions compete with the others."""
MANAGEMENT = "management"
"""A BOM under Spring's plugin, whose versions override all but those that the script states."""
CONSTRAINT = "constraint"
"""A version for a module, in case something depends on it."""
