"""The benchmark runs and gets real answers. How fast they came is never checked."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

CHECKOUT = Path(__file__).parents[2]
TINY = ["--keys=30", "--busy-keys=30", "--pause=0.001", "--gap=0.01", "--rest=0.1", "--lines=300"]
SOURCE = """package shop;

import java.util.List;

class Basket{number} {{
    int total(List<String> entries, int surcharge) {{
        // 🧺
        int amount = entries.size();
        amount += surcharge * {number};
        return amount;
    }}
{table}}}
"""
# Enough tokens to be learned in a child process, or the server might be idle before the first key.
TABLE = "".join(f"    int[] row{row} = {{{'1,' * 100}}};\n" for row in range(6))


def write_project(folder, numbers):
    (folder / "shop").mkdir(parents=True)
    for number in numbers:
        (folder / "shop" / f"Basket{number}.java").write_text(
            SOURCE.format(number=number, table=TABLE), "utf-8"
        )
    return folder


def run(temporary, *arguments):
    command = [sys.executable, "-m", "benchmarks.speed", *TINY, *arguments]
    environment = {**os.environ, "TMPDIR": str(temporary)}
    return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=CHECKOUT)


def test_measures_every_row_that_needs_no_jdtls(tmp_path, state_folder):
    project, more = write_project(tmp_path / "own", range(3)), write_project(tmp_path / "more", range(3, 30))
    (temporary := tmp_path / "temporary").mkdir()
    before = set(project.rglob("*"))
    parts = [
        "--saves=2",
        "--save-gap=0.2",
        "--parts",
        "typing",
        "file",
        "workspace",
        "whole",
        "commands",
        "saves",
    ]
    done = run(temporary, project, "--json", "--large-workspace", more, *parts)
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    figures, rows = results["figures"], results["rows"]

    judged = [row for row in rows if row["against"] != "jdtls" and not row["name"].startswith("service")]
    assert len(judged) == 18
    assert [row["name"] for row in judged if row["value"] is None] == []
    assert all((row["met"] is None) == (row["limit"] is None) for row in judged)
    assert [row["met"] for row in rows if row["against"] == "jdtls"] == [None] * 4

    ours, floor = figures["foretype"]["typing"], figures["floor"]["typing"]
    assert ours["keys"] == ours["ghost"]["n"] == floor["ghost"]["n"] > ours["list"]["n"] == floor["list"]["n"]
    assert floor["right_name"] == 0
    file, workspace = figures["file"], figures["workspace"]
    for typing in (
        ours,
        file["small"],
        file["top"],
        file["middle"],
        file["end"],
        workspace["large"]["typing"],
    ):
        assert typing["right_name"] > 0.6
        assert typing["errors"] == 0
    assert figures["foretype"]["tokens_learned"] > 0
    assert file["top"]["edited_line"] < 20 < file["middle"]["edited_line"] < 280 < file["end"]["edited_line"]
    assert (workspace["small"]["files"], workspace["large"]["files"]) == (2, 20)
    assert figures["whole"]["files"] == 27
    assert figures["saves"]["tokens_learned"] > 0 < figures["saves"]["cpu_s"]
    assert figures["similar"]["later"]["results"] > 0 < figures["surprise"]["cpu_s"]

    assert not any(state_folder.iterdir())
    assert set(project.rglob("*")) == before
    assert not any(temporary.glob("foretype*"))
    environments = (process.info["environ"] or {} for process in psutil.process_iter(["environ"]))
    assert not any(it.get("TMPDIR") == str(temporary) for it in environments)


def test_prints_a_table_that_marks_what_was_not_measured(tmp_path):
    done = run(tmp_path, write_project(tmp_path / "own", range(3)), "--parts", "file")
    rows = {line.split(" | ")[0]: line for line in done.stdout.splitlines()}
    assert rows["| 300 lines, list median at the end"].endswith(("| at most 2 | yes |", "| at most 2 | no |"))
    assert rows["| idle"] == "| idle | not measured |  |  | at most 1% of a core | not measured |"


@pytest.mark.parametrize(
    ("files", "option", "problem"),
    [
        (0, "--large-workspace", "needs two Java files"),
        (3, "--large-workspace", "short"),
        (3, "--jdtls", "bin"),
    ],
)
def test_refuses_before_any_server_starts(tmp_path, files, option, problem):
    project = write_project(tmp_path / "own", range(files))
    done = run(tmp_path, project, option, project)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert problem in line
