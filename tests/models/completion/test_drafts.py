"""How ghost text uses a draft, with a model whose every answer is known."""

import itertools
import re

import pytest

from foretype_models.completion.ghost.decoding import MOST_TOKENS, DecodedToken
from foretype_models.completion.ghost.drafting import Drafting
from foretype_models.completion.ghost.history import Around, GhostHistory, ShownText
from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.experts.context import Query
from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.jdk import jdk_archives
from foretype_models.predictor import Predictor
from foretype_models.pretrained.direct import DirectDrafter
from foretype_models.pretrained.drafter import Piece
from foretype_models.project.snapshot import ProjectSnapshot
from support.fixed_expert import accepted, reciting

CODE = """final class Box { void open() {} void fill(int litres) {} }
class A {
  int total;
  void f(Box box, int[] values) {
    total = 0;
    %s
  }
}
"""
WITH_JDK = with_library(ProjectSnapshot(), ArchiveLibrary(jdk_archives()))


class Recital:
    """Goes on with the first of its texts that the prompt has begun."""

    def __init__(self, *texts, probability=0.999):
        self.texts, self.probability, self.prompts = texts, probability, []

    def decode(self, request, is_cancelled):
        self.prompts.append(before := request.prompt.before)
        for text in self.texts:
            for start in range(len(text), 3, -1):
                if before.endswith(text[:start]):
                    return (
                        Piece(it, self.probability) for it in re.findall(r"\s*\w{1,4}|\s*\S", text[start:])
                    )
        return iter(())


@pytest.fixture(scope="module")
def predictor():
    return Predictor()


def untimed(drafter):
    return Drafting(drafter, clock=lambda: 0.0)


def line(predictor, typed, model, **options):
    """What stands in place of the typed text, once ghost text is accepted."""
    text = accepted(predictor, CODE % typed, "", WITH_JDK, drafting=untimed(DirectDrafter(model)), **options)
    above, below = CODE.split("%s")
    return text and text.removeprefix(above).removesuffix(below)


def test_a_sure_draft_is_written_through_a_new_string(predictor):
    whole = 'throw new IllegalStateException("The box is full");'
    assert line(predictor, "throw new IllegalStateException(¦)", Recital(whole + "\n  }")) == whole


def test_a_doubtful_draft_is_shown_only_if_invoked(predictor):
    whole = "for (int spare : values) {"
    model = Recital(f"    {whole}\n      total += spare;\n    }}\n", probability=0.2)
    assert line(predictor, "¦", model) is None
    assert line(predictor, "¦", model, is_invoked=True) == whole


def test_the_model_goes_on_from_the_token_that_replaces_an_invented_one(predictor):
    model = Recital("box.flood(total);\n  }", "box.fill(values.length);\n  }")
    assert line(predictor, "box.f¦", model) == "box.fill(values.length);"
    assert [it.rpartition(" ")[2] for it in model.prompts] == ["box.f", "box.fill("]


@pytest.mark.parametrize(
    "whole",
    [
        "java.util.Arrays.stream(values).forEach(litres -> box.fill(litres));",
        "java.util.Arrays.stream(values).reduce((left, right) -> left * right);",
    ],
)
def test_a_draft_may_name_a_lambdas_parameters(predictor, whole):
    typed = re.match(r".*?\)\.\w+\(", whole)[0]
    assert line(predictor, typed + "¦", Recital(whole + "\n  }"), is_invoked=True) == whole


def test_a_draft_is_cut_before_a_type_error(predictor):
    assert "many" not in (line(predictor, "box.fi¦", Recital('box.fill("many");\n  }')) or "")


def test_it_is_quiet_on_a_line_that_the_model_would_leave_blank(predictor):
    assert line(predictor, "¦", Recital("0;\n    \n    box.open();\n  }")) is None


@pytest.mark.parametrize(
    ("typed", "drafted", "shown"),
    [
        ("// Adds u¦", "// Adds up the values.\n    int", "// Adds up the values."),
        ("/** Adds¦ */", "/** Adds up the values. */\n", "/** Adds up the values. */"),
        ("// Adds¦ nothing", "// Adds up the values.\n", None),
        ("// Adds u¦", "// Adds up the values", "// Adds up the values"),
        ("/* Adds *¦", "/* Adds */ total = missing();\n", None),
    ],
)
def test_a_comment_is_continued_to_the_end_of_its_line(predictor, typed, drafted, shown):
    assert line(predictor, typed, Recital(drafted)) == shown


