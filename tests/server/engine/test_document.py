import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_server.engine.document import Document

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
texts = st.text("ab \n\r\f\v\x85\u2028\ufeffé漢😀", max_size=12)
positions = st.tuples(st.integers(-1, 6), st.integers(-1, 14))


def places(text, encoding):
    """The plain model: every (line, column) that exists, with its offset."""
    codec, unit = UNITS[encoding]
    found, offset = {}, 0
    parts = re.split(r"(\r\n|\r|\n)", text)
    for number, (line, ending) in enumerate(zip(parts[::2], [*parts[1::2], ""], strict=True)):
        for length in range(len(line) + 1):
            found[number, len(line[:length].encode(codec)) // unit] = offset + length
        offset += len(line + ending)
    return found


def nearest_offset(text, encoding, line, column):
    known = places(text, encoding)
    return known[max((it for it in known if it <= (line, max(column, 0))), default=(0, 0))]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.sampled_from(list(UNITS)), texts, st.lists(st.tuples(positions, positions, texts), max_size=6))
def test_any_edits_give_what_the_plain_model_gives(encoding, text, edits):
    document = Document(text, encoding=encoding)
    for first, second, new in edits:
        start, end = sorted(nearest_offset(text, encoding, *it) for it in (first, second))
        assert sorted([document.offset_at(*first), document.offset_at(*second)]) == [start, end]
        document.replace(start, end, new)
        text = text[:start] + new + text[end:]
        assert document.text == text
        for position, offset in places(text, encoding).items():
            assert (document.offset_at(*position), document.position_at(offset)) == (offset, position)


def test_an_edit_that_joins_cr_and_lf_leaves_one_line_end():
    document = Document("a\rx\nb")
    document.replace(2, 3, "")
    assert document.position_at(len(document.text)) == (1, 1)


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 4), ("utf-16", 2), ("utf-32", 2)])
def test_counts_a_lone_surrogate_as_editors_do(encoding, column):
    document = Document("\ud83dab", encoding=encoding)
    assert document.position_at(2) == (0, column)
    assert document.offset_at(0, column) == 2


def test_the_size_limit_counts_bytes():
    assert not Document("a" * 2_000_000).is_too_large
    assert Document("é" * 1_000_001).is_too_large
