"""What each expert proposes and how it describes it, whatever the mixer makes of that."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.experts.analogy.expert import Analogy
from foretype_models.experts.context import Query
from foretype_models.experts.usage import Usage
from foretype_models.languages.java.experts.comments import Comments
from foretype_models.languages.java.experts.order import Order
from foretype_models.languages.java.experts.registry import EXPERTS
from foretype_models.languages.java.experts.resemblance import Resemblance
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.features import FeatureLayout
from foretype_models.ranking.mixer import Mixer
from support.samples import java_class

LAYOUT = FeatureLayout([Analogy, Usage, Order, Resemblance, Comments])
BOOK = """class Book {
  String getTitle() {} void setTitle(String title) {} int getYear() {} void setYear(int year) {}
  String getAuthor() {} int getPages() {}
}"""


@pytest.fixture(scope="module")
def predictor():
    return Predictor(mixer=Mixer({}, Mixer.load(experts=EXPERTS).usual_gaps, LAYOUT))


def project(**texts):
    return ProjectSnapshot().updated(
        {f"{name}.java": FileRecord.of(text, JAVA) for name, text in texts.items()}
    )


def features_at(session, text, snapshot, key="Open.java"):
    return session.ranker.features(
        session.locate(Query(text.replace("¦", ""), text.index("¦"), key, snapshot, language=JAVA))
    )


@pytest.fixture(scope="module")
def having(predictor):
    """The candidates at `¦` for which a feature is not zero."""

    def words(feature, text, key="Open.java", **texts):
        features = features_at(predictor.open(), text, project(**texts), key)
        column = features.columns[:, LAYOUT.names.index(feature)] if features else []
        return {features.words[row] for row in np.flatnonzero(column)}

    return words


def test_analogy_renames_what_followed_above_or_below(having):
    feature, start = "analogy/best derived in file", "class A { void copy(Book from) { "
    assert having(feature, start + "setTitle(from.getTitle()); setYear(from.¦", Book=BOOK) == {"getYear"}
    assert having(feature, start + "setYear(from.¦\nsetTitle(from.getTitle()); } }", Book=BOOK) == {"getYear"}


def test_analogy_invents_a_name_only_for_a_declaration(having):
    feature = "analogy/best derived in file"
    assert having(feature, "class A { void f(X a) { setTitle(a.getTitle()); setYear(a.¦") == set()
    assert having(feature, "class A { private TextView mTextView; private Button ¦") == {"mButton"}


def test_analogy_follows_a_like_file(having):
    other = "class FooJob extends Zorble { void run() { Quux.submit(new FooTask()); } }"
    text = "class BarJob extends Zorble { int a; int b; int c; int d; void run() { Quux.submit(new ¦"
    found = having(
        "analogy/best derived in project", text, "BarJob.java", FooJob=other, BarTask="class BarTask {}"
    )
    assert found == {"BarTask"}


@pytest.mark.parametrize("receiver", ["screen", "find()", "screens[0]", "this.screen"])
def test_a_missing_librarys_members_are_inferred_from_their_use(having, receiver):
    other = "class B { void f(Widget w, Gadget g) { w.zorble(); g.frob(); } }"
    text = f"class A {{ Widget screen; Widget[] screens; Widget find() {{}} void f() {{ {receiver}.¦"
    assert having("usage/count project receiver type", text, B=other) == {"zorble"}


def test_the_open_files_saved_version_is_not_counted(having):
    saved = "class Open { void f(Widget w) { w.zorble(); } }"
    assert (
        having("usage/count project receiver type", "class Open { void f(Widget w) { w.¦", Open=saved)
        == set()
    )


def test_usage_knows_arguments_and_sequences(having):
    other = (
        "class B { void f(Db db) { db.begin(); log(x(1, 2), LOUD); log(QUIET); db.commit(); db.close(); } }"
    )
    start = "class A { void f(Db store) { store.begin(); "
    assert having("usage/count project argument", start + "log(y, ¦", B=other) == {"LOUD"}
    assert having("usage/count project last on receiver", start + "other.x(); store.¦", B=other) == {"commit"}


def test_order_knows_the_next_member_and_what_is_unused(having):
    text = "import a.Used; import a.Spare; class A { Used f(Book book, int n, int year) { book.setTitle(n); "
    assert having("order/next member with the same verb", text + "book.¦", Book=BOOK) == {"setYear"}
    assert having("order/named as an unused variable", text + "book.¦", Book=BOOK) == {"getYear", "setYear"}
    assert having("order/unused", text + "¦") == {"year"}
    assert having("order/unused import", text + "¦") == {"Spare"}


def test_names_are_coined_from_getters_and_tested_methods(having):
    feature = "resemblance/named after a member"
    assert having(feature, "class A { void f(Book book) { int ¦", Book=BOOK) == {"year", "pages"}
    found = having(feature, "class BookTest { void testGetTitle() {} void ¦", "BookTest.java", Book=BOOK)
    assert "testSetTitle" in found and "testGetTitle" not in found


TEXT = java_class("Depot", 12)
edits = st.tuples(
    st.integers(0, len(TEXT)), st.integers(0, 30), st.sampled_from(["", "a.b(", "}", "<", "T x;"])
)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(edits, min_size=2, max_size=5))
def test_after_any_edits_the_features_are_those_of_a_fresh_session(predictor, changes):
    session, snapshot, text = predictor.open(), project(Other=java_class("Other")), TEXT
    for at, removed, inserted in changes:
        text = text[:at] + inserted + text[at + removed :]
        at = text.rfind(";", 0, at) + 1
        marked = f"{text[:at]} depot.¦ {text[at:]}"
        if predictor.open().locate(Query(marked, marked.index("¦"), language=JAVA)):
            kept, fresh = (features_at(it, marked, snapshot) for it in (session, predictor.open()))
            assert kept.words == fresh.words and np.array_equal(kept.columns, fresh.columns)


def test_a_comment_and_a_string_point_to_members(having):
    start = "class A { void f(Book book) { "
    assert having("comments/last piece in comment", start + "// by authors\nbook.¦", Book=BOOK) == {
        "getAuthor"
    }
    assert having("comments/last piece in strings", start + 'log("pages", book.¦', Book=BOOK) == {"getPages"}
    assert having("comments/last piece in comment", start + 'log("//author", book.¦', Book=BOOK) == set()


def test_javadoc_names_the_parameters_that_are_still_to_come(having):
    start = "class A {\n/** Cuts.\n * @param source s\n * @param limit l */\nvoid cut("
    assert having("comments/next tagged", start + "String ¦") == {"source", "limit"}
    assert having("comments/next tagged", start + "String source, int ¦") == {"limit"}


def test_words_that_only_prose_holds_are_no_candidates(predictor):
    text = 'class A { /** hunterTwo */ void f() { // hunterThree\n g("hunterFour"); String ¦'
    words = features_at(predictor.open(), text, project()).words
    assert words and not [it for it in words if "hunter" in it]


def test_a_boolean_field_that_starts_with_is_names_its_own_getter(having):
    found = having("resemblance/letters", "class A { boolean isOpen; boolean ¦")
    assert "isOpen" in found and "isIsOpen" not in found


def test_a_new_variable_is_named_after_a_collection_of_its_type(having):
    code = "class A { List<Node> children; List<Edge> edges; void f() { for (Node ¦"
    assert set(having("resemblance/named after a collection", code)) == {"child"}


def test_a_new_method_is_an_accessor_that_the_class_lacks(having):
    code = "class A { String name, code; int size; String getName() {} public String ¦\n}"
    assert set(having("resemblance/missing accessor", code)) == {"getCode"}


def test_a_new_variable_is_one_that_the_code_below_uses(having):
    code = "class A { int size; void f() { int ¦ = 0; int other = total + size; }\n@B(since = 1) int c; }"
    assert set(having("resemblance/used below", code)) == {"total"}


def test_a_variable_of_another_method_is_not_unused_here(having):
    assert set(having("order/unused", "class A { void f(int gone) { } void g(int kept) { h(¦")) == {"kept"}
