import pytest

CLASS = """import java.util.*;
    enum Size { SMALL, MEDIUM, LARGE }
    class A {
        boolean done; Size size; List<String> words;
        A(Size initial) {}
        void send(String message, int retries) {}
        String getTitle(String text, int count) { %s }
    }"""


@pytest.mark.parametrize(
    ("code", "expected", "fitting", "hints"),
    [
        ("send(¦", "java.lang.String", {"text", "getTitle"}, ("message",)),
        ("send(text, ¦", "int", {"count"}, ("retries",)),
        ("send(text, text.¦", "int", {"length"}, ("retries",)),
        ("words.add(¦", "java.lang.String", {"text", "getTitle"}, ("element", "add")),
        ("new A(¦", "Size", {"size"}, ("initial",)),
        ("long total = ¦", "long", {"count"}, ("total",)),
        ("this.size = ¦", "Size", {"size"}, ("size",)),
        ("size = done ? size : ¦", "Size", {"size"}, ("size",)),
        ("return ¦", "java.lang.String", {"text", "getTitle"}, ("getTitle",)),
        ("if (¦", "boolean", {"done"}, ()),
        ("while (done && !text.¦", "boolean", {"isEmpty", "equals"}, ()),
        ("if (size == ¦", "Size", {"size"}, ("size",)),
        ("for (String word : ¦", "java.lang.Iterable", {"words"}, ("word",)),
        ("List<String> more = new ¦", "java.util.List", {"List"}, ("more",)),
    ],
)
def test_expected_type(semantics_at, code, expected, fitting, hints):
    semantics = semantics_at(CLASS % code)
    assert (semantics.expected.name, semantics.fitting, semantics.hints) == (expected, fitting, hints)


def test_nothing_is_expected_of_a_statement(semantics_at):
    semantics = semantics_at(CLASS % "send(text, 1); ¦")
    assert (semantics.expected, semantics.fitting, semantics.hints) == (None, set(), ())


@pytest.mark.parametrize(
    "code",
    [
        "switch (size) { case SMALL: break; case ¦",
        "switch (size) { case SMALL, ¦",
        "switch (size) { case SMALL -> { } case ¦",
    ],
)
def test_cases_left(semantics_at, code):
    semantics = semantics_at(CLASS % code)
    assert semantics.called_for == {"MEDIUM", "LARGE"}
    assert semantics.names["LARGE"].symbols[0].kind == "enum_constant"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("class A implements Job {\n @Override public void ¦\n public void stop() {}\n}", {"start"}),
        ("class A implements Job { @Override public int ¦", {"priority"}),
        ("class A implements Job { public int ¦", set()),
        ("class A implements Job { @Override public void start(¦", {"String"}),
        ("class A implements Job { @Override public void start(String ¦", {"reason"}),
        ("class A { Object task = new Runnable() { @Override public void ¦", {"run"}),
        ("@Retry(times = 2, ¦) class A {}", {"delay"}),
    ],
)
def test_called_for(semantics_at, text, names):
    others = """interface Job { void start(String reason); void stop(); int priority(); }
        @interface Retry { int times(); long delay() default 0; }"""
    assert semantics_at(text, others).called_for == names
