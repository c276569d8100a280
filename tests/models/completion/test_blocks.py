import pytest

from foretype_models.completion.ghost.choice import best_length, costs_of
from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from support.fixed_expert import accepted, reciting

pytestmark = pytest.mark.usefixtures("uncalibrated")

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
    session, query = predictor.open(), Query(ABOVE + BELOW, len(ABOVE), language=JAVA)

    def interrupt():
        calls.append(1)
        if len(calls) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        predictor.inline_completion(session, query, GhostRequest(give_way=interrupt))
    assert predictor.inline_completion(session, query).edits[0].text == "first(one);\n\t\tsecond(two);"


def chosen(*tokens, given=1):
    decoded = [DecodedToken("x" * keys, "x" * keys, chance) for keys, chance in tokens]
    return best_length(decoded, given, 0.55, costs_of(JAVA, is_drafted=False))


def test_the_length_is_chosen_by_the_keys_that_it_may_save():
    assert chosen((10, 0.99), (10, 0.99)) == 2
    assert chosen((30, 0.99), (10, 0.75)) == 1  # the rest is offered afterwards
    assert chosen((4, 0.75)) == 0 and chosen((25, 0.75)) == 1
    assert chosen((10, 0.75)) == 1 and chosen((10, 0.75), given=0) == 0
