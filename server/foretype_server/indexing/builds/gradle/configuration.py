"""What the statements of a Gradle project set: its dependencies, source folders, Java and encoding."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from foretype_server.indexing.builds.android import android_jar
from foretype_server.indexing.builds.compilation import is_test_like, source_set_folders, whole_source_set
from foretype_server.indexing.builds.coordinates import MANAGEMENT, PLATFORM, Dependency
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.gradle.catalogs import Catalogs, notation, read_catalogs
from foretype_server.indexing.builds.gradle.constants import kotlin_constants
from foretype_server.indexing.builds.gradle.dependencies import Declaration, common_exclusions, declarations
from foretype_server.indexing.builds.gradle.notations import NotationReader
from foretype_server.indexing.builds.gradle.projects import GradleBuild, GradleProject
from foretype_server.indexing.builds.gradle.syntax import STRING
from foretype_server.indexing.builds.gradle.variables import UNKNOWN, Variables
from foretype_server.indexing.builds.platforms import JavaLevel, Platform, Platforms, feature_of
from foretype_server.indexing.builds.repositories import Repositories, gradle_home

_ASSIGNED = r"(?:\.set)?(?: ?= ?| |(?=\())(.+)"
_TOOLCHAIN = re.compile(
    rf"(?:(?:java\.)?toolchain\.)?languageVersion{_ASSIGNED}|(?:kotlin\.)?jvmToolchain(\(.+)"
)
_RELEASE = re.compile(rf"[\w.*]*?\boptions\.release{_ASSIGNED}")
_SOURCE = re.compile(rf"[\w.]*?\bsourceCompatibility{_ASSIGNED}")
_ENCODING = re.compile(rf"(?:.{{0,80}}(?:options\*?|compileOptions)\.)?encoding{_ASSIGNED}")
_COMPILE_SDK = re.compile(rf"(?:android\.)?compileSdk(?:Version)?{_ASSIGNED}")
_OTHER_TASKS = re.compile(
    r"Launcher|launcher|[jJ]avadoc|spotless|[kK]otlin(?:Options|Compile)|compilerOptions"
)
_BOOT = "org.springframework.boot"
_BOOT_VERSION = re.compile(
    rf"""{_BOOT}["']\)? ?\.?version ?(.+?)(?: apply.*)?$|(["']{_BOOT}:spring-boot-gradle-plugin:.*["'])"""
)


class Configuration:
    def __init__(self, project: GradleProject, build: GradleBuild, reader: NotationReader, boot: str) -> None:
        """`boot` is the version of the Spring Boot plugin, if the build has it."""
        self.build, self.disk = build, reader.disk
        self._project, self._variables = project, reader.variables
        self.declarations = list(declarations(project.statements, reader))
        self.exclusions = common_exclusions(project.statements, reader.variables)
        plugins = " ".join(it.text for it in project.statements if "plugin" in f"{it.text}{it.outer[-1:]}")
        if boot and re.search(r"(?i)spring.{0,10}(?:boot|dependency)", plugins + str(self.declarations)):
            role = MANAGEMENT if re.search(r"(?i)dependency.?management", plugins) else PLATFORM
            bom = Dependency(_BOOT, "spring-boot-dependencies", boot, scope=role)
            self.declarations.append(Declaration(bom, "implementation"))
        has_manifest = self.disk.is_file(project.folder / "src/main/AndroidManifest.xml")
        self.is_android = has_manifest or any(
            it.text == "android" or _COMPILE_SDK.fullmatch(it.text) for it in project.statements
        )

    def compiled_against(self, is_test: bool) -> list[Declaration]:
        """Tests get `compileOnly` dependencies only where a script has another configuration extend it."""
        if not is_test:
            return [it for it in self.declarations if not it.is_for_tests]
        texts = (it.text for it in self._project.statements)
        is_extended = any(re.search(r"extendsFrom.*compileOnly|\+=.*compileOnly", it) for it in texts)
        return [it for it in self.declarations if is_extended or it.configuration != "compileOnly"]

    def folders(self, is_test: bool) -> set[Path]:
        return self._folders[is_test]

    def platform(self, is_test: bool, platforms: Platforms) -> Platform:
        def highest(pattern: re.Pattern[str]) -> str:
            return max(self._values(pattern, is_test), key=feature_of, default="")

        level = JavaLevel(highest(_TOOLCHAIN), "" if self.is_android else highest(_RELEASE), highest(_SOURCE))
        names = (
            "org.gradle.java.home",
            *(("org.gradle.java.installations.paths",) if level.toolchain else ()),
        )
        written = (it for name in names for it in self._variables.value(name).split(",") if it != UNKNOWN)
        homes = filter(None, (local_path(self.build.root, it) for it in written))
        found = platforms.platform(self._project.folder, level, homes)
        if not self.is_android:
            return found
        compile_sdk = "".join([*self._values(_COMPILE_SDK, is_test)][-1:])
        return found._replace(api=android_jar(compile_sdk, self.build.root, self.disk) or found.api)

    @cached_property
    def encoding(self) -> str:
        by_default = re.findall(r"-Dfile\.encoding=([\w-]+)", self._variables.value("org.gradle.jvmargs"))
        return ["", *by_default, *self._values(_ENCODING, False)][-1]

    @cached_property
    def libraries_in_variables(self) -> list[Dependency]:
        found = (notation(self._variables.value(name)) for name in self._variables.names)
        return [it for it in found if it.artifact]

    def _values(self, pattern: re.Pattern[str], is_test: bool) -> Iterator[str]:
        """The values of a compiler setting. One for compiling tests does not hold for the main code."""
        for statement in self._project.statements:
            if len(statement.text) < 200 and (found := pattern.fullmatch(statement.text)):
                where = f"{statement.outer}{statement.text}"
                is_for_tests = "TestJava" in where and "compileJava" not in where
                value = self._variables.value(found[found.lastindex or 0])
                if UNKNOWN not in value and not _OTHER_TASKS.search(where) and is_for_tests <= is_test:
                    yield value

    @cached_property
    def _folders(self) -> dict[bool, set[Path]]:
        folder = self._project.folder
        found = {
            False: {folder / "build/generated"},
            True: {folder / "build/generated/sources/annotationProcessor/java/test"},
        }
        for each in source_set_folders(folder, self.disk):
            # Android's other folders are variants of the main code. Elsewhere their use is unknown.
            if each.name == "main" or is_test_like(each.name) or self.is_android:
                found[is_test_like(each.name)].add(each)
        for statement in self._project.statements:
            before, _, after = statement.text.replace("setSrcDir", "srcDir").partition("srcDir")
            words = re.findall(r"\w+", " ".join((*statement.outer, before))) if after else []
            if "java" in words:
                paths = (self._variables.value(it) for it in re.findall(STRING, after))
                known = filter(None, (local_path(folder, it) for it in paths if UNKNOWN not in it))
                found[any(map(is_test_like, words))].update(map(whole_source_set, known))
        return found


def configurations(
    build: GradleBuild, paths: Sequence[Path], repositories: Repositories, disk: Disk
) -> dict[GradleProject, Configuration]:
    shared = disk.properties(build.root / "gradle.properties") | disk.properties(
        gradle_home() / "gradle.properties"
    )
    shared |= kotlin_constants(build.root, disk)
    shared["rootDir"] = build.root.as_posix()
    files = [it for it in paths if it.name.endswith(".versions.toml") and it.is_relative_to(build.root)]
    in_settings = Variables(shared, build.settings)
    catalogs = read_catalogs(build.root, files[::-1], build.settings, in_settings, repositories, disk)
    readers = {}
    for project in build.projects.values():
        # A project inherits the extra properties of those around it.
        around = [build.projects[it] for it in reversed(project.folder.parents) if it in build.projects]
        inherited = [*build.settings, *build.loose, *(it for each in around for it in build.own[each])]
        properties = shared | disk.properties(project.folder / "gradle.properties") | catalogs.versions
        properties["projectDir"] = project.folder.as_posix()
        variables = Variables(properties, [*inherited, *project.statements])
        readers[project] = NotationReader(
            project.folder, build.root, variables, catalogs, disk, project.statements
        )
    boot = _boot_version(build, catalogs, readers)
    return {project: Configuration(project, build, reader, boot) for project, reader in readers.items()}


def _boot_version(
    build: GradleBuild, catalogs: Catalogs, readers: dict[GradleProject, NotationReader]
) -> str:
    for project, reader in readers.items():
        for statement in (*build.own[project], *(build.settings if project.folder == build.root else ())):
            if _BOOT in statement.text and (found := _BOOT_VERSION.search(statement.text[:200])):
                return reader.variables.value(found[1] or found[2]).rpartition(":")[2]
    return catalogs.plugins.get(_BOOT, "")
