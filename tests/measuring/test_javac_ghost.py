"""The benchmark in which javac judges ghost text, on texts whose errors are known."""

import json

from benchmarks.files import write_files
from benchmarks.javac.compiler import running_compiler
from benchmarks.javac.ghost_verdicts import error_in_unfinished

ABOVE, BELOW = "class A {\n  int f(int size, long age) {\n    return ", "\n  }\n}\n"


def test_unfinished_text_must_parse_so_far_and_resolve(tmp_path):
    sources = write_files(tmp_path / "src", {"main/A.java": f"{ABOVE}size;{BELOW}"})
    sound, faulty = ["f", "f(size,", "String.valueOf(age).", "new String"], ["lost +", "f(size))", "size.x."]
    with running_compiler(tmp_path) as compiler:
        [file] = compiler.build(sources / "main", [])
        assert [
            it for it in sound + faulty if error_in_unfinished(compiler, file, ABOVE, it, BELOW)
        ] == faulty


def test_errors_are_counted_and_shown(run_scorer, tmp_path):
    write_files(tmp_path, {"src/main/A.java": f"{ABOVE}size;{BELOW}"})
    span = {"start": {"line": 2, "character": 11}, "end": {"line": 2, "character": 20}}
    answers = {"textDocument/inlineCompletion": [{"insertText": "age;", "range": span}]}
    done = run_scorer("javac.ghost", tmp_path, answers=answers)
    each = {"shown": 2, "differ": 2, "errors": 2}
    assert json.loads(done.stdout) == {
        "ghost_texts": 4,
        "add_an_error": 1,
        "line_cut": each,
        "name_cut": each,
    }
    assert "return ¦age;¦: A.java:3: incompatible types" in done.stderr
