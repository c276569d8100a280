import json
import re
import subprocess
import sys

import pytest

from support.client import FORETYPE

SOURCE = "class Retry {\n    // wait\n    int f(int retryLimit) { return retr; }\n}\n"


def foretype(*arguments):
    return subprocess.run([*FORETYPE, *map(str, arguments)], capture_output=True, text=True, check=False)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "Retry.java").write_text(SOURCE)
    return tmp_path / "Retry.java"


def test_complete_prints_the_best_first_and_stores_nothing(file, state_folder):
    done = foretype("complete", file, "--at", "3:40")
    assert re.match(r"retryLimit +[\d.]+% +parameter +int\n", done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert not list(state_folder.iterdir())


def test_complete_knows_the_files_beside_it(file):
    file.with_name("Gauge.java").write_text("class Gauge { void recalibrateDial() {} }")
    file.write_text("class A { void f(Gauge gauge) { gauge.r } }")
    assert foretype("complete", file, "--at", "1:40").stdout.startswith("recalibrateDial ")


def test_complete_offers_a_class_of_the_jdk_that_the_network_never_saw(file):
    file.write_text("class A { Object o = new ConcurrentSkipListM }")
    [row] = json.loads(foretype("complete", file, "--at", "1:45", "--json", "--top", "1").stdout)
    assert row["import"] == "java.util.concurrent.ConcurrentSkipListMap"


def test_complete_names_a_legacy_encoding_only_where_it_matters(file):
    file.write_bytes(SOURCE.replace("wait", "größer").encode("latin-1"))
    assert foretype("complete", file, "--at", "3:40").stdout.startswith("retryLimit")
    file.write_bytes(SOURCE.replace("Retry", "Größe").encode("latin-1"))
    assert "legacy encoding" in foretype("complete", file, "--at", "3:40").stderr


def test_complete_counts_characters_and_prints_json(file):
    file.write_bytes("\ufeffclass A { /*😀\f*/ int f(int größe) { return grö; }\r\n}".encode())
    [row] = json.loads(foretype("complete", file, "--at", "1:47", "--json", "--top", "1").stdout)
    assert (row["word"], row["kind"], row["detail"], row["import"]) == ("größe", "parameter", "int", None)


def test_complete_says_why_a_comment_gets_nothing(file):
    done = foretype("complete", file, "--at", "2:10")
    assert (done.returncode, done.stdout) == (0, "")
    assert "in a comment" in done.stderr


@pytest.mark.parametrize(
    ("content", "at", "message"),
    [
        (None, "1:1", "No such file"),
        (b"\xca\xfe\xba\xbe\0\0", "1:1", "is binary"),
        (b" " * 2_000_001, "1:1", "over the limit of 2 MB"),
        (b"class A {}", "2:1", "has no line 2: it ends on line 1"),
        (b"class A {}\r\n", "1:12", "has no column 12 on line 1: the last is 11"),
    ],
    ids=["missing", "binary", "huge", "line", "column"],
)
def test_complete_refuses_bad_input_in_one_line(tmp_path, content, at, message):
    if content:
        (tmp_path / "A.java").write_bytes(content)
    done = foretype("complete", tmp_path / "A.java", "--at", at)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert message in line


def test_complete_refuses_a_damaged_checkpoint(file):
    done = foretype("complete", file, "--at", "3:40", "--checkpoint", file)
    assert done.returncode == 1
    assert "is not a Foretype checkpoint" in done.stderr


def test_positions_count_from_one(file):
    done = foretype("complete", file, "--at", "0:0")
    assert done.returncode == 2
    assert "counted from 1" in done.stderr


@pytest.mark.parametrize("command", ["status", "forget"])
def test_project_commands_name_the_project(file, command):
    (file.parent / "pom.xml").write_text("<project/>")
    done = foretype(command, file)
    assert done.returncode == 0
    assert str(file.parent) in done.stdout


@pytest.mark.parametrize("command", ["status", "forget"])
def test_project_commands_refuse_a_mistyped_path(tmp_path, command):
    done = foretype(command, tmp_path / "nowhere")
    assert done.returncode == 1
    assert "no such file or folder" in done.stderr


def test_version():
    assert re.fullmatch(r"foretype \d+\.\d+\S*\n", foretype("--version").stdout)


def test_the_server_starts_without_torch_pydantic_or_dulwich():
    check = (
        "import sys, foretype_server.lsp.stdio; print({'torch', 'pydantic', 'dulwich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_complete_takes_other_languages_but_no_key_file(tmp_path):
    (tmp_path / "schema.sql").write_text("CREATE TABLE loans (borrower INT DEFAULT 'boring');")
    for name in ("query.sql", ".env"):
        (tmp_path / name).write_text("SELECT bor")
    assert re.fullmatch(r"borrower .*\n", foretype("complete", tmp_path / "query.sql", "--at", "1:11").stdout)
    refused = foretype("complete", tmp_path / ".env", "--at", "1:11")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "may hold secrets" in refused.stderr
