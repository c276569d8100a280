import pytest

from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.limits import MAX_NEARBY


def locals_of(semantics):
    return [name for name in semantics.nearby if semantics.names[name].origin == "local"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("int a = 1, b; String c; ¦", "c b a"),
        ("{ int gone; } int a; ¦ int later;", "a"),
        ("int a = ¦", ""),
        ("for (int i = 0; i < 1; i++) { ¦", "i"),
        ("for (int i = 0; i < ¦", "i"),
        ("for (int i = 0; i < 1; i++) g(i); ¦", ""),
        ("try (Reader in = open()) { ¦", "in"),
        ("try (Reader in = open()) { } catch (A | B failure) { ¦", "failure"),
        ("g(x -> x, (a, b) -> ¦", "b a"),
        ("g((String a) -> { ¦", "a"),
        ("if (o instanceof String s) { ¦", "s"),
        ("if (o instanceof String s) { } ¦", ""),
        ("if (!(o instanceof String s)) return; ¦", "s"),
        ("if (!(o instanceof String s)) { ¦", ""),
        ("if (!(o instanceof String s)) g(¦", ""),
        ("if (!(o instanceof String s)) { } else { ¦", "s"),
        ("if (!(o instanceof String s) || ¦", "s"),
        ("if (o instanceof String s || ¦", ""),
        ("if (o instanceof String s) { } else { ¦", ""),
        ("if (o instanceof String s) { g(); } else { g(); return; } ¦", "s"),
        ("if (o instanceof String s) g(); else throw e; ¦", "s"),
        ("if (o instanceof String s) { } else { g(); } ¦", ""),
        ("if (!(o instanceof String s)) { g(); } ¦", ""),
        ("if (!(o instanceof String s)) { try { return; } finally { g(); } } ¦", "s"),
        ("if (!(o instanceof String s) || !(p instanceof Box(var b))) { return; } ¦", "b s"),
        ("if (!(o instanceof String s) && g()) { return; } ¦", ""),
        ("while (!(o instanceof String s)) { g(); } ¦", "s"),
        ("g(o instanceof String s ? ¦", "s"),
        ("g(o instanceof String s ? 1 : ¦", ""),
        ("g(!(o instanceof String s) ? 1 : ¦", "s"),
        ("switch (o) { case byte[] b when p instanceof String s -> ¦", "s b"),
        ("switch (o) { case byte[] b -> g(); default -> ¦", ""),
        ("for (String s : all) if (g()) { } else ¦", "s"),
        ("class Node<T> implements Comparable<¦", "Node T"),
        ("record Pair(int a, List<¦", "a Pair"),
        ("boolean b = !(o instanceof String s); ¦", "b"),
        ("int a, b; new Runnable() { String a; public void run() { ¦", "b"),
        ("switch (o) { case String s -> g(s); case Point(int x, var y) when x > 0 -> ¦", "y x"),
        ("Map<String, List<int[]>> a = new HashMap<String, List<int[]>>(), b; ¦", "b a"),
        ("g(a < b, c > d); ¦", ""),
        ("g()\n String after = null; ¦", "after"),
        ('String a = "{ int no; "; /* int never; } */ ¦', "a"),
    ],
)
def test_locals_nearest_first(semantics_at, code, expected):
    assert locals_of(semantics_at(f"class A {{ void f() {{ {code}")) == expected.split()


def test_kinds_types_and_origins(semantics_at):
    semantics = semantics_at(
        """package app; import java.util.List; import static app.Tools.*;
        class Outer { int far; class A extends Base { int near;
            <T> void f(List<T> given) { var text = "x"; ¦ } } }
        class Sibling {}""",
        "package app; class Base { int handed; } class Tools { static void tool() {} }",
    )
    expected = {
        "text": ("local", "local"),
        "given": ("local", "parameter"),
        "T": ("local", "type_parameter"),
        "near": ("own", "field"),
        "handed": ("inherited", "field"),
        "toString": ("object", "method"),
        "far": ("outer", "field"),
        "Sibling": ("file", "class"),
        "List": ("import", "interface"),
        "tool": ("import", "method"),
        "Base": ("package", "class"),
        "String": ("java.lang", "class"),
    }
    names = semantics.names
    assert {name: (names[name].origin, names[name].symbols[0].kind) for name in expected} == expected
    assert set(expected) <= set(names)
    assert names["text"].symbols[0].type == TypeRef("java.lang.String")
    assert (semantics.enclosing_type, semantics.enclosing_method) == ("A", "f")
    assert semantics.nearby and not {"toString", "Base", "String", "Map"} & set(semantics.nearby)


@pytest.mark.parametrize("inside", ["static void f() { ¦ }", "static class B { void f() { ¦ } }"])
def test_static_code_sees_no_instance(semantics_at, inside):
    names = semantics_at(f"class A {{ int each; static int shared; {inside} }}").names
    assert "shared" in names
    assert "each" not in names


def test_a_method_outside_any_class(semantics_at):
    assert locals_of(semantics_at("int f(int retryLimit) { return ¦ }")) == ["retryLimit"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "unfinished",
    [
        "void f() {\n        if (g(¦\n            g();\n        }\n    }",
        "void f() {\n        if (a) { ¦\n    }",
        "void f(¦\n        g();\n    }",
        "private int ¦",
        "int x = ¦",
    ],
)
def test_members_below_survive_half_written_code(semantics_at, unfinished, line_end):
    text = f"\ufeffclass A {{\f\n    {unfinished}\n    int below;\n    void last() {{\n    }}\n}}\n"
    names = semantics_at(text.replace("\n", line_end)).names
    assert names["below"].origin == names["last"].origin == "own"


def test_nearby_is_bounded_but_names_are_not(semantics_at):
    fields = "".join(f"int field{number};" for number in range(500))
    semantics = semantics_at(f"class A {{ {fields} void f(int given) {{ ¦ }} }}")
    assert len(semantics.nearby) == MAX_NEARBY
    assert semantics.nearby[0] == "given"
    assert "field499" in semantics.names


@pytest.mark.parametrize(
    ("text", "place", "declaring"),
    [
        ("¦", "top", None),
        ("package a.¦", "import", None),
        ("class A extends ¦", "top", None),
        ("class A { private ¦", "members", None),
        ("class A { @Deprecated private List<B> ¦", "members", TypeRef("List", (TypeRef("B"),))),
        ("class A { static <T> T ¦", "members", TypeRef("T")),
        ("class A { @Override ¦", "members", None),
        ("class A { void f(int a, B... ¦", "parameters", TypeRef("B", dimensions=1)),
        ("record A(int ¦", "parameters", TypeRef("int")),
        ("class A { int a = g(¦", "code", None),
        ("class A { void f() { for (B ¦", "code", TypeRef("B")),
        ("class A { void f() { g(LIMIT ¦", "code", None),
        ("class A { void f() { return B ¦", "code", None),
        ("class A { void f() { if (a instanceof B ¦", "code", TypeRef("B")),
        ("class A { void f() { new B() { void ¦", "members", TypeRef("void")),
        ("enum A { ONE(¦", "code", None),
    ],
)
def test_place_and_declaring(semantics_at, text, place, declaring):
    semantics = semantics_at(text)
    assert (semantics.place, semantics.declaring) == (place, declaring)
