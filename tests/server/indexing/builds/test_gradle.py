import json
import os

import pytest

from support.builds import manages, needs, pom, write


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
        'val v: String = "1.9"\ndependencies {\r\n\timplementation("org.x:lib:$v")\r\n}',
        'val fromProperties: String by project\napi("org.x:lib:$fromProperties")',
        'val v = property("fromProperties") as String\napi("org.x:lib:$v")',
        'val v by extra("1.9")\napi("org.x:lib:${rootProject.extra["v"]}")',
        'val v = providers.gradleProperty("fromProperties").get()\napi("org.x", "lib", v)',
        'api("org.x:lib:${property("fromProperties")}")',
        "api 'org.x:lib:' + project.findProperty('fromProperties')",
        "def v = findProperty('none') ?: '1.9'\napi \"org.x:lib:$v\"",
        'val v by extra { "1.9" }\napi("org.x:lib:$v")',
        "ext { set('v', '1.9') }\napi \"org.x:lib:$v\"",
        'val major = "1"\napi("org.x:lib:$major.9")',
        'ext {\n v = [lib: "1.9"]\n deps = [x: [lib: "org.x:lib:$v.lib"], t: "g:tool:1"]\n}\napi deps.x.lib',
        "def all = ['org.x:lib:1.9']\ndependencies { add 'api', all }",
        'dependencies { "implementation"("org.x:lib:1.9") }',
        "dependencies { optional 'org.x:lib:1.9'; checkstyle 'g:tool:1'; runtimeOnly 'g:tool:1' }",
        'api("org.x:lib:${libs.versions.x.get()}")',
        "api('org.x:lib') { version { strictly '1.9' } }",
        "api 'org.x:lib'\nconstraints { api 'org.x:lib:1.9'; api 'g:tool:1' }",
        "api 'org.x:lib:[1,1.10)'",
        "api 'org.x:lib:]1.8,1.10['",
        "api 'org.x:lib:1.9+'",
        'api(libs.findLibrary("x-lib").get())',
        "dependencies {\n api 'org.x:lib:1.9'\n api('half:",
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


def test_an_android_build_gets_its_platform_and_cached_aars(home, found, monkeypatch, build):
    monkeypatch.setenv("GRADLE_USER_HOME", str(home / "gradle"))
    monkeypatch.setenv("ANDROID_HOME", str(home / "sdk"))
    cache = home / "gradle/caches/modules-2/files-2.1"
    write(cache / "org.x/ui/1/ab/ui-1.aar")
    write(cache / "org.x/ui/1/cd/ui-1.pom", pom(needs("org.x:core:2"), "org.x:ui:1"))
    write(cache / "org.x/core/2/ef/core-2.jar")
    wanted, _ = (write(home / f"sdk/platforms/android-{level}/android.jar") for level in (33, 34))
    assert found({"build.gradle": "api 'org.x:ui:1'"}) == ["ui-1.aar", "core-2.jar"]
    main, _ = build({"build.gradle": "def level = 33\nandroid { compileSdk level }"}).compilations
    assert main.platform.archives == [wanted]


@pytest.fixture
def cache(home):
    """Puts a file into Gradle's cache."""

    def cache(notation, name, text="", checksum="c"):
        return write(
            home.joinpath(".gradle/caches/modules-2/files-2.1", *notation.split(":"), checksum, name), text
        )

    return cache


@pytest.mark.parametrize(
    ("script", "version"),
    [
        ("api 'org.x:lib:1.9'", "1.10"),
        ("api 'org.x:lib:[1,3)'", "1.10"),
        ("api 'org.x:lib:2.+'", "2.1"),
        ("api 'org.x:lib:latest.release'", "3.0-rc1"),
        ("api 'org.x:lib:[2,3.0)'", "2.1"),
        ("api 'org.x:lib:1.9!!'", "1.9"),
        ("configurations.all { resolutionStrategy { force 'org.x:lib:1.9' } }", "1.9"),
        ("api platform('g:bom:1')", "1.10"),
        ("api enforcedPlatform('g:bom:1')", "1.9"),
        ("dependencyManagement { imports { mavenBom 'g:bom:1' } }", "1.9"),
        ("dependencyManagement { imports { mavenBom 'g:bom:1' } }\napi 'org.x:lib:2.1'", "2.1"),
    ],
)
def test_the_highest_version_wins_unless_one_is_forced(two_versions, install, found, script, version):
    install("g:top:1", needs("org.x:lib:1.10"))
    install("g:bom:1", manages("org.x:lib:1.9"), endings=())
    install("org.x:lib:2.1")
    install("org.x:lib:3.0-rc1")
    assert set(found({"build.gradle": f"{script}\napi 'g:top:1'"})) == {"top-1.jar", f"lib-{version}.jar"}


