"""What is read is what `git ls-files` lists."""

import os
import subprocess
from random import Random

import pytest

from foretype_server.indexing.scan import FileOrigin, origin_of, scan
from foretype_training.data.sources import read_sources
from support.builds import write

FOLDERS, FILES = ("main", "gen", "a b"), ("A.java", "a.java", "Key.java")
PATTERNS = (
    *(
        "*",
        "/*",
        "*/",
        "*.java",
        "**",
        "main",
        "/main/",
        "MAIN/",
        "gen/*",
        "gen/**",
        "**/gen",
        "main/**/A.java",
    ),
    *("*/*/", "[Kk]ey.*", "?.java", "a\\ b/", "/A.java ", "gen/Key.java", "[", "# A.java"),
)


def git(folder, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@b", *arguments]
    return os.fsdecode(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def listed_by_git(root):
    return set(git(root, "ls-files", "-zco", "--exclude-standard", "*.java").split("\0")[:-1])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "home/.config/git").mkdir(parents=True)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for variable in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path / "home"


def served(start_server, root, *names):
    """Those of the classes that a real server offers."""
    client = start_server([root], {"learn": False})
    client.wait_until_indexed()
    uri = (root / "Open.java").as_uri()
    return {name for name in names if name in client.complete(f"class Open {{ {name[:-1]}¦ }}", uri)}


@pytest.mark.parametrize("seed", range(40 * int(os.environ.get("FUZZ_FACTOR", "1"))))
def test_a_generated_tree_is_read_as_git_lists_it(folder, home, seed):
    def write_rules(file):
        lines = ["!" * (random.random() < 0.45) + it for it in random.sample(PATTERNS, random.randint(0, 3))]
        file.write_bytes(
            random.choice(["\n", "\r\n"]).join(lines).encode(random.choice(["utf-8", "utf-8-sig"]))
        )

    random = Random(seed)
    ways = [
        "/".join([*random.choices(FOLDERS, k=random.randint(0, 3)), random.choice(FILES)]) for _ in range(30)
    ]
    keys = {it.lower(): it for it in ways}.values()
    paths = [folder.write(key, "class A {}") for key in keys]
    git(folder.root, "init", "-q")
    git(folder.root, "config", "core.ignorecase", random.choice(["true", "yes", "1", "false", "off"]))
    git(folder.root, "add", *map(str, paths[:2]))
    git(folder.root, "update-index", "--index-version", random.choice("24"))
    for file in (home / ".config/git/ignore", folder / ".git/info/exclude", folder / ".gitignore"):
        write_rules(file)
    for path in random.sample(paths, 4):
        write_rules(path.with_name(".gitignore"))

    listed = listed_by_git(folder.root)
    assert scan(folder.root).sources.keys() == listed
    assert {file.path for file in read_sources([folder.root])} == listed
    assert {key for key in keys if origin_of(folder.root, key) is FileOrigin.WRITTEN} == listed


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("gitdir:./work/", True),
        ("gitdir:./home/", False),
        ("gitdir:~/work/", True),
        ("gitdir:~/WORK/", False),
        ("gitdir/i:~/WORK/", True),
        ("gitdir:work/s[h]o?/.git", True),
        ("gitdir:ork/", False),
        ("gitdir:~/*/.git", False),
        ("gitdir:[", False),
        ("onbranch:topic/", True),
        ("onbranch:topic/*", True),
        ("onbranch:*", False),
        ("hasconfig:remote.*.url:https://example.com/**", True),
        ("hasconfig:remote.*.url:https://example.com/*", False),
        ("hasconfig:remote.*.url:git@example.com:firm/**", True),
        ("hasconfig:remote.*.url:**/shop.git", True),
        ("hasconfig:remote.*.url:https://example.org/**", False),
    ],
)
def test_conditional_includes_hold_as_in_git(home, condition, holds):
    write(home / ".gitconfig", f'[include]\npath = absent\n[includeIf "{condition}"]\npath = .config/work\n')
    write(home / ".config/work", "[core]\nexcludesFile = ~/never\n")
    write(home / "never", "Private*\n")
    root = write(home / "work/shop/Private.java").parent
    git(root, "init", "-qb", "topic/one")
    git(root, "remote", "add", "origin", "https://example.com/firm/shop.git")
    git(root, "remote", "add", "other", "git@example.com:firm/shop.git")
    assert scan(root).sources.keys() == listed_by_git(root) == (set() if holds else {"Private.java"})


