"""Next edit and names across files take any text, however broken."""

from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.completion.next_edit.history import EditHistory
from foretype_models.completion.next_edit.search import next_edits
from foretype_models.experts.context import Query
from foretype_models.languages.names.mention import mentions_before
from foretype_models.languages.registry import PLAIN_LANGUAGES
from foretype_models.text.edit import Edit

PIECES = [*"()[]{}<>,;.=\"'#$ \n", "\r\n", "\ufeff", "\0", "é", "item", "size", "if", "new", "42"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(PLAIN_LANGUAGES), TEXTS, TEXTS, TEXTS, TEXTS)
def test_offers_in_a_plain_file_lie_within_it_and_apart(language, head, old, new, tail):
    edits, undone, done = [], head + old + tail, head + new + tail
    for made in range(2):
        text, start = done * (made + 1) + undone * (3 - made), len(done) * made + len(head)
        edits.append(Edit("", text, start, start + len(new), old, language=language))
    query = Query(text, edits[-1].end, edits=tuple(edits), language=language)
    offers = next_edits(EditHistory(), query, lambda key: text, are_all_wanted=True).edits
    edges = [0, *(edge for it in sorted(offer.edits[0] for offer in offers) for edge in it[:2]), len(text)]
    assert edges == sorted(edges)
    assert all(0 <= it.start <= it.end for it in mentions_before(text, query.offset, language))
