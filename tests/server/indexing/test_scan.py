import os

import pytest

from foretype_models.errors import ForetypeError
from foretype_server.indexing import scan as scanning
from foretype_server.indexing.scan import FileOrigin, origin_of, scan


@pytest.fixture
def taken(folder):
    """Of these files, the ones that a scan takes, and whether as generated."""

    def write_and_scan(*keys):
        before_they_exist = {key: origin_of(folder.root, key) for key in keys}
        for key in keys:
            folder.write(key, "class A {}")
        found = {key: source.generated for key, source in scan(folder.root).sources.items()}
        assert found == {
            key: origin is FileOrigin.GENERATED
            for key, origin in before_they_exist.items()
            if origin is not FileOrigin.EXCLUDED
        }
        return found

    return write_and_scan


def test_follows_nested_gitignore_and_the_exclude_file(folder, taken):
    folder.write(".gitignore", "*Draft.java\n/private/\n!\n[\nbad\\\n")
    folder.write(".git/info/exclude", "Local.java\n")
    folder.write("kept/.gitignore", "!KeptDraft.java\n/Here.java\n")
    kept = ["A.java", "kept/KeptDraft.java", "kept/deep/Here.java", "kept/private/A.java"]
    ignored = ["ADraft.java", "kept/BDraft.java", "private/A.java", "kept/Here.java", "kept/Local.java"]
    assert taken(*kept, *ignored) == dict.fromkeys(kept, False)


def test_a_folder_within_a_repository_follows_the_rules_above_it(folder):
    folder.write(".git/HEAD", "")
    folder.write(".gitignore", "/app/Secret.java\n/vendor/\n")
    for key in ("app/Secret.java", "app/A.java", "vendor/lib/B.java"):
        folder.write(key, "")
    assert list(scan(folder / "app").sources) == ["A.java"]
    assert list(scan(folder / "vendor/lib").sources) == ["B.java"]


def test_skips_build_output_but_not_a_package_or_module_of_that_name(folder, taken):
    for key in ("pom.xml", "app/build.gradle", "build/pom.xml"):
        folder.write(key, "")
    kept = ["src/main/java/org/build/A.java", "src/main/java/org/target/A.java", "build/src/A.java"]
    output = ["target/A.java", "out/A.java", "app/build/tmp/A.java", "app/bin/A.java"]
    assert taken(*kept, *output, ".idea/A.java", "node_modules/x/A.java") == dict.fromkeys(kept, False)
    assert scan(folder.root).build_files.keys() == {"pom.xml", "app/build.gradle", "build/pom.xml"}


def test_finds_generated_sources_even_when_ignored(folder, taken):
    folder.write("pom.xml", "")
    folder.write(".gitignore", "target/\nbuild/\nsrc/generated/\n")
    keys = ["target/generated-sources/a/A.java", "app/build/generated/b/B.java", "src/generated/C.java"]
    assert taken(*keys, "target/classes/D.java") == dict.fromkeys(keys, True)


def test_reads_nothing_outside_through_a_link(folder, new_folder):
    outside = new_folder("outside")
    outside.write("generated/Secret.java", "class Secret {}")
    folder.write("pom.xml", "")
    folder.write("target/keep", "")
    folder.write("src/A.java", "class A {}")
    (folder / "away").symlink_to(outside.root)
    (folder / "target/generated").symlink_to(outside / "generated")
    (folder / "Secret.java").symlink_to(outside / "generated/Secret.java")
    (folder / "src/loop").symlink_to(folder.root)
    (folder / "Self.java").symlink_to(folder / "Self.java")
    assert list(scan(folder.root).sources) == ["src/A.java"]


def test_skips_files_over_two_megabytes(folder):
    folder.write("Largest.java", " " * 2_000_000)
    folder.write("Larger.java", " " * 2_000_001)
    assert list(scan(folder.root).sources) == ["Largest.java"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_opens_no_pipe(folder):
    os.mkfifo(folder / "Pipe.java")
    os.mkfifo(folder / ".gitignore")
    assert not scan(folder.root).sources


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "MOST_FOLDERS", "MOST_JAVA_BYTES"])
def test_refuses_a_folder_over_a_limit(folder, monkeypatch, limit):
    monkeypatch.setattr(scanning, limit, 5)
    for number in range(6):
        folder.write(f"{number}/A.java", "class A {}")
    with pytest.raises(ForetypeError, match="holds more than"):
        scan(folder.root)
