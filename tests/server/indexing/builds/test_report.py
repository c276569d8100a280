"""What the status says of a build's libraries."""

from support.builds import needs, parent, pom, write

MAIN, TEST = "src/main/java/A.java", "src/test/java/ATest.java"


def test_maven_lacks_parents_libraries_and_versions(install, build, root):
    install("g:there:1", needs("g:needed:1"), endings=(".jar", "-sources.jar"))
    install("g:old:1")
    install("g:any:1")
    declared = needs("g:there:1", "g:old:2", "g:any:${unknown}", "g:probe:1:test", "my:app:1")
    built = build(
        {"pom.xml": pom(parent("g:base:3")), "web/pom.xml": pom(parent("my:app:1") + declared, ":web")}
    )
    assert built.report([f"web/{MAIN}"]).lines()[1:] == [
        "Libraries: 3 found, 3 missing: g:base:3, g:needed:1, g:old:2",
        f"To fetch them, run `mvn test-compile` in {root}",
    ]
    assert "g:probe:1" in built.report([f"web/{TEST}"]).missing


def test_gradle_lacks_what_is_absent_or_only_older(install, build, root):
    for name in ("older", "newer", "open"):
        install(f"g:{name}:2")
    script = "api 'g:older:3'\napi 'g:newer:1'\napi 'g:open:+'\napi 'g:absent:1'"
    assert build({"build.gradle": script, "gradlew": ""}).report([MAIN]).lines()[1:] == [
        "Libraries: 3 found, 2 missing: g:absent:1, g:older:3",
        f"To fetch them, run `./gradlew testClasses` in {root}",
    ]


def test_a_dependency_that_cannot_be_worked_out_is_not_passed_over(home, install, build):
    write(home / ".jdks/a/release", 'JAVA_VERSION="21"')
    write(home / ".jdks/a/lib/modules")
    report = build({"build.gradle": "api chosenLibrary()"}).report([MAIN])
    assert report.warning == "no libraries found"
    assert report.lines()[1] == "Libraries: 0 found, some declared in a way that Foretype cannot read"
    install("g:there:1")
    assert not build({"build.gradle": "api chosenLibrary()\napi 'g:there:1'"}).report([MAIN]).warning


def test_a_machine_without_a_jdk_and_a_folder_without_a_build_are_named(build):
    report = build({}).report([MAIN])
    assert report.warning == "no JDK"
    assert "JAVA_HOME" in report.lines()[0] and "no Maven or Gradle build" in report.lines()[1]