def test_a_version_that_loses_takes_its_dependencies_with_it(two_versions, install, found):
    install("g:a:1", needs("g:gone:1", "org.x:lib:1.10"))
    install("g:a:2", needs("org.x:lib:1.9"))
    install("g:b:1", needs("g:a:2"))
    install("g:gone:1")
    assert found({"build.gradle": "api 'g:a:1', 'g:b:1'"}) == ["a-2.jar", "b-1.jar", "lib-1.9.jar"]


@pytest.mark.parametrize(
    ("script", "is_kept"),
    [
        ("api('g:a:1') { exclude group: 'g', module: 'c' }", False),
        ('api("g:a:1") { isTransitive = false }', False),
        ("api 'g:a:1'\nconfigurations.all { exclude module: 'c' }", False),
        ("api('g:a:1') { exclude module: 'c' }\napi 'g:b:1'", True),
    ],
)
def test_a_dependency_is_gone_if_every_path_excludes_it(install, found, script, is_kept):
    install("g:a:1", needs("g:c:1"))
    install("g:b:1", needs("g:a:1"))
    install("g:c:1")
    assert ("c-1.jar" in found({"build.gradle": script})) == is_kept


def variant(platform, usage="java-api", category="library", **rest):
    attributes = {"org.gradle.usage": usage, "org.gradle.category": category}
    return {"attributes": attributes | {"org.jetbrains.kotlin.platform.type": platform}, **rest}


def at(module):
    return {"available-at": {"group": "g", "module": module, "version": "5"}}


def requires(module, version):
    return [{"group": "org.x", "module": module, "version": {"requires": version}}]


@pytest.mark.parametrize(
    ("plugin", "expected"), [("", ["http-jvm-5.jar", "lib-1.9.jar"]), ("android {}", ["http-release.aar"])]
)
def test_module_metadata_chooses_the_variant(two_versions, install, cache, found, plugin, expected):
    install("org.x:runs:1")
    common = variant("common", "kotlin-metadata", files=[{"name": "http-5.jar", "url": "http-5.jar"}])
    cache("g:http:5", "http-5.jar")
    variants = [common, variant("androidJvm", **at("http-android")), variant("jvm", **at("http-jvm"))]
    cache("g:http:5", "http-5.module", json.dumps({"variants": variants}))
    files = [{"name": "http-jvm-5.jar", "url": "http-jvm-5.jar"}]
    variants = [
        variant("jvm", "java-runtime", files=files, dependencies=requires("runs", "1")),
        variant("jvm", capabilities=[{"name": "http-test-fixtures"}], dependencies=requires("runs", "1")),
        variant(
            "jvm",
            files=files,
            dependencies=requires("lib", "1.9"),
            dependencyConstraints=requires("runs", "1"),
        ),
    ]
    cache("g:http-jvm:5", "http-jvm-5.module", json.dumps({"variants": variants}))
    cache("g:http-jvm:5", "http-jvm-5.jar")
    files = [{"name": "http-release.aar", "url": "http-android-5.aar"}]
    cache(
        "g:http-android:5",
        "http-android-5.module",
        json.dumps({"variants": [variant("androidJvm", files=files)]}),
    )
    cache("g:http-android:5", "http-release.aar")
    assert found({"build.gradle": f"{plugin}\napi 'g:http:5'"}) == expected


@pytest.mark.parametrize(
    "metadata", ["", "[]", '{"variants": [1]}', '{"variants": [{"dependencies": [{}]}]}']
)
def test_malformed_metadata_yields_to_the_pom(cache, found, metadata):
    cache("g:a:1", "a-1.module", metadata)
    cache("g:a:1", "a-1.jar")
    assert found({"build.gradle": "api 'g:a:1'"}) == ["a-1.jar"]


def test_the_last_build_of_a_snapshot_is_used(cache, build):
    os.utime(cache("g:a:1-SNAPSHOT", "a-1-SNAPSHOT.jar", checksum="ff"), (1, 1))
    newer = cache("g:a:1-SNAPSHOT", "a-1-20260102.030405-7.jar", checksum="00")
    assert build({"build.gradle": "api 'g:a:1-SNAPSHOT'"}).archives == [newer]