@pytest.mark.parametrize("is_invoked", [False, True])
@pytest.mark.parametrize(
    ("typed", "drafted"),
    [
        ('String name = "the bo¦x;', '"the box is full\n'),
        ('String name = "the box\\¦";', '"the box\\lid is off\n'),
        ('String name = "the box\\u00¦";', '"the box\\u00 is full\n'),
        ("total++; /¦*/", "total++; / and so on\n"),
        ("// In C:\\¦", "// In C:\\users or elsewhere\n"),
        ('String name = """¦\n      """;', '= """the box is full\n'),
    ],
)
def test_words_neither_split_a_word_nor_break_an_escape_or_a_text_block(
    predictor, typed, drafted, is_invoked
):
    assert line(predictor, typed, Recital(drafted), is_invoked=is_invoked) is None


@pytest.mark.parametrize("is_invoked", [False, True])
@pytest.mark.parametrize("rest", [") {\n      total++;\n    }", ") {}"])
def test_a_block_whose_brace_is_on_the_line_gets_no_second_body(predictor, rest, is_invoked):
    model = Recital("if (total > values.length) { box.open(); }\n")
    found = line(predictor, "if (total > val¦" + rest, model, is_invoked=is_invoked)
    assert found == "if (total > values.length" + rest


def test_an_invoked_body_moves_the_closing_brace_of_its_line_down(predictor):
    whole = "if (total > 0) {\n      box.open();\n    }"
    assert line(predictor, "if (total > 0) {¦}", Recital(whole + "\n"), is_invoked=True) == whole


def test_an_invoked_body_is_whole_and_never_loops(predictor):
    text = "class A {\n  int total;\n  void f(int step) {\n    ¦\n  }\n}\n"

    def body(drafted):
        drafting = untimed(DirectDrafter(Recital("{\n    " + drafted, probability=0.3)))
        return accepted(predictor, text, drafting=drafting, is_invoked=True)

    whole = "if (step > 0) {\n      total++;\n    }\n    total += step;"
    assert body(whole + "\n  }\n  void g() {}") == text.replace("¦", whole)
    assert 1 <= body("total += step;\n    total *= step;\n    " * 50).count("total *= step") <= 2


def test_invoked_without_a_model_it_writes_one_line(predictor):
    assert accepted(predictor, CODE % "¦") is None
    assert accepted(predictor, CODE % "¦", is_invoked=True).count("\n") == CODE.count("\n")


class Late(DirectDrafter):
    def draft(self, request):
        return self

    def piece(self, index, timeout):
        raise TimeoutError


@pytest.mark.parametrize("drafter", [Late(None), DirectDrafter(Recital())])
def test_the_mixers_text_stands_in_for_a_late_or_failed_draft(predictor, drafter):
    def impatient():
        raise TimeoutError

    text = CODE % "box.fi¦"
    alone = accepted(predictor, text)
    assert alone
    assert accepted(predictor, text, drafting=untimed(drafter), while_waiting=impatient) == alone


@pytest.mark.parametrize("typed", ["public String getA¦", "public String getAuthor() ¦"])
def test_the_mixers_text_is_whole_however_late_it_is(predictor, typed):
    getter = "public String getTitle() {\n    return title;\n  }"
    text = f"class Book {{\n  String title, author;\n  {getter}\n  {typed}\n}}\n"
    drafting = Drafting(Late(None), clock=itertools.count(step=60).__next__)
    assert "return author;" in (alone := accepted(predictor, text))
    assert accepted(predictor, text, drafting=drafting) == alone


def test_the_model_is_not_asked_where_the_mixer_is_sure():
    model = Recital("box.fill(total);\n")
    assert line(reciting("box.open();"), "box.op¦", model) == "box.open();"
    assert not model.prompts


