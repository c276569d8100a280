import numpy as np
import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.completion.items import suggest
from foretype_models.languages.java.completion.legality import sure_meaning
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.ranker import Ranking
from foretype_models.text.symbols import Import

PROJECT = (
    "package java.lang; public class Object { public int hashCode() {} public boolean equals(Object o) {} }",
    """package a; public class Box<E> {
        public E first; public boolean add(E e) {} public void clear() {} public <E> E swap(E e) {}
        public Box<E> all(E... more) {}
    }""",
    "package a; public class Line { private static class Secret {} public static class Open {} }",
    "package a; public @interface Marked {} public interface Face {} public class Fault extends Error {}",
    """package a; public class Util {
        public static int max(int a, int b) {} public static long now() {} public static int limit;
    }""",
    """package b; import static a.Util.max; import static a.Util.now; import static a.Util.limit;
    import static org.junit.Assert.fail;
    class Use { void f() { x.flush(); x.send(1); } }""",
)


@pytest.fixture(scope="module")
def locate():
    session = Predictor().open()
    snapshot = ProjectSnapshot().updated(
        {f"F{n}.java": FileRecord.of(text, JAVA) for n, text in enumerate(PROJECT)}
    )

    def locate(marked):
        text = f"package c; import a.Box; {marked}"
        return session.locate(
            Query(text.replace("¦", ""), text.index("¦"), "Open.java", snapshot, language=JAVA)
        )

    return locate


@pytest.fixture
def offer(locate):
    """What the list makes of a word, whatever its rank would be. None if it is left out."""

    def offer(word, marked):
        ranking = Ranking([word], np.ones(1), np.zeros(1, int), np.zeros(1))
        return next(iter(suggest(locate(marked), ranking, 1).suggestions), None)

    return offer


def in_method(code):
    return f"class A {{ void f(Box<A> box, Box raw) {{ {code} }} }}"


@pytest.mark.parametrize(
    ("marked", "kind", "call"),
    [
        ("record P(int size) { P { if (¦ < 0) {} } }", "field", "no"),
        ("class A { int size() {} int size; void f() { ¦ = 3; } }", "field", "no"),
        ("class A { int size; class B { int size() { return ¦; } } }", "field", "no"),
        ("class A { int size; int size() { return si¦(); } }", "method", "no"),
        ("class A { int size() { return ¦; } }", "method", "empty"),
    ],
)
def test_a_variable_that_shares_a_methods_name_is_not_called(offer, marked, kind, call):
    suggestion = offer("size", marked)
    assert (suggestion.kind, suggestion.call) == (kind, call)


@pytest.mark.parametrize(
    ("word", "code", "call"),
    [
        ("max", "¦", "with_arguments"),
        ("now", "¦", "empty"),
        ("limit", "¦", "no"),
        ("fail", "¦", "with_arguments"),
        ("hashCode", "unknown.¦", "empty"),
        ("equals", "unknown.¦", "with_arguments"),
        ("hashCode", "g(unknown::¦);", "no"),
        ("setName", "unknown.¦", "with_arguments"),
        ("length", "unknown.¦", "no"),
        ("flush", "unknown.¦", "empty"),
        ("send", "unknown.¦", "with_arguments"),
        ("clear", "box.cle¦\n((Runnable) this).run();", "empty"),
        ("clear", "box.cle¦ /* all */ ();", "no"),
    ],
)
def test_brackets(offer, word, code, call):
    assert offer(word, in_method(code)).call == call


@pytest.mark.parametrize(
    ("code", "call"), [("¦", "with_arguments"), ("thing(); ¦", "empty"), ("thing.run(); ¦", "no")]
)
def test_brackets_of_a_static_import_that_is_not_on_the_disk(offer, code, call):
    assert offer("thing", f"import static org.far.Away.thing; {in_method(code)}").call == call


def test_a_static_member_comes_with_its_import(offer):
    suggestion = offer("limit", in_method("¦"))
    assert (suggestion.kind, *suggestion.imports) == ("field", Import("a.Util.limit", static=True))


@pytest.mark.parametrize(
    ("word", "marked"),
    [
        ("Line", "class ¦ {}"),
        ("Line", "enum M { ¦ }"),
        ("Line", "enum M { A, Lin¦ }"),
        ("Line", "enum M { A(1) { }, @Deprecated Lin¦; }"),
        ("Line", in_method("enum M { A, ¦ }")),
        ("Line", "class M<Lin¦> {}"),
        ("Line", "interface Many<T extends Box<T>, ¦> {}"),
        ("Line", "class M { static <¦> void f() {} }"),
        ("max", "class M { int min = g(1, 2), ¦; }"),
        ("max", in_method("int min, ¦;")),
        ("max", in_method("run(ma¦ -> 1);")),
        ("max", in_method("run((ma¦, b) -> 1);")),
        ("max", in_method("run((a, ma¦) -> 1);")),
    ],
)
def test_a_name_being_declared_is_neither_imported_nor_called(locate, offer, word, marked):
    assert sure_meaning(locate(marked), word).needs_import is None
    suggestion = offer(word, marked)
    assert (suggestion.imports, suggestion.call) == ((), "no")


@pytest.mark.parametrize(
    ("word", "marked"),
    [
        ("Line", "enum M { A; ¦ }"),
        ("Line", "enum M { A; void f() {} ¦ }"),
        ("Line", "enum M { A(¦) }"),
        ("Marked", "enum M { A, @¦ B }"),
        ("Line", in_method("enum M { A; ¦ }")),
        ("Line", "class M<T extends ¦> {}"),
        ("Line", "class M extends Box<¦> {}"),
        ("Face", "class M implements B, ¦ {}"),
        ("Line", "class M { Box<¦> box; }"),
        ("Fault", "class M { void f() throws B, ¦ {} }"),
        ("Line", in_method("Object o = new DTO<A, ¦")),
        ("Line", in_method("run((¦) -> 1);")),
        ("limit", in_method("switch (n) { case 1, ¦ -> g(); }")),
        ("max", in_method("run(¦, b -> 1);")),
    ],
)
def test_a_name_used_in_a_similar_place_is_imported(offer, word, marked):
    assert offer(word, marked).imports[0].name.endswith(f".{word}")


@pytest.mark.parametrize(
    ("word", "marked", "detail"),
    [
        ("add", in_method("box.¦"), "(A e): boolean"),
        ("first", in_method("box.¦"), "A"),
        ("all", in_method("box.¦"), "(A... more): Box<A>"),
        ("swap", in_method("box.¦"), "(E e): E"),
        ("add", in_method("raw.¦"), "(E e): boolean"),
        ("add", "class A extends Box<Box<A>> { void f() { ¦ } }", "(Box<A> e): boolean"),
    ],
)
def test_details_have_the_receivers_type_arguments(offer, word, marked, detail):
    assert offer(word, marked).detail == detail


def test_a_private_class_of_another_file_is_left_out(offer):
    assert offer("Secret", in_method("new ¦")) is None
    assert offer("Open", in_method("new ¦")).imports[0] == Import("a.Line.Open")
    assert offer("Secret", "class A { class ¦ {} }").word == "Secret"
    assert offer("Secret", "class A { class Secret {} ¦ }").kind == "class"
