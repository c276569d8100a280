"""The built-in decoder with the real SmolLM2-135M."""

from itertools import islice

import pytest

from foretype_models.pretrained.drafter import DraftRequest, TextPrompt
from foretype_models.pretrained.gap import Gap, is_looping
from foretype_models.pretrained.onnx_decoder import OnnxDecoder
from foretype_models.pretrained.transformer import Transformer

METHOD = "class Totals {\n    /** The sum of the values. */\n    int sum(int[] values) {\n"
ABOVE = METHOD + "        int total = 0;\n        "
LOOP = "for (int i = 0; i < values.length; i++) {"


@pytest.fixture(scope="module")
def decoder(converted_model):
    return OnnxDecoder(converted_model, 1)


@pytest.fixture
def passes(monkeypatch):
    """The number of tokens in each."""
    sizes, read = [], Transformer.read

    def counted(self, tokens, *rest):
        sizes.append(len(tokens))
        read(self, tokens, *rest)

    monkeypatch.setattr(Transformer, "read", counted)
    return sizes


def never():
    return False


def pieces(decoder, before, count, guess="", heading="// Totals.java\n"):
    return list(
        islice(decoder.decode(DraftRequest(TextPrompt("", "", heading, before), guess), never), count)
    )


def text_of(drafted):
    return "".join(it.text for it in drafted)


def invoked(decoder, before, after, line_end="\n"):
    request = DraftRequest(TextPrompt("", after + "\n", "// Totals.java\n", before), "", True, line_end)
    return text_of(decoder.decode(request, never))


def test_typing_along_a_draft_goes_on_with_it_from_any_character_at_no_cost(decoder, passes):
    start = len("for (int i ")
    assert text_of(pieces(decoder, ABOVE + LOOP[:start], 16)).startswith(LOOP[start:])
    passes.clear()
    for end in range(start, len(LOOP)):
        (piece,) = pieces(decoder, ABOVE + LOOP[:end], 1)
        assert LOOP[end:].startswith(piece.text), LOOP[:end]
    assert len(passes) < (len(LOOP) - start) / 4  # a rare other spelling may be weighed


@pytest.mark.parametrize(("indent", "line_break"), [("    ", "\n"), ("\t", "\n"), ("  ", "\r\n")])
def test_an_indent_is_followed_by_code(decoder, indent, line_break):
    before = ABOVE.replace("    ", indent).replace("\n", line_break)
    assert text_of(pieces(decoder, before, 3)).startswith("for")


def test_crlf_reads_as_lf(decoder):
    assert pieces(decoder, ABOVE.replace("\n", "\r\n"), 5) == pieces(decoder, ABOVE, 5)


def test_probabilities_are_conditional_on_the_typed_letter(decoder):
    (before,) = pieces(decoder, ABOVE, 1)
    (after,) = pieces(decoder, ABOVE + "i", 1)
    odds_before = dict(before.alternatives)["int"] / dict(before.alternatives)["if"]
    choices = {after.text: after.probability, **dict(after.alternatives)}
    assert choices["nt"] / choices["f"] == pytest.approx(odds_before, rel=0.02)
    assert 0.95 < sum(choices.values()) <= 1.0001
    assert len(after.alternatives) == 8


def test_a_whole_token_may_end_a_word_or_begin_one(decoder):
    before = METHOD + "        int total = 0, totals = 0, totalCount = 0;\n        total"
    (piece,) = pieces(decoder, before, 1)
    assert {"s", "Count", " ="} <= {piece.text, *dict(piece.alternatives)}


def test_a_right_guess_saves_passes_and_no_guess_changes_the_text(decoder, passes):
    counts = []
    for number, guess in enumerate([LOOP[10:], "; while (true)"]):
        decoder.read_ahead(TextPrompt("", "", f"// {number}\n", ABOVE + LOOP[:10]), never)
        passes.clear()
        assert text_of(pieces(decoder, ABOVE + LOOP[:10], 14, guess, f"// {number}\n")) == LOOP[10:]
        counts.append(len(passes))
    assert counts[0] <= 3 < counts[1]


def test_a_cancelled_read_stops_and_keeps_its_progress(decoder, passes):
    prompt = TextPrompt("".join(f"int a{it};\n" for it in range(30)), "", "", ABOVE)
    assert not list(decoder.decode(DraftRequest(prompt), lambda: len(passes) == 2))
    assert len(passes) == 2
    decoder.read_ahead(prompt, never)
    resumed = sum(passes)
    passes.clear()
    decoder.read_ahead(prompt._replace(context=prompt.context.replace("int a0", "long a0")), never)
    assert resumed == pytest.approx(sum(passes), abs=8)


def test_pieces_hold_whole_characters(decoder):
    line = 'print("🦀 鱻 é");\n'
    assert text_of(pieces(decoder, line * 3 + 'print("', 8)).startswith('🦀 鱻 é");')
    assert text_of(pieces(decoder, line * 3 + 'print("🦀', 8)).startswith(' 鱻 é");')


@pytest.mark.parametrize("end", ["", " " * 500, "-" * 700, "\n" * 300, "ab" * 40, "\x04", "\ud83d", "\r"])
def test_any_text_may_stand_before_the_cursor(decoder, end):
    (piece,) = pieces(decoder, end, 1)
    assert 0 < piece.probability <= 1


def test_invoked_it_writes_the_line_that_the_code_below_needs(decoder):
    below = "            total += values[i];\n        }\n        return total;\n    }\n}\n"
    assert invoked(decoder, ABOVE, below).strip() == LOOP


def test_invoked_it_closes_a_block_from_too_deep_an_indent(decoder):
    above = f"{ABOVE}{LOOP}\n            total += values[i];\n            "
    assert invoked(decoder, above, "        return total;\n    }\n}\n").rstrip() == "}"


def test_invoked_in_an_empty_body_it_writes_the_body_and_stops(decoder):
    lines = invoked(decoder, METHOD + "        ", "    }\n}\n").rstrip().split("\n")
    assert len(lines) > 3
    assert lines[-1].startswith("        return ")


def test_invoked_it_does_not_follow_a_loop(decoder):
    assert invoked(decoder, METHOD + "        run();\n" * 6 + "        ", "    }\n}\n").count("run") <= 1
    assert invoked(decoder, "int[] zeros = {" + "0, " * 40, "").count("0") < 16


@pytest.mark.parametrize(
    ("lines", "is_filled"),
    [
        (["  a();", "  b();", "  a();", "  b();"], True),
        (["  add(1);", "  add(2);", "  add(3);", "  add(4);"], True),
        (["  a();", "}"], True),
        (["  a();", "  }"], False),
        (["  this.x = x;", "  this.y = y;", "  this.z = z;"], False),
        (["  case ONE:", "    break;", "  case TWO:", "    break;"], False),
    ],
)
def test_a_body_ends_at_the_code_below_or_at_a_repetition(lines, is_filled):
    gap = Gap.of(DraftRequest(TextPrompt("", "\n}\n", "", "  ")))
    assert gap.is_filled_before(lines[-1], lines[:-1]) == is_filled


def test_a_deep_indent_or_a_short_repetition_is_no_loop():
    assert not is_looping(" " * 60 + "new int[] {0, 0, 0, 0, 0, ")
    assert is_looping("text" + ".trim()" * 5)
