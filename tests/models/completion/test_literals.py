import pytest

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
    assert accepted(reciting(habit), in_method("System.out.pr¦", habit)) == in_method(habit, habit)


def test_a_number_is_completed():
    habit = "pause(86_400_000L);"
    assert accepted(reciting(habit), in_method("pause(8¦)", habit)) == in_method(habit, habit)


def test_a_string_is_renamed_by_analogy():
    lines = (
        'row.put(getTitle(), "book_title");\n    row.put(getIsbn(), "book_isbn");\n    row.put(getAuthor(), '
    )
    text = accepted(reciting('row.put(getAuthor(), "");'), in_method(lines + '"b¦")', ""))
    assert text == in_method(lines + '"book_author");', "")
