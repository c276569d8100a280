"""Turns the poms of a workspace into compilations: each module's main code and its tests."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from foretype_server.indexing.builds.compilation import (
    ClassPath,
    Compilation,
    FetchCommand,
    is_test_like,
    source_set_folders,
    whole_source_set,
)
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.maven.model import Model
from foretype_server.indexing.builds.maven.options import MavenOptions, maven_options
from foretype_server.indexing.builds.maven.poms import Poms
from foretype_server.indexing.builds.maven.profiles import text_of
from foretype_server.indexing.builds.maven.resolution import Node, resolve
from foretype_server.indexing.builds.platforms import JavaLevel, Platforms


def maven_compilations(paths: Sequence[Path], platforms: Platforms, disk: Disk) -> Iterator[Compilation]:
    paths = _without_fixtures(paths, disk)
    pom_folders = {path.parent for path in paths}
    by_options: dict[MavenOptions, Poms] = {}
    folders: dict[tuple[Path, bool], set[Path]] = {}

    def folders_of(model: Model, is_test: bool) -> set[Path]:
        if (model.folder, is_test) not in folders:
            folders[model.folder, is_test] = _source_folders(model, is_test, disk)
        return folders[model.folder, is_test]

    def class_path(model: Model, nodes: list[Node]) -> ClassPath:
        parent = model.missing_parent
        found = ClassPath(is_complete=not parent and all(it.is_complete for it in nodes))
        found.missing = {it.notation for it in (parent, *(node.missing for node in nodes)) if it}
        for node in nodes:
            found.archives += node.archives
            if node.module:
                found.folders |= folders_of(node.module, node.dependency.classifier == "tests")
        return found

    for path in paths:
        jdk = platforms.running_jdk(path.parent)
        options = maven_options(path.parent, jdk.version if jdk else "", disk)
        if options not in by_options:
            by_options[options] = Poms(paths, options, disk)
        poms = by_options[options]
        if not (model := poms.model_at(path, True)):
            continue
        main, test = (class_path(model, it) for it in resolve(model, poms, disk))
        test.folders |= folders_of(model, False)
        encoding = _compiler_setting(model, "compile", "encoding") or model.value_of(
            "project.build.sourceEncoding"
        )
        top = next(it for it in reversed(path.parents) if it in pom_folders)
        fetch = FetchCommand.of(top, "mvn", "test-compile", disk)
        for is_test, found in ((False, main), (True, test)):
            platform = platforms.platform(model.folder, _java_level(model, is_test))
            yield Compilation(folders_of(model, is_test), found, platform, encoding, fetch)


def _without_fixtures(paths: Sequence[Path], disk: Disk) -> list[Path]:
    """Leaves out the poms among a module's sources, such as test resources, unless they are its modules."""
    folders = {path.parent for path in paths}
    nested = {path for path in paths if any(it.name == "src" and it.parent in folders for it in path.parents)}
    pending = [path for path in paths if path not in nested]
    while nested and pending:
        path = pending.pop()
        project = disk.xml(path)
        for module in () if project is None else project.iterfind(".//modules/module"):
            folder = local_path(path.parent, (module.text or "").strip())
            if folder and (listed := folder if folder.suffix == ".xml" else folder / "pom.xml") in nested:
                nested.remove(listed)
                pending.append(listed)
    return [path for path in paths if path not in nested]


def _source_folders(model: Model, is_test: bool, disk: Disk) -> set[Path]:
    name, goal = ("test", "add-test-source") if is_test else ("main", "add-source")
    stated = next(
        model.texts("build/testSourceDirectory" if is_test else "build/sourceDirectory"), f"src/{name}"
    )
    generated = "generated-test-sources" if is_test else "generated-sources"
    written = [stated, model.interpolated("${project.build.directory}/" + generated)]
    for execution in _in_plugins(model, "build-helper-maven-plugin", "executions/execution"):
        if text_of(execution, "goals/goal") == goal:
            sources = execution.iterfind("configuration/sources/*")
            written += (model.interpolated((it.text or "").strip()) for it in sources)
    found = {
        whole_source_set(path) for it in written if "${" not in it and (path := local_path(model.folder, it))
    }
    if is_test and next(model.texts("build/sourceDirectory"), "src/main/java").endswith("main/java"):
        found |= {it for it in source_set_folders(model.folder, disk) if is_test_like(it.name)}
    return found


def _java_level(model: Model, is_test: bool) -> JavaLevel:
    def setting(name: str) -> str:
        names = (f"test{name.title()}", name) if is_test else (name,)
        goal = "testCompile" if is_test else "compile"
        stated = (
            _compiler_setting(model, goal, it) or model.value_of(f"maven.compiler.{it}") for it in names
        )
        return next(filter(None, stated), "")

    toolchains = _in_plugins(model, "maven-toolchains-plugin", ".//toolchains/jdk/version")
    toolchain = (
        _compiler_setting(model, "testCompile" if is_test else "compile", "jdkToolchain/version")
        or model.interpolated(next((it.text or "" for it in toolchains), "").strip())
        or model.value_of("toolchain.jdk.version")
    )
    return JavaLevel(toolchain, setting("release"), setting("source") or model.value_of("java.version"))


def _compiler_setting(model: Model, goal: str, name: str) -> str:
    for where in (f"executions/execution[id='default-{goal}']/configuration", "configuration"):
        for element in _in_plugins(model, "maven-compiler-plugin", f"{where}/{name}"):
            value = model.interpolated((element.text or "").strip())
            return "" if "${" in value else value
    return ""


def _in_plugins(model: Model, artifact: str, path: str) -> Iterator[Element]:
    for plugins in ("build/plugins/plugin", "build/pluginManagement/plugins/plugin"):
        for plugin in model.elements(plugins):
            if text_of(plugin, "artifactId") == artifact:
                yield from plugin.iterfind(path)
