import pytest

from foretype_models.java.libraries import jdk
from foretype_server.indexing.builds import discover
from foretype_server.indexing.builds.discover import find_archives, is_build_file


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def coordinates(notation):
    tags = zip(("groupId", "artifactId", "version", "scope"), notation.split(":"), strict=False)
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags if value)


def needs(*notations, extra=""):
    listed = "".join(f"<dependency>{coordinates(it)}{extra}</dependency>" for it in notations)
    return f"<dependencies>{listed}</dependencies>"


def manages(*notations):
    return f"<dependencyManagement>{needs(*notations)}</dependencyManagement>"


def parent(notation):
    return f"<parent>{coordinates(notation)}</parent>"


def pom(body, notation="my:app:1"):
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{coordinates(notation)}{body}</project>'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A machine with nothing installed."""
    for name in ("JAVA_HOME", "GRADLE_USER_HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT", "ProgramFiles"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "PATH"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setattr(jdk, "SYSTEM_FOLDERS", ())
    monkeypatch.setattr(jdk, "HOMEBREW_FOLDERS", ())
    return tmp_path / "home"


@pytest.fixture
def install(home):
    def install(notation, body="", endings=(".jar",), repository=".m2/repository"):
        group, artifact, version = notation.split(":")
        folder = home / repository / group.replace(".", "/") / artifact / version
        write(folder / f"{artifact}-{version}.pom", pom(body, notation))
        for ending in endings:
            write(folder / f"{artifact}-{version}{ending}")

    return install


@pytest.fixture
def found(tmp_path):
    def found(files):
        paths = [write(tmp_path / "project" / name, text) for name, text in files.items()]
        return [path.name for path in find_archives(tmp_path / "project", paths)]

    return found


@pytest.fixture
def two_versions(install):
    install("org.x:lib:1.9")
    install("org.x:lib:1.10")


def test_knows_build_files():
    assert all(map(is_build_file, ["pom.xml", "build.gradle.kts", "gradle.properties", "libs.versions.toml"]))
    assert not any(map(is_build_file, ["web.xml", "Cargo.toml", "Main.java"]))


def test_prefers_java_home_then_the_path_then_the_newest_jdk(home, monkeypatch):
    assert find_archives(None, []) == []
    for name, version in (("a", "21.0.1"), ("b", "9"), ("c", "1.8.0")):
        write(home / ".jdks" / name / "release", f'JAVA_VERSION="{version}"')
    newest, on_path = write(home / ".jdks/a/lib/modules"), write(home / ".jdks/b/lib/modules")
    eight = [write(home / ".jdks/c/jre/lib/rt.jar"), write(home / ".jdks/c/src.zip")]
    (home / ".jdks/a/lib/src.zip").symlink_to("nowhere")
    monkeypatch.setenv("JAVA_HOME", str(home / "removed"))
    assert find_archives(None, []) == [newest]
    write(home / ".jdks/b/bin/java").chmod(0o755)
    (home / "java").symlink_to(home / ".jdks/b/bin/java")
    assert find_archives(None, []) == [on_path.resolve()]
    monkeypatch.setenv("JAVA_HOME", str(home / ".jdks/c"))
    assert find_archives(None, []) == eight


def test_gives_classes_then_sources(install, found):
    install("org.x:lib:1", endings=("-sources.jar", "-javadoc.jar", ".jar"))
    assert found({"pom.xml": pom(needs("org.x:lib:1"))}) == ["lib-1.jar", "lib-1-sources.jar"]


def test_a_module_inherits_from_its_parent(two_versions, install, found):
    install("my:app:1")
    files = {
        "pom.xml": pom("<properties><v>1.10</v></properties>" + manages("org.x:lib:${v}")),
        "web/pom.xml": pom(
            parent("my:app:1") + "<properties><v>1.9</v></properties>" + needs("org.x:lib", "my:app:1"),
            ":web",
        ),
    }
    assert found(files) == ["lib-1.9.jar"]


def test_a_bom_of_an_installed_parent_sets_transitive_versions(two_versions, install, found):
    install("org.x:bom:1.9", manages("org.x:lib:${project.version}"), endings=())
    install("org.x:base:1", manages("org.x:bom:1.9:import"), endings=())
    install("org.x:top:1", needs("org.x:lib:1.10"))
    assert found({"pom.xml": pom(parent("org.x:base:1") + needs("org.x:top:1"))}) == [
        "top-1.jar",
        "lib-1.9.jar",
    ]


@pytest.mark.parametrize("version", ["", "${unknown}", "[1,2)", "3"])
def test_falls_back_to_the_newest_on_disk(two_versions, install, found, version):
    install("org.x:lib:1.10-rc1")
    install("org.x:lib:3", endings=())
    assert found({"pom.xml": pom(needs(f"org.x:lib:{version}"))}) == ["lib-1.10.jar"]


def test_follows_only_compile_dependencies(install, found):
    install("g:a:1", needs("g:b:1", "g:test:1:test") + needs("g:extra:1", extra="<optional>true</optional>"))
    install("g:b:1", needs("g:a:1", "g:c:1", "g:unwanted:1"))
    for name in ("c", "test", "extra", "unwanted"):
        install(f"g:{name}:1")
    exclusion = f"<exclusions><exclusion>{coordinates('g:unwanted')}</exclusion></exclusions>"
    assert found({"pom.xml": pom(needs("g:a:1:test", extra=exclusion))}) == ["a-1.jar", "b-1.jar", "c-1.jar"]


def test_the_number_of_dependencies_is_bounded(install, found, monkeypatch):
    monkeypatch.setattr(discover, "MAX_DEPENDENCIES", 2)
    for number in range(4):
        install(f"g:a{number}:1", needs(f"g:a{number + 1}:1"))
    assert found({"pom.xml": pom(needs("g:a0:1"))}) == ["a0-1.jar", "a1-1.jar"]


def test_follows_the_local_repository_setting(home, install, found):
    write(
        home / ".m2/settings.xml", "<settings><localRepository>${user.home}/jars</localRepository></settings>"
    )
    install("g:a:1", repository="jars")
    assert found({"pom.xml": pom(needs("g:a:1"))}) == ["a-1.jar"]


@pytest.mark.parametrize(
    "script",
    [
        "implementation 'org.x:lib:1.9'",
        'val v = "1.9"\napi("org.x:lib:$v")',
        "ext.versions = [lib: '1.9']\napi \"org.x:lib:${versions.lib}\"",
        'api "org.x:lib:${fromProperties}"',
        "api group: 'org.x', name: 'lib', version: fromProperties",
        'api(platform("org.x:x-bom:1"))\napi("org.x:lib")',
        "plugins { id 'org.springframework.boot' version '3' }\napi 'org.x:lib'",
        "api(libs.x.lib)",
        "api(libs.plain)",
        "api(libs.bundles.all)",
        "api 'org.x:lib:1.9'\n// api 'g:tool:1'\n/* api 'g:tool:1' */\nclasspath 'g:tool:1'",
    ],
)
def test_reads_gradle_notations(two_versions, install, found, script):
    install("g:tool:1")
    install("org.x:x-bom:1", manages("org.x:lib:1.9"), endings=())
    install("org.springframework.boot:spring-boot-dependencies:3", manages("org.x:lib:1.9"), endings=())
    catalog = """
        versions.x = "1.9"
        bundles.all = ["x-lib"]
        [libraries]
        x-lib = { group = "org.x", name = "lib", version.ref = "x" }
        plain = "org.x:lib:1.9"
        unused = { module = "g:tool" }"""
    files = {"build.gradle": script, "gradle.properties": "fromProperties=1.9", "libs.versions.toml": catalog}
    assert found(files) == ["lib-1.9.jar"]


def test_an_android_build_gets_its_platform_and_cached_aars(home, found, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADLE_USER_HOME", str(home / "gradle"))
    monkeypatch.setenv("ANDROID_HOME", str(home / "sdk"))
    cache = home / "gradle/caches/modules-2/files-2.1"
    write(cache / "org.x/ui/1/ab/ui-1.aar")
    write(cache / "org.x/ui/1/cd/ui-1.pom", pom(needs("org.x:core:2"), "org.x:ui:1"))
    write(cache / "org.x/core/2/ef/core-2.jar")
    wanted, _ = (write(home / f"sdk/platforms/android-{level}/android.jar") for level in (33, 34))
    assert found({"build.gradle": "api 'org.x:ui:1'"}) == ["ui-1.aar", "core-2.jar"]
    script = write(tmp_path / "build.gradle", "android { compileSdk 33 }")
    assert find_archives(tmp_path, [script]) == [wanted]


def test_malformed_and_circular_build_files_spoil_nothing(install, found):
    install("g:a:1")
    circular = (
        parent("my:app:1") + manages("my:app:1:import") + "<properties><v>${v}${v}${v}</v></properties>"
    )
    files = {
        "pom.xml": pom(circular + needs("g:a:${v}")),
        "cut/pom.xml": "<project><dependencies>",
        "odd/pom.xml": '<?xml version="1.0" encoding="nonsense"?><project/>',
        "cut.versions.toml": "[libraries",
        "odd.versions.toml": "versions = 1\nlibraries = { a = 2, b = { version = [] } }\nbundles = { c = 3 }",
        "build.gradle": "api libs.a\napi libs.b\napi 'g:\0:' /*",
    }
    assert found(files) == ["a-1.jar"]


def test_coordinates_stay_inside_the_repositories(home, install, found):
    install("g:a:1", endings=())
    install("outside:b:1", repository=".m2")
    escapes = ("../outside:b:1", f"{home}/.m2/outside:b:1", "g:../../outside/b:1", "g:a:../../../outside/b/1")
    assert found({"pom.xml": pom(needs(*escapes))}) == []
