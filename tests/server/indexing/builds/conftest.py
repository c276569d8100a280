import pytest

from foretype_models.languages.java.libraries import jdk
from foretype_server.indexing.builds.build import Build, is_build_file
from support.builds import pom, write


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A machine with nothing installed."""
    for name in ("MAVEN_OPTS", "MAVEN_ARGS", "MAVEN_HOME", "M2_HOME"):
        monkeypatch.delenv(name, raising=False)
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
def root(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def build(root):
    def build(files):
        paths = [write(root / name, text) for name, text in files.items()]
        return Build(root, [it.relative_to(root).as_posix() for it in paths if is_build_file(it.name)])

    return build


@pytest.fixture
def found(build):
    """The names of all archives of a build."""
    return lambda files: [path.name for path in build(files).archives]


@pytest.fixture
def class_paths(build, root):
    """For each source folder in `src`, the names of its archives and the other such folders that it sees."""

    def names(folders):
        return {
            it.relative_to(root).as_posix().replace("src/", "") for it in folders if "src" in it.parts[-2:]
        }

    def class_paths(files):
        return {
            name: {it.name for it in each.class_path.archives} | (names(each.class_path.folders) - {name})
            for each in build(files).compilations
            for name in names(each.folders)
        }

    return class_paths


@pytest.fixture
def two_versions(install):
    install("org.x:lib:1.9")
    install("org.x:lib:1.10")