def test_a_relative_condition_starts_at_the_file_that_holds_it(home):
    write(home / ".gitconfig", "[include]\npath = work [1]/settings\n")
    write(home / "work [1]/settings", '[includeIf "gitdir:./shop/"]\npath = more\n')
    write(home / "work [1]/more", "[core]\nexcludesFile = ~/never\n")
    write(home / "never", "Private*\n")
    for place, expected in (("work [1]/shop", set()), ("shop", {"Private.java"})):
        git(root := write(home / place / "Private.java").parent, "init", "-q")
        assert scan(root).sources.keys() == listed_by_git(root) == expected


@pytest.mark.parametrize(("version", "hash_name"), [("2", "sha1"), ("4", "sha1"), ("2", "sha256")])
def test_a_split_index_tracks_what_is_shared_changed_and_added_but_not_removed(folder, version, hash_name):
    git(folder.root, "init", "-q", f"--object-format={hash_name}")
    for setting in ("splitIndex.maxPercentChange 100", f"index.version {version}", "core.ignorecase yes"):
        git(folder.root, "config", *setting.split())
    folder.write(".gitignore", "*.java\n")
    names = [folder.write(f"A{number:03}.java", "").name for number in range(150)]
    git(folder.root, "add", "-f", *names[1:])
    git(folder.root, "update-index", "--split-index")
    git(folder.root, "rm", "-qf", "--cached", names[70], names[149])
    folder.write(names[5], "class Changed {}")
    git(folder.root, "add", "-f", names[0], names[5])
    assert scan(folder.root).sources.keys() == listed_by_git(folder.root) == set(names[:70] + names[71:149])


def test_a_server_follows_the_users_file_a_worktree_and_the_index_and_runs_nothing(
    folder, home, start_server
):
    (home / ".gitconfig").write_text(f'[includeIf "gitdir:{folder.root.as_posix()}/"]\n\tpath = work\n')
    (home / "work").write_text("[core]\n\texcludesFile = ~/never\n")
    (home / "never").write_text("Private*\n")
    folder.write("main/src/out/Outlet.java", "class Outlet {}")
    folder.write("main/src/pom.xml", "<project/>")
    git(main := folder / "main", "init", "-q")
    git(main, "add", ".")
    git(main, "commit", "-qm", "Start")
    git(main, "worktree", "add", "-q", "../linked")
    git(main, "config", "core.fsmonitor", f"touch {(home / 'ran').as_posix()};")
    folder.write("main/.git/info/exclude", "Local*\nout/\n")
    for name in ("PrivateVault", "LocalVault", "PublicVault"):
        folder.write(f"linked/{name}.java", f"class {name} {{}}")
    found = served(start_server, folder / "linked", "PrivateVault", "LocalVault", "PublicVault", "Outlet")
    assert found == {"PublicVault", "Outlet"} and not (home / "ran").exists()


def test_an_inner_repository_has_its_own_rules(folder):
    folder.write(".gitignore", "Outer.java\n")
    folder.write("inner/.git/info/exclude", "Inner.java\n")
    for key in ("Inner.java", "Outer.java", "inner/Inner.java", "inner/Outer.java"):
        folder.write(key, "")
    assert scan(folder.root).sources.keys() == {"Inner.java", "inner/Outer.java"}


def test_a_damaged_index_or_config_leaves_the_ignore_files_in_force(folder):
    for key, text in {".git/index": "DIRC\0\0", ".git/config": "[core\n=", ".gitignore": "B.java"}.items():
        folder.write(key, text)
    for key in ("A.java", "B.java"):
        folder.write(key, "")
    assert list(scan(folder.root).sources) == ["A.java"]


def test_a_link_within_the_workspace_is_read_and_one_that_leaves_it_is_named(
    folder, new_folder, start_server
):
    new_folder("elsewhere").write("src/FarVault.java", "class FarVault {}")
    folder.write(".gitignore", "/secret/\n")
    for key in (".store/src/NearVault.java", "secret/SecretVault.java"):
        folder.write(key, f"class {key.rpartition('/')[2][:-5]} {{}}")
    for link, target in {"src": ".store/src", "again": "src", "far": "../elsewhere"}.items():
        (folder / link).symlink_to(target)
    client = start_server([folder.root], {"learn": False})
    assert "far is not read, because it leads outside" in client.messages_once_shown()[0]
    client.wait_until_indexed()
    assert client.status()["files"] == 1
    assert "NearVault" in client.complete("class A { NearV¦ }", (folder / "src/A.java").as_uri())

    (folder / "far").unlink()
    (folder / "shown").symlink_to("secret")
    found = scan(folder.root)
    assert list(found.sources) == [".store/src/NearVault.java"] and "git ignores" in found.problem
    assert origin_of(folder.root, ".store/src/New.java", found.link_targets) is FileOrigin.WRITTEN
