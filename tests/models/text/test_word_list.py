from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.text.word_list import ANY_CASE, EXACT, HUMPS, NO_MATCH, WordList, match_score

words = st.text("abAB_1$éÉ", min_size=1, max_size=7)


def test_a_word_fits_by_its_start_or_its_humps():
    fits = [match_score(typed, "getUserName") for typed in ("getU", "getu", "gun", "gnu", "user")]
    assert fits == [EXACT, ANY_CASE, HUMPS, NO_MATCH, NO_MATCH]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sets(words, max_size=40), words, st.booleans())
def test_the_shortcuts_find_what_a_plain_search_finds(listed, whole, letter_by_letter):
    known = WordList(listed)
    for length in range(1 if letter_by_letter else min(len(whole), 3), len(whole) + 1):
        typed = whole[:length]
        numbers, match_scores = known.matching(typed)
        plain = {word: match_score(typed, word) for word in listed if match_score(typed, word) > NO_MATCH}
        assert {known.words[number]: fit for number, fit in zip(numbers, match_scores, strict=True)} == plain
