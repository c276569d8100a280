import pytest

from foretype_server.indexing.builds import coordinates as limits
from foretype_server.indexing.builds.build import Build
from support.builds import coordinates, manages, needs, parent, plugin, pom, properties, write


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
    monkeypatch.setattr(limits, "MAX_DEPENDENCIES", 2)
    for number in range(4):
        install(f"g:a{number}:1", needs(f"g:a{number + 1}:1"))
    assert found({"pom.xml": pom(needs("g:a0:1"))}) == ["a0-1.jar", "a1-1.jar"]


def test_follows_the_local_repository_setting(home, install, found):
    write(
        home / ".m2/settings.xml", "<settings><localRepository>${user.home}/jars</localRepository></settings>"
    )
    install("g:a:1", repository="jars")
    assert found({"pom.xml": pom(needs("g:a:1"))}) == ["a-1.jar"]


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


def profile(activation, body, name="p"):
    return f"<profile><id>{name}</id><activation>{activation}</activation>{body}</profile>"


BY_DEFAULT = "<activeByDefault>true</activeByDefault>"


@pytest.mark.parametrize(
    ("written", "place"), [(None, "pom.xml"), ("../base", "base/pom.xml"), ("../b.xml", "b.xml")]
)
def test_a_parent_is_found_at_its_relative_path_outside_the_workspace(
    two_versions, found, tmp_path, written, place
):
    write(tmp_path / place, pom(manages("org.x:lib:1.9"), "my:base:1"))
    path = f"<relativePath>{written}</relativePath>" if written else ""
    assert found(
        {"pom.xml": pom(f"<parent>{coordinates('my:base:1')}{path}</parent>" + needs("org.x:lib"))}
    ) == ["lib-1.9.jar"]


@pytest.mark.parametrize("beside", ["my:other:1", "my:base:2"])
def test_another_pom_at_the_relative_path_yields_to_the_installed_parent(
    two_versions, install, found, beside
):
    install("my:base:1", manages("org.x:lib:1.9"), endings=())
    files = {
        "pom.xml": pom(manages("org.x:lib:1.10"), beside),
        "a/pom.xml": pom(parent("my:base:1") + needs("org.x:lib")),
    }
    assert found(files) == ["lib-1.9.jar"]


@pytest.mark.parametrize(
    "config", ["-Dv=1.9", "-B -D v=1.9", "# -Dv=2\r\n--define\r\nv=1.9", "-Pold,x", "-P old", "-s .mvn/s.xml"]
)
def test_maven_config_sets_properties_and_profiles(two_versions, found, config):
    body = (
        properties(v="1.10")
        + needs("org.x:lib:${v}")
        + f"<profiles>{profile('', properties(v='1.9'), 'old')}</profiles>"
    )
    settings = "<settings><activeProfiles><activeProfile>old</activeProfile></activeProfiles></settings>"
    assert found({"a/pom.xml": pom(body), ".mvn/maven.config": config, ".mvn/s.xml": settings}) == [
        "lib-1.9.jar"
    ]


def test_maven_config_may_move_the_repository(install, found, root):
    install("g:a:1", repository=root / "jars")
    assert found({"pom.xml": pom(needs("g:a:1")), ".mvn/maven.config": "-Dmaven.repo.local=jars"}) == [
        "a-1.jar"
    ]


def test_follows_relocations(install, found):
    install("old:a:1")
    to = coordinates("new:b")
    moved = f"<distributionManagement><relocation>{to}</relocation></distributionManagement>"
    install("old:a:2", moved, endings=())
    install("new:b:2", needs("g:c:1"))
    install("new:b:3")
    install("g:c:1")
    assert found({"pom.xml": pom(needs("old:a:2"))}) == ["b-2.jar", "c-1.jar"]
    assert found({"build.gradle": "api 'old:a:2'"}) == ["b-2.jar", "c-1.jar"]
    assert found({"pom.xml": pom(needs("new:b:3", "old:a:2"))}) == ["b-3.jar"]