@pytest.mark.parametrize(
    "catalog",
    [
        'create("deps") { from(files("config/x.toml")) }',
        "deps { from 'g:catalog:1' }",
        "deps { library('x-lib', 'org.x:lib:1.9') }",
        'create("deps") { library("x_lib", "org.x", "lib").version("1.9") }',
        "deps {\nversion('v', '1.9')\nlibrary('x.lib', 'org.x', 'lib')\n.versionRef('v')\n}",
    ],
)
def test_settings_may_declare_catalogs(two_versions, cache, found, catalog):
    toml = "libraries.x-lib = 'org.x:lib:1.9'"
    cache("g:catalog:1", "catalog-1.toml", toml)
    settings = f"dependencyResolutionManagement {{ versionCatalogs {{ {catalog} }} }}"
    assert found(
        {"settings.gradle": settings, "config/x.toml": toml, "a/build.gradle": "api(deps.x.lib)"}
    ) == ["lib-1.9.jar"]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("files('libs/a.jar', \"$rootDir/app/libs/deep/b.jar\")", ["a.jar", "b.jar"]),
        ("rootProject.files('app/libs/a.jar')", ["a.jar"]),
        ("fileTree('libs')", ["a.jar", "c.aar", "b.jar"]),
        ("fileTree(dir: 'libs', include: ['*.jar'], exclude: 'b.jar')", ["a.jar"]),
        ('fileTree(mapOf("dir" to "libs", "include" to listOf("*.aar")))', ["c.aar"]),
        ("name: 'c', ext: 'aar'", ["c.aar"]),
        ("files('libs/missing.jar')", []),
    ],
)
def test_reads_local_jars(found, notation, expected):
    files = dict.fromkeys(("app/libs/a.jar", "app/libs/deep/b.jar", "app/libs/c.aar", "settings.gradle"), "")
    assert found({**files, "app/build.gradle": f"implementation({notation})"}) == expected


@pytest.fixture
def libraries(install):
    for name in ("open", "closed", "only", "junit", "common"):
        install(f"g:{name}:1")


def test_a_project_sees_the_api_of_what_it_depends_on(libraries, class_paths):
    found = class_paths({
        "settings.gradle": "include ':core', 'my-web', 'app'\nproject(':core').projectDir = file('lib/k')",
        "build.gradle": "subprojects { dependencies { testImplementation 'g:junit:1' } }",
        "lib/k/build.gradle": "api 'g:open:1'\nimplementation 'g:closed:1'\ncompileOnly 'g:only:1'",
        "lib/k/src/testFixtures/java/A.java": "",
        "my-web/build.gradle": "implementation projects.core\ntestApi testFixtures(project(':core'))",
        "app/build.gradle.kts": "implementation(projects.myWeb)",
    })  # fmt: skip
    assert found["lib/k/main"] == {"open-1.jar", "closed-1.jar", "only-1.jar"}
    assert found["lib/k/test"] == {"lib/k/main", "open-1.jar", "closed-1.jar", "junit-1.jar"}
    assert found["my-web/main"] == {"lib/k/main", "open-1.jar"}
    assert "lib/k/testFixtures" in found["my-web/test"]
    assert (found["app/main"], found["test"]) == ({"my-web/main"}, {"main"})


@pytest.mark.parametrize(
    "block", ["testing { suites { test { %s } } }", "kotlin { sourceSets { jvmTest { %s } } }"]
)
def test_a_test_suite_keeps_its_dependencies_from_main_code(libraries, class_paths, block):
    found = class_paths({"build.gradle": block % "dependencies { implementation 'g:junit:1' }"})
    assert (found["main"], found["test"]) == (set(), {"main", "junit-1.jar"})


def test_other_scripts_may_configure_a_project(libraries, class_paths):
    found = class_paths({
        "settings.gradle": "include 'a', 'b', 'c'",
        "build.gradle": "project(':a') { dependencies { api 'g:open:1' } }",
        "b/build.gradle": "apply from: \"$rootDir/gradle/more.gradle\"",
        "gradle/more.gradle": "apply from: 'more.gradle'\ndependencies { api 'g:closed:1' }",
        "c/build.gradle.kts": 'plugins { id("my.common") }',
        "buildSrc/build.gradle.kts": "",
        "buildSrc/src/main/kotlin/my.common.gradle.kts": 'dependencies { api("g:common:1") }',
    })  # fmt: skip
    assert [found[f"{it}/main"] for it in "abc"] == [{"open-1.jar"}, {"closed-1.jar"}, {"common-1.jar"}]