def test_the_mixers_guess_is_bounded_however_sure_it_stays():
    model, steps = Recital(), []
    endless = reciting("box.fill(" + "total + " * 200)
    line(endless, "box.fi¦", model, give_way=lambda: steps.append(None))
    assert MOST_TOKENS <= len(steps) <= 2 * MOST_TOKENS


def at(typed):
    return Query(CODE % typed, CODE.index("%s") + len(typed), language=JAVA)


def test_the_list_agrees_with_ghost_text_that_is_typed_along(predictor):
    drafting = untimed(DirectDrafter(Recital("int brimful = values.length;\n  }")))
    session, history = predictor.open(), GhostHistory()
    predictor.inline_completion(session, at("int "), GhostRequest(drafting=drafting, history=history))

    def first(typed, history):
        return [it.word for it in predictor.complete(session, at(typed), 10, history).suggestions[:1]]

    assert first("int br", history) == ["brimful"] != first("int br", None)
    assert first("long br", history) == first("long br", None)


def test_a_text_that_is_typed_along_by_hand_is_doubted_from_its_second_token_on():
    tokens = [DecodedToken(it, it, 0.9) for it in ("box", ".", "open", "(", ")")]
    shown = ShownText()
    shown.remember(Around("{ ", " }"), tokens)

    def chances(written, tokens):
        return [round(it.probability, 2) for it in shown.doubted(Around("{ " + written, " }"), tokens)]

    assert chances("box.", tokens[2:]) == [0.9] * 3  # it was never read
    shown.read_at.add(3)
    assert chances("box.", tokens[2:]) == [0.64, 0.64, 0.9]
    shown.read_at.update((4, 5))
    assert chances("", tokens) == [0.9] * 5
    assert chances("box.", tokens[2:]) == [0.26, 0.26, 0.9]  # two tokens, five times each
    assert chances("box.", [DecodedToken("fill", "fill", 0.9), tokens[3]]) == [0.9] * 2
    assert chances("this.", tokens[2:]) == [0.9] * 3


def test_the_reading_of_one_text_is_not_held_against_the_next():
    first, second = ([DecodedToken(it, it, 0.9) for it in (name, ".", "open")] for name in ("box", "bag"))
    shown = ShownText()
    shown.remember(Around("{ ", " }"), first)
    shown.read_at.add(3)
    shown.remember(Around("{ ", " }"), second)
    assert [it.probability for it in shown.doubted(Around("{ bag", " }"), second[1:])] == [0.9] * 2


def test_a_text_is_still_doubted_once_its_closer_is_typed_over():
    tokens, shown = [DecodedToken(it, it, 0.9) for it in ("total", ")", ".", "open")], ShownText()
    shown.remember(Around("fill(", ")"), tokens)
    shown.read_at.add(6)
    assert next(shown.doubted(Around("fill(total)", ""), tokens[2:])).probability < 0.9


def test_a_comment_that_is_typed_along_by_hand_is_cut_back(predictor):
    comment = "// Adds up the even values of a box"
    drafting, session = untimed(DirectDrafter(Recital(comment + "\n", probability=0.99))), predictor.open()

    def offered(typed, history):
        found = predictor.inline_completion(
            session, at(typed), GhostRequest(drafting=drafting, history=history)
        )
        return found.edits[0].text if found else ""

    history = GhostHistory()
    assert offered("// A", history) == comment[4:]
    assert offered("// Ad", history) == comment[5:]
    assert len(offered("// Adds up the e", history)) < len(offered("// Adds up the e", GhostHistory()))


def test_decoding_stops_when_the_text_is_due(predictor):
    whole, steps = "box.fill(values.length);\n    total = values[total];", []

    def written(clock):
        drafting = Drafting(DirectDrafter(Recital(whole + "\n  }", probability=0.99999)), clock)
        text = accepted(
            predictor, CODE % "box.fill(v¦", "", WITH_JDK, drafting=drafting, give_way=lambda: steps.append(0)
        )
        return text.removeprefix(CODE.partition("%s")[0]).partition("\n  }")[0]

    assert whole.startswith(timely := written(lambda: 0.0))
    steps.clear()
    late = written(lambda: 60.0 * (len(steps) > 2))
    assert late != timely and timely.startswith(late)