@pytest.mark.parametrize(
    ("activation", "is_active"),
    [
        ("<jdk>17</jdk>", True),
        ("<jdk>!17</jdk>", False),
        ("<jdk>[9,)</jdk>", True),
        ("<jdk>[9,</jdk>", True),
        ("<jdk>(,1.8]</jdk>", False),
        ("<jdk>[11,17)</jdk>", False),
        ("<property><name>!skip</name></property>", True),
        ("<property><name>mode</name><value>fast</value></property>", True),
        ("<property><name>mode</name><value>!fast</value></property>", False),
        ("<file><exists>${basedir}/pom.xml</exists></file>", True),
        ("<file><missing>pom.xml</missing></file>", False),
        ("<os><family>!os/2</family></os>", True),
        ("<jdk>17</jdk><os><family>os/2</family></os>", False),
    ],
)
def test_an_active_profile_turns_the_default_one_off(two_versions, home, found, activation, is_active):
    write(home / ".jdks/a/lib/modules")
    write(home / ".jdks/a/release", 'JAVA_VERSION="17.0.2"')
    default = profile(
        BY_DEFAULT, properties(v="1.9") + manages("org.x:lib:${v}") + needs("org.x:lib"), "usual"
    )
    body = f"<profiles>{profile(activation, needs('org.x:lib:1.10'))}{default}</profiles>"
    expected = "lib-1.10.jar" if is_active else "lib-1.9.jar"
    assert found({"pom.xml": pom(body), ".mvn/maven.config": "-Dmode=fast"}) == ["modules", expected]


def test_managed_entries_go_by_type_and_classifier(install, class_paths):
    for version in "123":
        install(f"g:a:{version}", endings=(".jar", "-tests.jar", "-linux.jar"))
    kinds = {"g:a:1": "", "g:a:2:test": "<type>test-jar</type>", "g:a:2": "<classifier>linux</classifier>"}
    managed = "".join(needs(notation, extra=extra) for notation, extra in kinds.items())
    declared = "".join(needs("g:a", extra=extra) for extra in kinds.values())
    found = class_paths({"pom.xml": pom(f"<dependencyManagement>{managed}</dependencyManagement>{declared}")})
    assert found["main"] == {"a-1.jar", "a-2-linux.jar"}
    assert found["test"] - found["main"] == {"a-2-tests.jar", "main"}


def test_a_fixture_pom_is_no_module(install, found):
    install("g:a:1")
    install("g:b:1")
    files = {"pom.xml": pom(needs("g:a:1")), "src/test/resources/x/pom.xml": pom(needs("g:b:1"), "g:a:1")}
    assert found(files) == ["a-1.jar"]
    files = {
        "pom.xml": pom("<modules><module>src/x</module></modules>"),
        "src/x/pom.xml": pom(needs("g:b:1"), "g:x:1"),
    }
    assert found(files) == ["b-1.jar"]


def test_a_range_takes_the_newest_version_within_it(two_versions, install, found):
    install("org.x:lib:2.0")
    assert found({"pom.xml": pom(needs("org.x:lib:[1,2)"))}) == ["lib-1.10.jar"]
    assert found({"pom.xml": pom(needs("org.x:lib:[1.9]"))}) == ["lib-1.9.jar"]


def test_scopes_decide_what_main_code_and_tests_see(install, class_paths):
    install("g:compiled:1", needs("g:runs:1:runtime", "g:demoted:1", "g:container:1:provided"))
    install("g:junit:1", needs("g:matchers:1", "g:shared:1"))
    install("g:provided:1", needs("g:deep:1"))
    install("g:deep:1", needs("g:shared:2"))
    for name in ("runs:1", "demoted:1", "container:1", "matchers:1", "shared:1", "shared:2"):
        install(f"g:{name}")
    system = needs("g:local:1:system", extra="<systemPath>${project.basedir}/lib/local.jar</systemPath>")
    body = needs("g:compiled:1", "g:junit:1:test", "g:provided:1:provided", "g:demoted:1:test") + system
    found = class_paths({"pom.xml": pom(body), "lib/local.jar": ""})
    assert found["main"] == {"compiled-1.jar", "provided-1.jar", "deep-1.jar", "shared-1.jar", "local.jar"}
    assert found["test"] - found["main"] == {
        "main",
        "junit-1.jar",
        "matchers-1.jar",
        "runs-1.jar",
        "demoted-1.jar",
    }


