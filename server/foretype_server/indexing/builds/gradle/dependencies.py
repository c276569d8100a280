"""Reads what a Gradle project's statements say that it depends on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from foretype_server.indexing.builds.compilation import is_test_like
from foretype_server.indexing.builds.coordinates import CONSTRAINT, MANAGEMENT, Dependency, Module
from foretype_server.indexing.builds.gradle.notations import NotationReader, Target
from foretype_server.indexing.builds.gradle.syntax import Statement, call, named
from foretype_server.indexing.builds.gradle.variables import UNKNOWN, Variables

_CONFIGURATION = re.compile(r"(?:|\w*[a-z\d](?=[A-Z]))(?i:api|implementation|compileOnly(?:Api)?|compile)")
_NOT_COMPILED_AGAINST = re.compile(
    r"(?i)classpath|runtime|annotationProcessor|kapt|ksp|developmentOnly|desugaring|plugin|lint|detekt|dokka"
    r"|checkstyle|pmd|spotbugs|errorprone|jacoco|kover|rewrite|signature|^(?:if|else|for|def|va[lr]|final|String|print.*)$"
)
_TEST_BLOCK = re.compile(
    r"^(?:testing\.)?suites\b|^(?:val )?\w+Test\b"
)  # where `implementation` is for tests
_FOR_THE_BUILD = ("buildscript", "pluginManagement", "publishing")
_FOR_ALL_CONFIGURATIONS = re.compile(r"configurations.{0,40}\b(?:all|configureEach|implementation)\b")


class Declaration(NamedTuple):
    target: Target
    configuration: str

    @property
    def is_for_tests(self) -> bool:
        return is_test_like(re.sub(r"(?<=jmh).*", "", self.configuration))

    @property
    def is_exported(self) -> bool:
        """Whether the project's users compile against it too. A plugin's configuration may be."""
        return not self.configuration.lower().endswith(("implementation", "compileonly"))


def declarations(statements: Iterable[Statement], reader: NotationReader) -> Iterator[Declaration]:
    for statement in statements:
        function, arguments = call(statement.text)
        outer = statement.outer
        if not arguments or arguments[0].startswith(("=", "+")) or any(it in _FOR_THE_BUILD for it in outer):
            continue
        if function in ("add", "dependencies.add") and len(arguments) > 1:
            function, arguments = reader.variables.value(arguments[0]), arguments[1:]
        role, is_forced = "", function.endswith("force") and "resolutionStrategy" in f"{outer}{function}"
        is_listed = outer[-1:] in (("dependencies",), ("constraints",)) and function.isidentifier()
        if is_forced or (function == "dependency" and "dependencyManagement" in outer):
            function, role = "implementation", CONSTRAINT
        elif function == "mavenBom":
            function, role = "implementation", MANAGEMENT
        elif _NOT_COMPILED_AGAINST.search(function) or not (is_listed or _CONFIGURATION.fullmatch(function)):
            continue
        elif "constraints" in outer:
            role = CONSTRAINT
        if "dependencies" in outer and any(map(_TEST_BLOCK.search, outer)):
            function = f"test{function.title()}"
        for target in reader.targets(arguments):
            if isinstance(target, Dependency):
                target = target._replace(scope=role or target.scope, is_strict=is_forced or target.is_strict)
                target = _configured(target, statement.body, reader.variables)
            if target or not role:
                yield Declaration(target, function)


def common_exclusions(statements: Iterable[Statement], variables: Variables) -> frozenset[Module]:
    """What is excluded from every configuration."""
    calls = ((*call(it.text), it.outer) for it in statements if "exclude" in it.text)
    return frozenset(
        _exclusion(arguments, variables)
        for function, arguments, outer in calls
        if function.endswith("exclude") and _FOR_ALL_CONFIGURATIONS.search(" ".join((*outer, function)))
    )


def _configured(dependency: Dependency, body: Sequence[Statement], variables: Variables) -> Dependency:
    """The dependency as the block after it changes it."""
    for statement in body:
        function, arguments = call(statement.text)
        if function == "exclude":
            dependency = dependency._replace(
                exclusions=dependency.exclusions | {_exclusion(arguments, variables)}
            )
        elif re.fullmatch(r"(?:isT|t)ransitive[ =(]*false\)?", statement.text):
            dependency = dependency._replace(exclusions=frozenset([("*", "*")]))
        elif function in ("strictly", "require", "prefer") and arguments:
            dependency = dependency._replace(version=variables.value(arguments[0]))
        if function in ("strictly", "force", "isForce"):
            dependency = dependency._replace(is_strict=True)
    return dependency


def _exclusion(arguments: list[str], variables: Variables) -> Module:
    given = named(arguments) or dict(zip(("group", "module"), arguments, strict=False))
    group, module = (variables.value(given[it]) if it in given else "*" for it in ("group", "module"))
    return (UNKNOWN, UNKNOWN) if group == module == "*" else (group, module)
