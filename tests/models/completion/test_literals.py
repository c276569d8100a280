from itertools import islice

import pytest

from foretype_models.completion.ghost.decoding import decode
from foretype_models.completion.ghost.draft import Draft
from foretype_models.experts.context import Query
from foretype_models.project.literals import FileLiterals, ProjectLiterals
from foretype_models.project.snapshot import ProjectSnapshot
from support.fixed_expert import accepted, reciting

PREDICTOR = reciting('open("", mode);')


def in_method(code, habit):
    return "class A {\n  void f() {\n" + f"    {habit}\n" * 4 + f"    {code}\n  }}\n}}\n"


@pytest.mark.parametrize(
    "code",
    [
        'open("sh¦',
        'open("sh¦"',
        'open("sh¦")',
        'open("sh¦");',
        'open("sh¦);',
        'open("¦")',
        'open("shelf/a b¦")',
    ],
)
def test_a_string_is_closed_once_and_the_line_goes_on(code):
    habit = 'open("shelf/a b", mode);'
    assert accepted(PREDICTOR, in_method(code, habit)) == in_method(habit, habit)


@pytest.mark.parametrize(
    "code", ['open("sh¦elf")', 'open("x¦")', '// open("sh¦', 'open("""\n sh¦', 'open("sh¦, "b")']
)
def test_there_is_none_inside_a_literal_or_without_a_match(code):
    assert accepted(PREDICTOR, in_method(code, 'open("shelf/a b", mode);')) is None


def test_a_line_goes_on_through_its_literals():
    habit = 'System.out.printf("shelf", n);'
    marked, session = in_method("System.out.pr¦", habit), reciting(habit).open()
    context = session.locate(Query(marked.replace("¦", ""), marked.index("¦")))
    draft = Draft(context, "pr")
    for token in islice(decode(session.ranker, context, "", ""), 7):
        draft.add(token, draft.gap_before(token.kind))
    assert draft.endings[-1].text == 'printf("shelf", n);'


def test_a_number_is_completed():
    habit = "pause(86_400_000L);"
    assert accepted(reciting(habit), in_method("pause(8¦)", habit)) == in_method(habit, habit)


def test_a_string_is_renamed_by_analogy():
    lines = (
        'row.put(getTitle(), "book_title");\n    row.put(getIsbn(), "book_isbn");\n    row.put(getAuthor(), '
    )
    text = accepted(reciting('row.put(getAuthor(), "");'), in_method(lines + '"b¦")', ""))
    assert text == in_method(lines + '"book_author");', "")


def offered_from(*codes, typed='open("sh¦'):
    files = {f"F{n}.java": FileLiterals.of(f"class F {{\n{code}\n}}") for n, code in enumerate(codes)}
    snapshot = ProjectSnapshot(literals=ProjectLiterals(files))
    return accepted(PREDICTOR, in_method(typed, ""), key="F0.java", snapshot=snapshot, threshold=0) or ""


def test_a_string_of_the_project_needs_two_other_files():
    use = 'open("shelves/by-author/first");'
    assert "by-author" in offered_from("", *[use] * 9)
    assert not offered_from(use, use, "// " + use)


def shared(*codes):
    files = {f"F{n}": FileLiterals.of(f"class F {{\nint n;\n{code}\n}}") for n, code in enumerate(codes * 2)}
    project, literals = ProjectLiterals(files), (it for file in files.values() for it in file.words_before)
    return {it for it in literals if project.likely((it,), "", "")}


@pytest.mark.parametrize(
    "code",
    [
        'String dbPassword = "hunter";',
        'String API_KEY =\n    "hunter";',
        'String[] secrets = {\n"hunter",\n"gatherer"};',
        'login.setPwd("hunter");',
        'headers.put("Authorization", "hunter");',
        'boolean ok = "hunter".equals(password);',
        'open("hunter"); String token = "hunter";',
        'open("jdbc:pg://ann:hunter@db/shop");',
        'open("jdbc:pg://db/shop?user=ann&password=hunter");',
        'open("AKIAIOSFODNN7EXAMPLE");',
        'open("ghp_abcdefghijkl");',
        'open("a9f3c07be1d44e0f8a6b");',
        'open("dGhpcyBpcyBhIHRlc3Q=");',
        'open("Bearer abcdefgh");',
        'open("-----BEGIN RSA");',
    ],
)
def test_what_may_be_a_credential_is_not_shared(code):
    assert shared(code) <= {'"Authorization"'}


def test_one_file_that_names_it_a_credential_is_enough():
    assert shared('open("hunter");') == {'"hunter"'}
    assert shared('open("hunter");', 'String password = "hunter";') == set()


@pytest.mark.parametrize("literal", ['"application/json"', '"redirect:/books/{bookId}"', '"authorName"'])
def test_ordinary_strings_are_shared(literal):
    assert shared(f"open({literal});") == {literal}
