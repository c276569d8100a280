import pytest

from foretype_models.pretrained.draft_text import DraftText
from foretype_models.pretrained.drafter import Piece

PIECES = [
    Piece(" get", 0.5, (("get", 0.1), (" size", 0.2), (" set", 0.1), (" sizes", 0.05))),
    Piece("Name", 0.6, (("Title", 0.3), ("(", 0.05))),
    Piece("());", 0.4, (("()", 0.2), ("(", 0.2), ("s", 0.1))),
]


@pytest.fixture
def draft():
    draft = DraftText("", lambda index: PIECES[index] if index < len(PIECES) else None)
    while draft.extend():
        pass
    return draft


@pytest.mark.parametrize(
    ("start", "wanted", "least", "most"),
    [
        (0, "getName", 0.6 * 0.6 * 0.9, 0.6 * 0.6 * 0.9),
        (0, "getTitle", 0.6 * 0.3, 0.6 * 0.3),
        (0, "get", 0.6 * 0.1, 0.6 * 0.1),
        (0, "size", 0.2, 0.2),
        (0, "setName", 0, 0.1),
        (0, "other", 0, 0),
        (8, "(", 0.8, 0.8),
        (9, ")", 0.6 / 0.8, 0.6 / 0.8),
        (11, ";", 1, 1),
    ],
)
def test_a_token_has_the_probability_of_all_pieces_that_spell_it(draft, start, wanted, least, most):
    assert draft.chance(start, wanted) == pytest.approx((least, most))


def test_pieces_are_taken_only_as_far_as_they_agree():
    draft = DraftText("x", PIECES.__getitem__)
    assert draft.starts_with("x getN")
    assert not draft.starts_with("x getTitle();")
    assert draft.text == "x getName"
