from random import Random

import pytest

from foretype_models.completion.ghost.choice import best_ending
from foretype_models.completion.ghost.conventions import conventional_token
from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.completion.ghost.draft import Draft, Ending
from foretype_models.experts.context import Query
from foretype_models.text.lexer import lex, scan
from support.fixed_expert import accepted, reciting

ABOVE = "class A {\n\tvoid f(int n) {\n\t\tif (n > 0) {\n\t\t\tn--;\n\t\t}\n\t\t"
BELOW = "\n\t}\n}\n"
STYLES = [{}, {"\n": "\r\n"}, {"\t": "  "}, {"\t": "    ", "\n": "\r\n"}]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "block",
    [
        "while (n > 1) {\n\t\t\tif (odd) {\n\t\t\t\tn--;\n\t\t\t} else {\n\t\t\t\tstop();\n\t\t\t}\n\t\t}",
        "for (int i = 0; i < n; i++) {\n\t\t\tstep(i);\n\t\t}",
        "switch (n) {\n\t\t\tcase 0:\n\t\t\t\tstop();\n\t\t\t\tbreak;\n\t\t\tdefault:\n\t\t\t\tgo();\n\t\t}",
        "later(() -> {\n\t\t\tstop();\n\t\t});",
        "first();\n\t\tsecond();",
    ],
)
def test_a_block_is_indented_as_the_file_is(block, style):
    def styled(text):
        return text.translate(str.maketrans(style))

    assert accepted(reciting(block), styled(f"{ABOVE}¦{BELOW}")) == styled(ABOVE + block + BELOW)


@pytest.mark.parametrize(
    ("script", "marked", "result"),
    [
        ("first(); second();", "fir¦\n\t\tsecond();", "first();\n\t\tsecond();"),
        ("first(); second();", "¦\n\t\tfirst();", None),
        ("first(); } other();", "fir¦", "first();"),
        ("while (busy) { step(); more(", "whi¦", "while (busy) {"),
        ("first(); second();", "fir¦ // why", "first(); // why"),
        ("if (ready) { start(); }", "if (ready) {¦}", None),
        ("send(header, body);", "send(he¦, body);", "send(header, body);"),
        ("total = price.times(count) + tax;", "total = pr¦ + tax;", "total = price.times(count) + tax;"),
        ("total = price.times(count); next();", "total = pr¦ + tax;", "total = price.times(count) + tax;"),
        ("step(n);", "step(n)¦", None),
    ],
)
def test_it_ends_where_the_code_after_it_takes_up(script, marked, result):
    assert accepted(reciting(script), ABOVE + marked + BELOW) == (result and ABOVE + result + BELOW)


def test_it_closes_a_block_that_the_file_leaves_open():
    text = ABOVE + "try {\n\t\t\tsta¦" + BELOW
    block = "start();\n\t\t} finally {\n\t\t\tstop();\n\t\t}"
    assert accepted(reciting(block), text) == text.replace("sta¦", block)


def test_an_interrupted_request_resumes_and_gives_the_same_text():
    predictor, calls = reciting("first(one); second(two);"), []
    session, query = predictor.open(), Query(ABOVE + BELOW, len(ABOVE))

    def interrupt():
        calls.append(1)
        if len(calls) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        predictor.inline_completion(session, query, between_tokens=interrupt)
    assert predictor.inline_completion(session, query).edits[0].text == "first(one);\n\t\tsecond(two);"


def chosen(*endings):
    found = best_ending([Ending("", keys, confidence, 0, (), False) for keys, confidence in endings])
    return found and found.keys


def test_the_length_is_chosen_by_the_keys_that_it_may_save():
    assert chosen((10, 0.99), (20, 0.98)) == 20
    assert chosen((30, 0.99), (40, 0.75)) == 30  # the rest is offered afterwards
    assert chosen((4, 0.75)) is None and chosen((25, 0.75)) == 25
    assert chosen((1, 1.0)) is None


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("A(int size, int age) { this.¦ }", "size"),
        ("A(int size, int age) { this.age = age; this.¦ }", "size"),
        ("A(int size, int age) { this.¦ this.size = size; }", "age"),
        ("A(int size, int other) { this.size = size; ¦ }", None),
        ("A(int size, int age) { this.size = check(size); ¦ }", None),
        ("A(int size) { ¦ }", None),
        ("int getSize() { return size; } int getAge() { return ¦", "age"),
        ("int getSize() { return this.size; } boolean isAge() { return ¦", "this"),
        ("int getSize() { return size + 1; } int getAge() { ¦", None),
        ("int getSize() { return size; } int getOther() { ¦", None),
        ("void setSize(int n) { this.size = n; } void setAge(int years) { this.age = ¦", "years"),
        ("int getAge() { ¦", None),
        ("void f() { if (getSize()) { ¦", None),
    ],
)
def test_conventional_bodies(code, expected):
    above, below = map(lex, f"class A {{ {code}".split("¦"))
    found = conventional_token(above, below, {"size", "age"}.__contains__)
    assert (found and found[0]) == expected


def test_any_tokens_in_any_text_are_laid_out_unchanged():
    pieces = [
        *"(){};:,<>?=@",
        "a.b",
        "case",
        "->",
        "new",
        "this",
        "getAge",
        "setAge",
        "A",
        "age",
        '"a"',
        "12",
        "\n",
        "\r",
    ]
    random, session = Random(0), reciting().open()
    for _ in range(400):
        above, below = (" ".join(random.choices(pieces, k=random.randrange(most))) for most in (25, 4))
        context = session.locate(Query(f"{above}  {below}", len(above) + 1))
        conventional_token(context.above, context.below, bool)
        draft, tokens = Draft(context, ""), list(scan(text := " ".join(random.choices(pieces, k=12))))
        for kind, start, end in tokens:
            if not draft.add(DecodedToken(kind, text[start:end], 1.0), draft.gap_before(kind)):
                break
        for ending in draft.endings:
            written = lex(ending.text)
            assert written == [kind for kind, _, _ in tokens[: len(written)]]
            assert set(context.below[: ending.repeated]) <= set(written)


def test_a_getter_comes_whole_where_only_one_is_lacking():
    predictor = reciting("getAge() {", "getOne", "getTwo")
    code = (
        "class A {\n  long size;\n  long age;\n%s  long getSize() {\n    return size;\n  }\n  long get¦\n}\n"
    )
    assert accepted(predictor, code % "").endswith("  long getAge() {\n    return age;\n  }\n}\n")
    assert accepted(predictor, code % "  long weight;\n") is None