def test_a_module_sees_what_it_depends_on(two_versions, install, class_paths):
    install("my:core:0.9")
    files = {
        "core/pom.xml": pom(needs("org.x:lib:1.9"), "my:core:1"),
        "web/pom.xml": pom(
            needs("my:core:1") + needs("my:core:1:test", extra="<type>test-jar</type>"), "my:web:1"
        ),
        "app/pom.xml": pom(needs("my:web:${project.version}", "org.x:lib:1.10")),
        "old/pom.xml": pom(needs("my:core:0.9"), "my:old:1"),
    }
    found = class_paths(files)
    assert found["core/main"] == {"lib-1.9.jar"}
    assert found["web/test"] == {"web/main", "core/main", "core/test", "lib-1.9.jar"}
    assert found["app/main"] == {"web/main", "core/main", "lib-1.10.jar"}
    assert found["old/main"] == {"core-0.9.jar"}


def test_source_folders_may_be_named(class_paths):
    added = "<goals><goal>add-source</goal></goals>"
    added += "<configuration><sources><source>../a/src/main/java</source></sources></configuration>"
    body = plugin("build-helper-maven-plugin", f"<executions><execution>{added}</execution></executions>")
    body += "<build><sourceDirectory>src/java</sourceDirectory>"
    body += "<testSourceDirectory>src/spec</testSourceDirectory></build>"
    assert class_paths({"b/pom.xml": pom(body)}) == {
        "b/java": set(),
        "a/main": set(),
        "b/spec": {"b/java", "a/main"},
    }


def test_a_class_path_is_complete_once_all_of_it_is_on_the_disk(install, build):
    files = {"pom.xml": pom(needs("g:a:1", "g:junit:1:test"))}
    install("g:a:1", needs("g:b:1"))
    assert [it.class_path.is_complete for it in build(files).compilations] == [False, False]
    install("g:b:1")
    assert [it.class_path.is_complete for it in build(files).compilations] == [True, False]


def test_a_pom_may_have_a_legacy_encoding(install, root):
    install("g:a:1")
    text = '<?xml version="1.0" encoding="GBK"?>' + pom("<name>商店</name>" + needs("g:a:1"))
    write(root / "pom.xml").write_bytes(text.encode("gbk"))
    assert [it.name for it in Build(root, ["pom.xml"]).archives] == ["a-1.jar"]


def local_repository(path):
    return f"<settings><localRepository>{path}</localRepository></settings>"


@pytest.mark.parametrize("named_by", ["PATH", "MAVEN_HOME", "M2_HOME", "MAVEN_ARGS"])
def test_the_global_settings_hold_unless_the_users_differ(home, install, found, monkeypatch, named_by):
    settings = write(home / "maven/conf/settings.xml", local_repository("${user.home}/shared"))
    write(home / "maven/bin/mvn").chmod(0o755)
    write(home / "bin/java").with_name("mvn").symlink_to("../maven/bin/mvn")
    values = {"PATH": home / "bin", "MAVEN_ARGS": f'-gs "{settings}"'}
    monkeypatch.setenv(named_by, str(values.get(named_by, home / "maven")))
    install("g:a:1", repository="shared")
    install("g:a:2", repository="own")
    write(home / ".m2/settings.xml", "<settings/>")
    assert found({"pom.xml": pom(needs("g:a:[1,3)"))}) == ["a-1.jar"]
    write(home / ".m2/settings.xml", local_repository(home / "own"))
    assert found({"pom.xml": pom(needs("g:a:[1,3)"))}) == ["a-2.jar"]


def test_the_environment_names_the_repository(home, install, found, monkeypatch):
    write(home / ".m2/settings.xml", local_repository(home / "other"))
    for version, variable in enumerate(("MAVEN_OPTS", "MAVEN_ARGS"), 1):
        install(f"g:a:{version}", repository=f"jars {version}")
        monkeypatch.setenv(variable, f'-Xmx1g -Dmaven.repo.local="{home}/jars {version}" -Dx')
        assert found({"pom.xml": pom(needs("g:a:[1,3)"))}) == [f"a-{version}.jar"]


@pytest.mark.parametrize("inherits", ["<parent/>", parent("my:app")])
def test_maven_4_infers_a_parent_from_its_place(two_versions, class_paths, inherits):
    files = {
        "pom.xml": pom("", "my:app:1.9"),
        "core/pom.xml": pom(inherits + needs("org.x:lib:${project.version}"), ":core"),
        "core/web/pom.xml": pom("<parent/>" + needs("my:core"), ":web"),
        "loop/pom.xml": pom("<parent><relativePath>.</relativePath></parent>", ":loop"),
    }
    assert class_paths(files)["core/web/main"] == {"lib-1.9.jar", "core/main"}
