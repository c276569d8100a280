"""What is left of a proposed text in a plain file, and how it is laid out."""

import pytest

from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.completion.ghost.site import site_at
from foretype_models.experts.context import Query
from foretype_models.languages.registry import language_of
from foretype_models.predictor import Predictor

PYTHON = "def a(b):\n\tif b:\n\t\treturn 1\n\treturn 2\n\n\ndef c(d):\n\t"


@pytest.fixture(scope="module")
def accepted():
    predictor = Predictor()

    def accept(name, marked, proposed):
        language, text = language_of(name), marked.replace("¦", "")
        site = site_at(predictor.open(language), Query(text, marked.index("¦"), name, language=language))
        checked = language.service(GhostChecker).longest_valid_start(site, proposed)
        if checked is None:
            return None
        start, end, new = checked.suggestion.edits[0]
        return f"{text[:start]}{new}¦{text[end:]}"

    return accept


@pytest.mark.parametrize(
    ("name", "text", "proposed", "expected"),
    [
        ("a.py", "x = f¦", "fun(a, ", "x = fun(a,¦"),
        ("a.py", "g(f¦)", "fun(a))", "g(fun(a))¦"),
        ("a.py", "g(f¦)", "fun(a, b", "g(fun¦)"),
        ("a.py", 'g("f¦")', 'fun", 1)', 'g("fun", 1)¦'),
        ("a.py", "g(f¦, last)", "first, second, last)", "g(first, second¦, last)"),
        ("a.py", "g(f¦) + 1", "first) * 2", "g(first¦) + 1"),
        ("a.py", "x = f¦", "fun(a]", "x = fun(a¦"),
        ("a.py", "x = f¦", "fun)", "x = fun¦"),
        ("a.py", "x = f¦  # why", "fun\ny = 2", "x = fun¦  # why"),
        ("a.py", "x = f¦\ny = 2\n", "fun\ny = 2", "x = fun¦\ny = 2\n"),
        ("a.py", "x¦\nx_max = 2\n", "x_max = 2", None),
        ("a.xml", '<a b="c¦"/>', 'cd" e="f"/>', '<a b="cd" e="f"/>¦'),
        ("a.xml", "<a>\n  <b¦\n</a>", "b>c</b>\n</a>", "<a>\n  <b>c</b>¦\n</a>"),
        ("a.xml", "<a>\n  <b¦\n  <c/>\n</a>", "b/>\n</a>", "<a>\n  <b/>¦\n  <c/>\n</a>"),
        ("a.html", "<a h¦></a>", 'href="b">c</a>', '<a href="b"¦></a>'),
        ("a.xml", "<a b¦/>", 'bc="d">', '<a bc="d"¦/>'),
        ("a.xml", '<a\n  b¦\n  e="f" />', 'bc="d" />', '<a\n  bc="d"¦\n  e="f" />'),
        ("a.ts", "let a: Set<s¦> = b", "string>()", "let a: Set<string¦> = b"),
        ("a.py", 'a = """k¦"""', 'key"""', 'a = """key¦"""'),
        ("A.kt", "run {\n  g¦\n  h()\n}\n", "go()\n}", "run {\n  go()¦\n  h()\n}\n"),
        ("A.kt", "r¦", "run {\ngo()", "run {¦"),
    ],
)
def test_the_text_fits_what_is_around_it(accepted, name, text, proposed, expected):
    assert accepted(name, text, proposed) == expected


@pytest.mark.parametrize(
    ("name", "text", "proposed", "expected"),
    [
        ("a.py", PYTHON + "i¦", "if d:\nreturn 3\nreturn 4", PYTHON + "if d:\n\t\treturn 3\n\treturn 4¦"),
        ("a.py", "i¦", "if d:\n  go()\nstop()", "if d:\n  go()\nstop()¦"),
        (
            "A.kt",
            "a {\r\n  b\r\n  r¦\r\n}",
            "run {\ngo()\n}",
            "a {\r\n  b\r\n  run {\r\n    go()\r\n  }¦\r\n}",
        ),
        ("a.xml", "<a>\n <b¦\n</a>", "b>\n<c/>\n</b>", "<a>\n <b>\n  <c/>\n </b>¦\n</a>"),
        ("a.yml", "a:\n   b: 1\nc¦", "cd:\ne: 2", "a:\n   b: 1\ncd:\n   e: 2¦"),
    ],
)
def test_new_lines_are_indented_as_the_file_does(accepted, name, text, proposed, expected):
    assert accepted(name, text, proposed) == expected
