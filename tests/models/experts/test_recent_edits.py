"""What the expert on recent edits proposes and describes, for edits as the server joins them."""

import numpy as np
import pytest

from foretype_models.experts.context import Query
from foretype_models.experts.recent_edits import RecentEdits
from foretype_models.languages.java.experts.registry import EXPERTS
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_models.ranking.features import FeatureLayout
from foretype_models.ranking.mixer import Mixer
from foretype_server.engine import recent_edits
from foretype_server.engine.document import Document

LAYOUT = FeatureLayout([RecentEdits])
TEXT = """class Shop {
  void sell(Cart cart, int limit, int count) {
    charge(cart.total(), limit);

    ship(cart, limit);
    log(cuont);
  }
}"""


@pytest.fixture(scope="module")
def predictor():
    return Predictor(mixer=Mixer({}, Mixer.load(experts=EXPERTS).usual_gaps, LAYOUT))


class Typist:
    def __init__(self, predictor):
        self.edits, self.session = recent_edits.RecentEdits(), predictor.open()
        self.open("Shop.java", TEXT)

    def open(self, key, text):
        self.key, self.document = key, Document(text, None)

    def replace(self, old, new="", after=""):
        self.cursor = self.document.text.index(after + old) + len(after)
        self._change(len(old), "")
        return self.type(new)

    def type(self, text):
        for letter in text:
            self._change(0, letter)
        return self

    def _change(self, removed, text):
        self.edits.changing(self.document, self.cursor, self.cursor + removed, text)
        self.document.replace(self.cursor, self.cursor + removed, text)
        self.edits.changed(self.document, self.key)
        self.cursor += len(text)

    def context(self):
        return self.session.locate(
            Query(self.document.text, self.cursor, self.key, edits=tuple(self.edits.all()), language=JAVA)
        )

    def proposed(self):
        return self.session.ranker.features(self.context()).words

    def having(self, feature):
        features = self.session.ranker.features(self.context())
        column = features.columns[:, LAYOUT.names.index(f"recent edits/{feature}")]
        return {features.words[row] for row in np.flatnonzero(column)}


@pytest.fixture
def typist(predictor):
    return Typist(predictor)


def test_deleted_code_is_followed_as_it_is_typed_again_inside_a_call(typist):
    typist.replace("cart.total()", "round(")
    assert typist.having("first word not typed again") == {"cart"}
    assert typist.type("cart.").having("deleted here, follows the last token") == {"total"}


def test_a_name_that_was_deleted_with_its_declaration_is_proposed_only_as_a_new_name(typist):
    typist.open("Till.java", "class Till { void f() {\n  long owed = ledger.sum();\n} }")
    proposed = typist.replace("long owed = ledger.sum();", "print(").proposed()
    assert "ledger" in proposed and "owed" not in proposed
    assert "owed" in typist.type("); int ").proposed()


def test_a_replacement_is_expected_where_the_same_name_is_deleted_again(typist):
    typist.replace("limit", "count", after="total(), ").replace("limit", after="ship(cart, ")
    assert typist.having("replaced the same before") == {"count"}
    assert typist.having("first token deleted") == {"limit"}


def test_the_edits_stay_the_same_while_a_word_is_typed(typist):
    before = typist.replace("limit", after="ship(cart, ").context().edits
    assert before.deleted.changed == ("limit",)
    assert typist.type("co").context().edits == before


def test_a_corrected_typo_is_not_proposed(typist):
    typist.replace("limit", "count", after="ship(cart, ").replace("cuont", "c")
    assert typist.proposed() == ["count"]


def test_the_words_of_a_comment_do_not_reach_another_file(typist):
    typist.open("Notes.java", "/*\n * the password is\n */ class Notes { int n; }")
    typist.replace("", " cart hunter2", after="password is")
    typist.open("Shop.java", TEXT)
    assert typist.replace("", after="ship(").proposed() == ["cart"]
