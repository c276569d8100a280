import json
import subprocess

import numpy as np
import pytest

from foretype_models.errors import ForetypeError
from foretype_server.engine.analysis.changes import changes_in
from foretype_server.indexing.method_cache import FORMAT
from support.client import FORETYPE
from support.samples import random_attentive_checkpoint, write_project

BOX = """class Box {
  int width, depth;
  int area(int across, int down) {
    int product = across * down;
    if (product < 0) throw new IllegalStateException("secret");
    return product;
  }
  String label() { return getClass().getName(); }
}
"""


def foretype(folder, *arguments, stdin=b""):
    done = subprocess.run([*FORETYPE, *arguments], cwd=folder, input=stdin, capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def git(folder, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@b", "-c", "core.autocrlf=false", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


@pytest.fixture
def project(tmp_path, state_folder):
    folder = write_project(tmp_path / "depot", files=4)
    (folder / "Box.java").write_text(BOX)
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    yield folder
    assert not list(state_folder.iterdir())


def test_similar_finds_a_renamed_copy_in_a_file_with_crlf_and_a_bom(project):
    copy = BOX.replace("across", "x").replace("product", "result").replace("\n", "\r\n")
    (project / "Copy.java").write_bytes(copy.encode("utf-8-sig"))
    first, second, *_ = json.loads(foretype(project, "similar", "Box.java", "--at", "4:9", "--json")[1])
    assert first == {"name": "area", "file": "Copy.java", "line": 3, "endLine": 7, "similarity": 1.0}
    assert second["similarity"] < 0.9


def test_similar_tells_the_names_of_the_project_from_the_vocabulary(project):
    rows = json.loads(foretype(project, "similar", "enqueueThing", "--json", "--top", "9999")[1])
    assert any(row["name"].startswith("enqueue") and row["inProject"] for row in rows[:10])
    assert {row["name"]: row["inProject"] for row in rows}["HashMap"] is False


def test_embed_gives_a_vector_that_does_not_depend_on_the_other_files(project, tmp_path):
    random_attentive_checkpoint().save(tmp_path / "tiny")
    options = ("--json", "--checkpoint", str(tmp_path / "tiny"))
    alone, among = (
        [json.loads(line) for line in foretype(project, "embed", path, *options)[1].splitlines()]
        for path in ("Box.java", ".")
    )
    assert [(row["name"], row["line"], len(row["vector"])) for row in alone] == [
        ("area", 3, 16),
        ("label", 8, 16),
    ]
    assert among[0]["vector"] == pytest.approx(alone[0]["vector"], abs=1e-4)


@pytest.mark.parametrize(("unit", "label"), [("files", "Box.java"), ("names", "across")])
def test_embed_prints_whitened_columns(project, unit, label):
    lines = foretype(project, "embed", ".", "--of", unit, "--whiten")[1].splitlines()
    rows = {name: np.array(numbers, float) for name, *numbers in (line.split("\t") for line in lines)}
    assert np.linalg.norm(rows[label]) == pytest.approx(1, abs=1e-3) and "secret" not in rows


def test_surprise_points_at_a_wrong_method_in_a_file_and_in_its_diff(project):
    file = project / "Depot0.java"
    file.write_text(".stamp()".join(file.read_text().rsplit(".seal()", 1)))
    status, text, _ = foretype(project, "surprise", "Depot0.java", "--top", "99")
    heading, source, caret = text[text.index("Depot0.java:41:") :].splitlines()[:3]
    assert status == 0 and "`stamp`, expected `seal`" in heading
    assert source[caret.index("^") :] == "stamp();"
    [row] = json.loads(foretype(project, "surprise", "-", "--json", stdin=git(project, "diff"))[1])
    assert heading.startswith(f"{row['file']}:{row['line']}:{row['column']}: `{row['token']}`")
    assert float(heading.rpartition("(")[2][:-1]) == pytest.approx(row["score"], abs=0.06)


def test_surprise_rates_a_wrong_variable_above_every_line_of_the_sound_file(project):
    [sound] = json.loads(foretype(project, "surprise", "Box.java", "--json", "--top", "1")[1])
    (project / "Box.java").write_text(BOX.replace("across * down", "across * across"))
    rows = json.loads(foretype(project, "surprise", "Box.java", "--json")[1])
    [row] = (it for it in rows if it["line"] == 4)
    assert (row["token"], row["expected"][0]) == ("across", "down") and row["score"] > sound["score"]


def test_min_score_drops_the_lines_below_it_and_must_be_a_number(project):
    rows = json.loads(foretype(project, "surprise", "Box.java", "--json")[1])
    between = f"--min-score={(rows[0]['score'] + rows[1]['score']) / 2:f}"
    assert json.loads(foretype(project, "surprise", "Box.java", "--json", between)[1]) == rows[:1]
    status, _, error = foretype(project, "surprise", "Box.java", "--min-score", "nan")
    assert status == 2 and "expected a number" in error


@pytest.mark.parametrize("style", [(), ("--no-prefix",), ("-U0",)])
def test_a_diff_gives_the_same_lines_whether_or_not_it_is_applied(project, style):
    (project / "Box.java").rename(project / "Bö x.java")
    (project / "Bö x.java").write_text(BOX.replace("< 0", "> 0"))
    (project / "New one.java").write_bytes(b"class N { // caf\xe9\r\n++ i;\rint j; }")
    (project / "Depot1.java").unlink()
    (project / "notes.txt").write_text("++ b/Box.java\n")
    (project / "inner").mkdir()
    git(project, "add", "-A")
    diff = git(project, "diff", "--cached", "-M", *style)
    applied, problems = changes_in(diff, project / "inner")
    assert {it.file.name: set(it.lines) for it in applied} == {"Bö x.java": {5}, "New one.java": {1, 2, 3}}
    git(project, "reset", "-q", "--hard")
    assert changes_in(diff, project) == (applied, problems) and not problems


def test_a_diff_that_does_not_fit_is_reported(project):
    (project / "Box.java").write_text(BOX.replace("< 0", "> 0"))
    diff = git(project, "diff")
    with pytest.raises(ForetypeError, match="cut short"):
        changes_in(diff[: diff.index(b"     return product")], project)
    (project / "Box.java").write_text(BOX.replace("< 0", "== 0"))
    status, _, error = foretype(project, "surprise", "-", stdin=diff)
    assert status == 1 and error.startswith("foretype: not judged: b/Box.java is not on disk as it was")


def test_sample_repeats_with_its_seed_and_unnatural_tokens_cost_more(project):
    def draw(*options):
        return json.loads(
            foretype(project, "sample", *options, "--json", "--count", "1", "--length", "8")[1]
        )[0]

    natural = draw("class Box {")
    assert natural == draw("Box.java", "--at", "2:1") and len(natural["tokens"]) == 8
    assert draw("class Box {", "--unnatural")["bits"] > natural["bits"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("similar", "Box.java"), "not a Java name"),
        (("similar", "Box.java", "--at", "2"), "no method with a body on line 2"),
        (("embed", "Gone.java"), "No such file"),
        (("surprise", "-"), "not a unified diff"),
    ],
)
def test_bad_input_gets_one_line(project, arguments, message):
    status, output, error = foretype(project, *arguments, stdin=BOX.encode())
    assert (status, output, error.count("\n")) == (1, "", 1) and message in error


