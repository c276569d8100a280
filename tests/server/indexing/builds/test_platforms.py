import pytest

from foretype_models.languages.java.libraries.jdk import jdk_archives
from foretype_server.indexing.builds.build import is_build_file
from foretype_server.indexing.builds.versions import version_order
from support.builds import needs, plugin, pom, properties, write


def test_knows_build_files():
    assert all(map(is_build_file, ["pom.xml", "build.gradle.kts", "gradle.properties", "libs.versions.toml"]))
    assert not any(map(is_build_file, ["web.xml", "Cargo.toml", "Main.java"]))


def test_prefers_java_home_then_the_path_then_the_newest_jdk(home, monkeypatch):
    assert jdk_archives() == []
    for name, version in (("a", "21.0.1"), ("b", "9"), ("c", "1.8.0")):
        write(home / ".jdks" / name / "release", f'JAVA_VERSION="{version}"')
    newest, on_path = write(home / ".jdks/a/lib/modules"), write(home / ".jdks/b/lib/modules")
    eight = [write(home / ".jdks/c/jre/lib/rt.jar"), write(home / ".jdks/c/src.zip")]
    (home / ".jdks/a/lib/src.zip").symlink_to("nowhere")
    monkeypatch.setenv("JAVA_HOME", str(home / "removed"))
    assert jdk_archives() == [newest]
    write(home / ".jdks/b/bin/java").chmod(0o755)
    (home / "java").symlink_to(home / ".jdks/b/bin/java")
    assert jdk_archives() == [on_path.resolve()]
    monkeypatch.setenv("JAVA_HOME", str(home / ".jdks/c"))
    assert jdk_archives() == eight


def test_orders_versions():
    versions = [
        "1.9",
        "1.10-dev",
        "1.10-alpha2",
        "1.10-M1",
        "1.10-rc1",
        "1.10-SNAPSHOT",
        "1.10",
        "1.10-sp1",
        "1.10.1",
    ]
    assert sorted(versions[4:] + versions[3::-1], key=version_order) == versions
    assert version_order("2") == version_order("2.0.0.Final")


@pytest.fixture
def chosen(home, monkeypatch, build):
    """The JDK's name and the earlier release, if any, of a build's main code and of its tests."""
    for name, version in {
        "11.0.1-tem": "11.0.1",
        "17": "17.0.2",
        "21-amzn": "21.0.5",
        "21-tem": "21",
    }.items():
        folder = home / ".sdkman/candidates/java" / name
        write(folder / "release", f'JAVA_VERSION="{version}"')
        write(folder / "lib/modules")
        write(folder / "lib/ct.sym")
    monkeypatch.setenv("JAVA_HOME", str(home / ".sdkman/candidates/java/17"))

    def chosen(files):
        platforms = [it.platform for it in build(files).compilations]
        return [(it.jdk.home.name, it.api and it.api.release) for it in platforms]

    return chosen


TOOLCHAIN = "<configuration><toolchains><jdk><version>{}</version></jdk></toolchains></configuration>"


