"""The accuracy benchmarks, on inputs whose scores are known."""

import io
import itertools
import random
import subprocess
import zlib

import pyarrow
import pytest
from pyarrow import parquet

from benchmarks.files import git, write_files
from benchmarks.lines import CASES

LIST, GHOST = "textDocument/completion", "textDocument/inlineCompletion"
HELD_OUT = next(name for n in itertools.count() if zlib.crc32((name := f"F{n}.java").encode()) % 10 == 0)


def items(*labels):
    """Last first, so that only a scorer that follows `sortText` ranks them right."""
    return [{"label": label, "sortText": str(rank)} for rank, label in enumerate(labels)][::-1]


def commit_each(folder, *versions):
    subprocess.run(["git", "init", "-q", folder], check=True)
    for files in versions:
        write_files(folder, files)
        for step in (["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm."]):
            subprocess.run(["git", "-C", folder, *step], check=True)
    return folder / ".git"


@pytest.mark.parametrize("flags", [[], ["--middle"], ["--grow"], ["--empty"]])
def test_replay_scores_names_keywords_and_ghost_text(score, tmp_path, flags):
    write_files(tmp_path, {HELD_OUT: "import a.B;\n" + "return /*🧺*/ one + two; // one\n" * 8})
    answers = {LIST: items("two", "return", "x", "one"), GHOST: [{"insertText": "one + two"}]}
    figures = score("replay", tmp_path, *flags, answers=answers)
    assert figures["names"] == {"n": 4, "top1": 0.5, "top5": 1, "top10": 1, "mrr": (1 + 1 / 4) / 2}
    assert figures["keywords"] == {"n": 2, "top1": 0, "top5": 1, "top10": 1, "mrr": 0.5}
    assert figures["ghost"] == {"shown": 10, "precision": 0, "spaced": 0, "saved": 0}


def test_replay_counts_the_keys_that_right_ghost_text_saves(score, tmp_path):
    write_files(tmp_path, {HELD_OUT: "return one + two;\n" * 4})
    ghost = score("replay", tmp_path, answers={GHOST: [{"insertText": "one + two"}]})["ghost"]
    assert ghost == {"shown": 3, "precision": 0.333, "spaced": 1, "saved": round(6 / 14, 3)}


@pytest.mark.parametrize(("is_known", "top1"), [(True, 1), (False, 0)])
def test_the_nested_cache_predicts_only_what_the_workspace_shows(score, tmp_path, is_known, top1):
    names = random.Random(0).sample(range(10**6), 120)
    text = "".join(f"n{first} = n{second};\n" for first, second in zip(names[::2], names[1::2], strict=True))
    write_files(tmp_path, {HELD_OUT: text, "Known.java": text if is_known else "int other;"})
    assert score("replay", tmp_path)["names"]["top1"] == top1


def test_commits_credits_ghost_text_and_next_edits(score, tmp_path):
    versions = ({"A.java": f"int a = {value};\n\nint b = {value};\n"} for value in ("old", "fresh"))
    span = {"start": {"line": 2, "character": 8}, "end": {"line": 2, "character": 11}}
    answers = {
        GHOST: [{"insertText": "fresh"}],
        "foretype/nextEdit": {"edits": [{"uri": "$URI", "range": span, "newText": "fresh"}]},
    }
    figures = score("commits", commit_each(tmp_path, *versions), "HEAD", "--commits=1", answers=answers)
    assert (figures["changes"], figures["keys"], figures["saved"], figures["precision"]) == (2, 5, 0.8, 1)
    assert figures["next_edit"] == {"shown": 2, "right": 1, "repeats": 1}


def test_commits_scores_no_word_of_a_long_comment(score, tmp_path):
    rest = " * more\n" * 200
    versions = ({"A.java": f"/** {it}\n{rest} */\nint a = {it};\n"} for it in ("old", "fresh"))
    figures = score("commits", commit_each(tmp_path, *versions), "HEAD", "--commits=1", answers={GHOST: []})
    assert (figures["changes"], figures["keys"]) == (2, len("fresh"))


