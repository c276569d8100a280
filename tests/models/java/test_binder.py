import re
from random import Random

import pytest

from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.types.binder import Binder
from foretype_models.text.token_buffer import TokenBuffer

LIBRARY = """package lib; public class Base<T> {
    protected int size; public static int LIMIT; public Base(int a) {} public Base(String a) {}
    public void put(T item) {} public static void check(int a) {} public enum Mode { ON, OFF }
}
public class Other { public int size; public static void check(String a) {} }"""


@pytest.fixture
def binder_of(small_jdk):
    index = small_jdk.updated({"Base.java": outline(LIBRARY)})

    def binder_of(text):
        buffer = TokenBuffer(JAVA)
        buffer.update(text)
        return Binder(buffer, index, "A.java")

    return binder_of


# Occurrences of the marked name with the same number mean the same thing. `?` is unknown.
SAME_AND_DIFFERENT = [
    "class A { int x¹; A(int x²) { this.x¹ = x²; } int x³() { return x¹ + x³(); } }",
    "class A { int x¹; void f() { g(x¹); int x² = x² = 1; { } } void g(int a) { x¹++; } }",
    "class A { int[] x¹; void f() { for (int x² : x¹) if (x² > 0) { } else g(x²); g(x¹); } }",
    "class A { int x¹; void f(Object o) { if (o instanceof String x²) g(x²); else g(x¹); g(x¹); } }",
    "class A { int x¹; void f(Object o) { if (o instanceof String x²) { } else { return; } g(x²); } }",
    "class A { int x¹; void f() { try { } catch (B | C x²) { g(x²); } finally { g(x¹); } } }",
    "class A { int x¹; void f() { g(x² -> x², x¹); x³: for (;;) break x³; } }",
    "class A { int a = 1, x¹, b[] = {x¹}, c = new Object() { int x²; int f() { return x²; } }.hash(x¹); }",
    "class A { void f(int size¹) { new lib.Base<A>(size¹) { int g() { return size²; } }; g(size¹); } }",
    "class A extends lib.Base<A> { int f(lib.Other o) { g(size¹, super.size¹, o.size², u().size?); } }",
    "class A { void f¹(int a) {} void f²(String a) { f¹(1); f²(a); this.f²(a.trim()); f?(u()); } }",
    "class A { void f¹() {} Runnable r = this::f¹; class B { void f²() { f²(); A.this.f¹(); } } }",
    'import static lib.Base.*; import static lib.Other.*; class A { { check¹(1); check²(""); } }',
    "import static lib.Base.LIMIT¹; class A { int a = LIMIT¹ + lib.Base.LIMIT¹; }",
    "enum A { ON¹ { }, B; void f(lib.Base.Mode m) { switch (m) { case ON² -> g(ON¹); } } }",
    "class A { void f() { enum E { X¹, Y; } E e = E.X¹; switch (e) { case X¹: } } int X²; }",
    "record A(int x¹) { A { g(x¹); } int f(A a) { return x¹ + a.x¹ + a.x²(); } }",
    "record A(int x) { A¹ { } A²(String s) { this(s.length()); } A³ f() { return new A³(1); } }",
    "@interface A { int x¹(); } class B { static final int x² = 1; @A(x¹ = x²) void f() {} }",
    "import lib.Other¹; class A { Other¹ Other²; Other¹ f() { return Other² = new Other¹(); } }",
    "@interface M¹ {} @M¹ class A { class M² {} M² m; }",
    "class A<T¹> { T¹ a; <T²> T² f(T² b) {} void g() { class L<T³> extends lib.Base<T³> { T³ c; } } }",
    "class A { void f() { class L¹ implements I<L¹> {} } void g() { class L² implements I<L²> {} } }",
]
MARK = re.compile(r"(\w+?)([¹²³?])")


@pytest.mark.parametrize("marked", SAME_AND_DIFFERENT)
def test_names_are_told_apart_by_their_declarations(binder_of, marked):
    binder, meanings = binder_of(MARK.sub(r"\1", marked)), {}
    for mark in MARK.finditer(marked):
        binding = binder.binding(len(lex(MARK.sub(r"\1", marked[: mark.start()]))))
        assert (binding is not None and binding.certain) == (mark[2] != "?"), marked[: mark.end()]
        if mark[2] != "?":
            assert meanings.setdefault(mark[2], binding) == binding, marked[: mark.end()]
    assert len(set(meanings.values())) == len(meanings)


def test_a_call_is_bound_to_its_owner_and_overload(binder_of):
    binder = binder_of("class A extends lib.Base<A> { A(String s) { super(s); } public void put(A a) {} }")
    constructor = binder.called(binder.tokens.index("super") + 1)
    assert (constructor.kind, constructor.owner) == ("constructor", "lib.Base")
    assert [each.name for each in constructor.parameters] == ["java.lang.String"]
    [(at, put)] = binder.occurrences("put")
    assert binder.declares(at)
    assert [each.qualified_name for each in binder.overridden(put)] == ["lib.Base.put"]


def test_types_and_captures_can_be_asked_anywhere(binder_of):
    binder = binder_of(
        "class A { int n; void f(java.util.List<String> all) { int n = all.get(0).length(); } }"
    )
    use = binder.tokens.index("get") - 2
    assert binder.type_before(use + 6).type.name == "java.lang.String"
    assert binder.look_up("n", use).at == use - 2
    assert binder.look_up("n", use - 3).kind == "field"


def test_half_written_code_raises_nothing(binder_of):
    random, bound = Random(0), 0
    for marked in SAME_AND_DIFFERENT * 8:
        tokens = lex(MARK.sub(r"\1", marked).replace('""', "0"))
        for _ in range(3):
            at = random.randrange(len(tokens))
            tokens[at : at + random.randrange(4)] = random.choices(tokens, k=random.randrange(1, 3))
        binder = binder_of(" ".join(tokens[: random.choice([None, random.randrange(len(tokens))])]))
        for at in range(len(binder.tokens)):
            bound += binder.declares(at) + (binder.binding(at) is not None)
            binder.called(at), binder.type_before(at)
    assert bound > 1000