@pytest.mark.parametrize(
    ("files", "jdk", "release"),
    [
        ({"pom.xml": pom("")}, "17", None),
        ({"pom.xml": pom(properties(maven_compiler_release=8))}, "17", 8),
        ({"pom.xml": pom(properties(maven_compiler_release=20))}, "21-amzn", 20),
        ({"pom.xml": pom(properties(maven_compiler_release=25))}, "21-amzn", None),
        ({"pom.xml": pom(properties(maven_compiler_source=1.8))}, "17", None),
        ({"pom.xml": pom(properties(java_version=21))}, "21-amzn", None),
        (
            {
                "pom.xml": pom(
                    plugin("maven-compiler-plugin", "<configuration><release>11</release></configuration>")
                )
            },
            "17",
            11,
        ),
        ({"pom.xml": pom(plugin("maven-toolchains-plugin", TOOLCHAIN.format("11")))}, "11.0.1-tem", None),
        ({"pom.xml": pom(plugin("maven-toolchains-plugin", TOOLCHAIN.format("[18,)")))}, "21-amzn", None),
        ({"a/pom.xml": pom(""), ".sdkmanrc": "# java=11\r\njava=21-tem\r\n"}, "21-tem", None),
        ({"pom.xml": pom(""), ".java-version": "1.8"}, "11.0.1-tem", 8),
        ({"pom.xml": pom(""), ".tool-versions": "nodejs 22\njava temurin-11.0.9"}, "11.0.1-tem", None),
        (
            {"build.gradle": "java { toolchain { languageVersion = JavaLanguageVersion.of(21) } }"},
            "21-amzn",
            None,
        ),
        (
            {"build.gradle": "def v = 16\njava.toolchain.languageVersion.set(JavaLanguageVersion.of(v))"},
            "17",
            16,
        ),
        ({"build.gradle.kts": "kotlin { jvmToolchain(11) }", ".sdkmanrc": "java=21-tem"}, "11.0.1-tem", None),
        (
            {"build.gradle": "toolchains.launcherFor { languageVersion = JavaLanguageVersion.of(21) }"},
            "17",
            None,
        ),
        ({"build.gradle": "tasks.withType(JavaCompile) { options.release = 11 }"}, "17", 11),
        ({"build.gradle": "java { sourceCompatibility = JavaVersion.VERSION_21 }"}, "21-amzn", None),
        (
            {
                "build.gradle": "",
                "gradle.properties": "org.gradle.java.home=../home/.sdkman/candidates/java/21-tem",
            },
            "21-tem",
            None,
        ),
    ],
)
def test_the_project_chooses_its_jdk(chosen, files, jdk, release):
    assert chosen(files) == [(jdk, release)] * 2


def test_tests_and_versioned_folders_may_have_a_later_release(chosen):
    body = properties(maven_compiler_release=8, maven_compiler_testRelease=11)
    assert chosen({"pom.xml": pom(body), "src/main/java16/A.java": ""}) == [("17", 8), ("17", 11), ("17", 16)]
    assert chosen({"a/build.gradle": "compileTestJava { options.release.set(11) }"}) == [
        ("17", None),
        ("17", 11),
    ]


@pytest.mark.parametrize(
    ("files", "codec"),
    [
        ({"pom.xml": pom(properties(project_build_sourceEncoding="GBK"))}, "gbk"),
        (
            {
                "pom.xml": pom(
                    plugin(
                        "maven-compiler-plugin", "<configuration><encoding>Cp1252</encoding></configuration>"
                    )
                )
            },
            "cp1252",
        ),
        ({"build.gradle": "tasks.withType(JavaCompile) { options.encoding = 'windows-31j' }"}, "cp932"),
        ({"build.gradle": "[compileJava, compileTestJava]*.options*.encoding = 'x-windows-949'"}, "cp949"),
        ({"build.gradle": "android { compileOptions { encoding 'Big5' } }"}, "big5"),
        (
            {"build.gradle": "", "gradle.properties": "org.gradle.jvmargs=-Xmx1g -Dfile.encoding=EUC-JP"},
            "euc_jp",
        ),
        ({"build.gradle": "javadoc { options.encoding = 'GBK' }"}, "utf-8"),
        *(
            ({"build.gradle": f"compileJava.options.encoding = '{it}'"}, "utf-8")
            for it in ("none", "zlib", "punycode")
        ),
    ],
)
def test_reads_the_declared_encoding(build, files, codec):
    assert build(files).encoding_of("src/main/java/A.java") == codec


def test_each_module_has_its_encoding(build):
    found = build(
        {"a/pom.xml": pom(properties(project_build_sourceEncoding="GBK")), "b/pom.xml": pom("", "g:b:1")}
    )
    assert [found.encoding_of(f"{it}/src/test/java/A.java") for it in "ab"] == ["gbk", "utf-8"]


@pytest.mark.parametrize(
    "path",
    [
        "home/.m2/repository/g/b/1/b-1.jar",
        "home/.m2/repository/g/a/1/a-1.jar",
        "project/.sdkmanrc",
        "project/.mvn/maven.config",
    ],
)
def test_a_build_is_outdated_by_what_it_read_or_missed(install, build, tmp_path, path):
    install("g:a:1")
    found = build({"pom.xml": pom(needs("g:a:1", "g:b:1"))})
    write(tmp_path / "project/A.java")
    assert not found.is_outdated(["pom.xml"])
    write(tmp_path / path, "new")
    assert found.is_outdated(["pom.xml"])