def test_similar_caches_a_large_project_without_its_names_and_follows_the_files(tmp_path, state_folder):
    def similar():
        return json.loads(foretype(root, "similar", "Box.java", "--at", "4", "--json", "--top", "3")[1])

    root = write_project(tmp_path / "large", files=70)
    for name in ("Box", "Copy"):
        (root / f"{name}.java").write_text(BOX.replace("Box", name))
    first = similar()
    [cache] = state_folder.rglob("methods.safetensors")
    written = cache.stat().st_mtime_ns
    assert first[0]["file"] == "Copy.java" and b"product" not in cache.read_bytes()
    assert similar() == first and cache.stat().st_mtime_ns == written
    stored = FORMAT.read(cache)  # as the last release left it, with the states of another network
    states = np.ones((len(stored.tensors["states"]), 288), np.float16)
    FORMAT.write(cache, stored.header | {"network": "other"}, stored.tensors | {"states": states})
    assert similar() == first and FORMAT.read(cache).digest == stored.digest
    written = cache.stat().st_mtime_ns
    (root / ".gitignore").write_text("Copy.java")
    assert (left := similar()) and "Copy.java" not in str(left) and cache.stat().st_mtime_ns != written
    assert foretype(root, "forget")[0] == 0 and not cache.exists()


def test_surprise_lists_the_same_worst_lines_however_many_are_asked_for(project):
    few, many = (
        json.loads(foretype(project, "surprise", ".", "--json", "--top", k)[1]) for k in ("2", "999")
    )
    assert [(it["file"], it["line"]) for it in few] == [(it["file"], it["line"]) for it in many[:2]]
    assert len(few) == 2 < len(many)