@pytest.mark.parametrize(
    "unknown",
    [
        {"b/build.gradle": "api project(computed())"},
        {
            "b/build.gradle": "",
            "buildSrc/build.gradle": "gradlePlugin { plugins { a { implementationClass = 'A' } } }",
        },
    ],
)
def test_what_is_not_understood_may_be_any_main_code(libraries, class_paths, unknown):
    files = {"settings.gradle": "", "a/build.gradle": "api 'g:open:1'\ntestImplementation 'g:junit:1'"}
    assert class_paths(files | unknown)["b/main"] == {"main", "a/main", "open-1.jar"}


def test_an_included_build_stands_in_for_its_library(libraries, class_paths):
    files = {
        "settings.gradle": "includeBuild 'open'",
        "build.gradle": "api 'g:open:1'",
        "open/settings.gradle": "",
    }
    assert class_paths(files)["main"] == {"open/main"}


def test_source_folders_may_be_added(class_paths):
    script = "sourceSets {\nmain { java { srcDir 'src/extra' } }\ntest.java.srcDirs += ['src/spec']\n}"
    assert class_paths({"build.gradle": script})["spec"] == {"main", "extra"}


@pytest.mark.parametrize(
    "script",
    [
        "{" * 50_000,
        "api " + "(" * 50_000,
        '"${' * 20_000,
        "def a = [a, a, b]\ndef b = [b, a]\napi a",
        "".join(f'def v{n} = "$v{n + 1}$v{n + 1}$v{n + 1}"\n' for n in range(50)) + 'api "g:none:$v0"',
        "api files('\0')\napi fileTree()\napi project()\napi platform()\ninclude\nx.set(1)",
    ],
    ids=range(6),
)
def test_a_strange_script_spoils_nothing(libraries, found, script):
    assert found({"settings.gradle": script, "build.gradle": f"api 'g:open:1'\n{script}"}) == ["open-1.jar"]


@pytest.mark.parametrize(
    "declared",
    [
        'versionCatalogs { create("libs") { library("l", "org.x", "lib").version { strictly("1.9") } } }',
        """versionCatalogs { libs { version('v') { require '[1,2)'; prefer '1.9' }
            library('l', 'org.x', 'lib').versionRef('v') } }""",
        'versionCatalogs.create("libs") { library("l", "org.x:lib:1.9") }',
    ],
)
def test_reads_the_other_forms_of_a_catalog_in_settings(two_versions, found, declared):
    settings = f"dependencyResolutionManagement {{ {declared} }}"
    assert found({"settings.gradle": settings, "build.gradle": "api(libs.l)"}) == ["lib-1.9.jar"]


@pytest.mark.parametrize(
    "script",
    [
        'api(files(file("../jars/lib-1.jar")))',
        'api(files(rootProject.file("jars/lib-1.jar")))',
        'api(files(layout.projectDirectory.file("../jars/lib-1.jar")))',
        'api files("${rootProject.projectDir}/jars/lib-1.jar")',
        'api fileTree(dir: rootProject.file("jars"), includes: ["lib*.jar"])',
        'api fileTree(dir: rootDir, include: "jars/lib*.jar")',
        "repositories { flatDir { dirs 'none', '../jars' } }\napi name: 'lib-1'",
        "repositories { flatDir dirs: ['../jars'] }\napi ':lib:1'",
    ],
)
def test_finds_local_jars_however_their_path_is_written(found, script):
    files = {"settings.gradle": "include 'a'", "a/build.gradle": script}
    assert found(files | {"jars/lib-1.jar": "", "jars/other.jar": ""}) == ["lib-1.jar"]


KOTLIN_CONSTANTS = """package my.build

object Libs {
    const val lib = "org.x:lib:${Versions.lib}"
    object Other {
        private const val version = "1.10"
        const val lib: String = "$GROUP:lib:$version"
    }
    object Own {
        private const val version = "1.9"
        val lib = "$GROUP:lib:" + version
    }
}
internal const val GROUP = "org.x"
"""


@pytest.mark.parametrize(
    "script",
    [
        "dependencies { implementation(Libs.lib) }",
        "dependencies { implementation(Libs.Own.lib) }",
        'dependencies { implementation("org.x:lib:${Versions.lib}") }',
        "import my.build.Libs.Own.lib\ndependencies { implementation(lib) }",
    ],
)
def test_reads_the_kotlin_constants_of_build_src(two_versions, found, script):
    files = {
        "build.gradle.kts": script,
        "buildSrc/src/main/kotlin/my/build/Libs.kt": KOTLIN_CONSTANTS,
        "buildSrc/src/main/java/Versions.kt": 'object Versions { const val lib = "1.9" }',
    }
    assert found(files) == ["lib-1.9.jar"]