def test_commits_sees_late_ghost_text_only_at_the_start_of_a_change(score, tmp_path):
    history = commit_each(tmp_path, {"A.java": "a = 0;\n"}, {"A.java": "a = one + one;\n"})
    arguments, answers = ("commits", history, "HEAD", "--commits=1"), {GHOST: [{"insertText": "one"}]}
    assert score(*arguments, answers=answers)["saved"] == round(4 / 7, 3)
    assert score(*arguments, "--patience=0", answers=answers)["saved"] == round(2 / 7, 3)


def test_commits_ranks_the_words_of_other_languages_also_in_comments(score, tmp_path):
    history = commit_each(tmp_path, {"a.kt": "a\n"}, {"a.kt": "a\none // two\n", "A.java": "int b;\n"})
    answers = {LIST: items("two", "x", "y", "one")}
    figures = score("commits", history, "HEAD", "--commits=1", "--list", "--suffix", ".kt", answers=answers)
    assert (figures["keys"], figures["list_mrr"], figures["shown"]) == (8, (1 / 4 + 1) / 2, 0)


def test_a_scorer_reports_no_figure_for_a_model_that_failed(run_scorer, tmp_path):
    history = commit_each(tmp_path, {"A.java": "a;\n"}, {"A.java": "b;\n"})
    answers = {"foretype/status": {"model": {"state": "failed", "error": "No disk."}}}
    done = run_scorer("commits", history, "HEAD", "--commits=1", answers=answers)
    assert (done.returncode, done.stdout) == (1, "") and "No disk." in done.stderr


def test_lines_compares_the_first_line_whatever_its_spacing(score, tmp_path):
    case = {"name": "a-1", "language": "java", "prompt": "void f() {\n", "suffix": "}\n"}
    rows = [{**case, "canonical_solution": it} for it in ("  return a+b;\n", "return a;\n", "}\n")]
    table = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist([*rows, {**rows[0], "language": "py"}]), table)
    dataset = commit_each(tmp_path / "dataset", {CASES: table.getvalue()})
    dataset.rename(write_files(tmp_path / "QwenLM+Qwen2.5-Coder", {}) / "repo")
    figures = score("lines", tmp_path, answers={GHOST: [{"insertText": "return a + b;\n}"}]})
    assert (figures["cases"], figures["exact"], figures["with_words"]) == (3, 0.333, 0.5)


def test_dotprompts_ranks_the_name_after_the_dot_and_hides_the_method(score, tmp_path):
    text = "class A { void f() { a.first(); b.\n second(); } }"
    project = commit_each(tmp_path / "project", {"A.java": text})
    body = f"{text.index('{ a')},{text.index('}')}"
    tables = {
        "datasets/DotPrompts/dataset.csv": "repo,classFileName,methodStartIdx,methodStopIdx,dot_idx\n"
        f"o/here,A.java,{body},{text.index('.')}\no/here,A.java,{body},{text.rindex('.')}\no/gone,A.java,0,0,0\n",
        "datasets/PragmaticCode/repos.csv": "repo,commit_id\n"
        f"o/here,g{git(project, 'rev-parse', 'HEAD').decode()}o/gone,g0\n",
    }
    dataset = commit_each(tmp_path / "dataset", tables)
    for name, directory in (("o+here", project), ("microsoft+monitors4codegen", dataset)):
        directory.rename(write_files(tmp_path / name, {}) / "repo")
    figures = score("dotprompts", tmp_path, answers={LIST: items("second", "first")})
    assert figures == {"projects": 1, "cases": 2, "top1": 0.5, "top6": 1, "top10": 1}
    assert score("dotprompts", tmp_path)["top10"] == 0
    assert score("dotprompts", tmp_path, "--list") == {"o/gone": 1}


@pytest.mark.parametrize(
    ("name", "more", "problem"),
    [("replay", [], "too few"), ("commits", ["HEAD"], "no Java history"), ("dotprompts", [], "is not in")],
)
def test_an_empty_folder_is_refused_in_one_line(run_scorer, tmp_path, name, more, problem):
    done = run_scorer(name, tmp_path, *more)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert problem in line
