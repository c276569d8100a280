"""The benchmark in which javac judges, on names whose validity is known."""

import json

import pytest

from benchmarks.files import write_files
from benchmarks.javac.compiler import running_compiler
from benchmarks.javac.probes import judge

SHOP = """package shop;

import java.util.List;

class Shop {
  enum Size { SMALL, LARGE }
  int stock;
  void sell(int count, String to) {}
  void sell(long count, Size size) {}

  static void open(Till till, Size size, List<String> names) {
    // 🧺
    till.ring();
    StringBuilder sign = new StringBuilder();
    names.forEach(name -> name.trim());
    switch (size) { case SMALL: break; }
    int later = 0;
    names.stream().map(String::strip).map(String::length);
  }

  static final String FIRST = "1";
  static String edition = "2";
  @Deprecated(since = FIRST + "") void shut() {}
}

class Till {
  private int cash;
  private void count(int coins) {}
  void ring() {}
  void add(int coins, char kind, Runnable then) {}
}
"""


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("javac")
    sources = write_files(
        scratch / "src", {"main/shop/Shop.java": SHOP, "test/shop/Fake.java": "class Fake {}"}
    )
    with running_compiler(scratch) as compiler:
        [file] = compiler.build(sources / "main", [])
        compiler.build(sources / "test", [file.class_path])

        def at(code, names, imports=()):
            place = next(it for it in file.places if it.start == SHOP.index(code))
            return judge(compiler, place, names, imports, "")

        yield at


@pytest.mark.parametrize(
    ("code", "valid", "invalid"),
    [
        ("ring();", "ring add toString", "cash count stock till String"),
        ("till.ring", "till size open String Size.LARGE java", "stock sell later LARGE Map Fake nowhere"),
        ("StringBuilder sign", "names Till open", "sign stock"),
        ("StringBuilder();", "Till Size java", "till open Map"),
        ("trim()", "length indexOf valueOf", "size value"),
        ("SMALL: break", "LARGE", "till Till"),
        ("strip)", "isEmpty valueOf", "concat wait size"),
        ("FIRST + ", "FIRST Till", "edition shut lost"),
        ("since =", "since forRemoval", "lost edition"),
        ("Till till", "Size List", "stock Map"),
    ],
)
def test_a_name_passes_only_where_it_resolves_and_can_be_reached(verdicts, code, valid, invalid):
    found = verdicts(code, [*valid.split(), *invalid.split()])
    assert [name for name, verdict in found.items() if verdict.fault] == invalid.split()


def test_an_import_must_compile(verdicts):
    assert verdicts("till.ring", ["Map"], ["import java.util.Map;"]) == {"Map": (None, True)}
    assert not verdicts("till.ring", ["Map"], ["import java.io.Map;"])["Map"].imports_compile


def test_faults_are_counted_and_shown(run_scorer, tmp_path):
    write_files(tmp_path, {"src/main/A.java": "import java.util.List;\nclass A {\n  List all;\n}\n"})
    items = [
        {"label": "List", "sortText": "0", "additionalTextEdits": [{"newText": "import java.awt.List;\n"}]},
        {"label": "int", "sortText": "1"},
        {"label": "Lost", "sortText": "2"},
        {"label": "Later", "sortText": "3"},
    ]
    done = run_scorer("javac", tmp_path, answers={"textDocument/completion": items})
    assert json.loads(done.stdout) == {
        "places": 1,
        "nothing_typed": {"items": 2, "invalid": 0.5},
        "one_letter": {"items": 2, "invalid": 0.5},
        "imports": {"added": 2, "wrong": 2},
        "author_missing": 0,
        "skipped": 0,
    }
    assert "A.java:3: ¦List: one_letter: Lost: cant.resolve" in done.stderr
