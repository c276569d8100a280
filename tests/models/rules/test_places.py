"""What cannot stand at the cursor is left out, unless something is unknown."""

import pytest

PROJECT = (
    "package shop; public class Parcel { public void send() {} public static int LIMIT; }",
    "package meta; public @interface Audited { Level level(); String note(); }",
    "package meta; public enum Level { LOW, HIGH }",
    "package far.off; class Local { private static class Secret {} Generated made; }",
    "package shop; class User { void f() { each(item -> 1); class Inside {} } }",
)


@pytest.mark.parametrize(
    ("marked", "ranked", "listed"),
    [
        (
            "class Work { @¦ void f() {} }",
            "Parcel Audited String f Override int interface",
            "Audited Override interface",
        ),
        ("class Work { void f(@¦ int a) {} }", "Parcel Deprecated", "Deprecated"),
        ("@¦\nclass Work {}", "Parcel Deprecated", "Deprecated"),
        ("class Work { @Aud¦\n}", "AudioFormat", "Audited"),
        ("class Work { @java.lang.¦ void f() {} }", "String Override", "Override"),
        ("import meta.*; class Work { int n; @Audited(¦) int m; }", "n level value note", "level note"),
        ("class Work implements ¦ {}", "String Runnable", "Runnable"),
        ("class Work { void f() throws ¦ {} }", "String f Exception", "Exception"),
        ("class Work { int n; ¦ }", "n String Lists void", "String void"),
        ("class Work { int n; void f(¦) {} }", "n f String final", "String final"),
        ("class Work<T> { int n; java.util.List<¦> all; }", "n T U String", "T String"),
        ("int n = 0; Object o = new ¦", "n run String return int", "String int"),
        ("Object o = new ¦();", "Runnable Number String", "String"),
        ("class Work { interface Api { interface V1 { class Call {} } } Object o = new ¦(); }", "Api", "Api"),
        ("Object o = new ¦() {};", "Runnable Number String", "Runnable Number String"),
        ("Object o = new ¦[2];", "Runnable String", "Runnable String"),
        ("import java.util.*; class Work { Object o = new ¦<>(); }", "Map AbstractMap", "AbstractMap"),
        ("int n = 0; if (this instanceof ¦)", "n String", "String"),
    ],
)
def test_only_types_of_the_right_kind(editor, marked, ranked, listed):
    assert editor.words(marked, ranked, *PROJECT) == listed


@pytest.mark.parametrize(
    ("member", "listed"),
    [
        ("void f() { ¦ }", "own get shared this"),
        ("static void f() { ¦ }", "shared"),
        ("static void f() { Runnable r = () -> { ¦ }; }", "shared"),
        ("static void f(int own) { ¦ }", "own shared"),
        ("static int other = ¦;", "shared"),
        ("static { ¦ }", "shared"),
        ("static class Nested { void f() { ¦ } }", "shared this"),
        ("class Inner { void f() { ¦ } }", "own get shared this"),
        ("interface Nested { int A = ¦; }", "shared"),
        ("enum Nested { A(¦) }", "shared"),
        ("Work(int n) { this(¦); }", "shared"),
        ("static class Nested { int own; Nested() { super(¦); } }", "shared"),
    ],
)
@pytest.mark.parametrize("header", ["class Work", "class Work extends Unknown"])
def test_no_instance_member_in_static_code(editor, header, member, listed):
    marked = f"{header} {{ int own; int get() {{}} static int shared; {member} }}"
    assert editor.words(marked, "own get shared this") == listed


@pytest.mark.parametrize(
    ("marked", "listed"),
    [
        ("class Work { void f(int here) { ¦ } void g(int there) {} }", "here"),
        ("class Work { void f() { { int there; } int here; ¦ } }", "here"),
        ("class Work { void f(int here) { later(); ¦ } }", "here later"),
        ("class Work extends Unknown { void f(int here) { ¦ } }", "here there later Lists LIMIT"),
        ("class Work { void f(int here) { ¦", "here there later Lists LIMIT"),
        ("import static gone.Away.*; class Work { void f(int here) { ¦ } }", "here there later LIMIT"),
        ("import gone.*; class Work { void f(int here) { ¦ } }", "here Lists LIMIT"),
    ],
)
def test_a_name_out_of_scope_is_offered_only_if_the_scope_is_partly_unknown(editor, marked, listed):
    assert editor.words(marked, "here there later Lists LIMIT", *PROJECT) == listed


def test_types_out_of_reach_are_left_out_but_generated_ones_stay(editor):
    assert editor.words("¦", "Local Secret Inside T Generated Parcel", *PROJECT) == "Generated Parcel"


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("g(item -> 1); java.util.List.of().forEach(¦)", "item"),
        ("gone().each(¦)", "item"),
        ("Math.abs(¦)", ""),
        ("g(item -> 1); Object o = (java.util.function.IntConsumer) ¦", "item"),
        ("Math.abs((a, ¦))", "item other"),
    ],
)
def test_a_lambdas_parameter_may_be_a_new_name(editor, code, listed):
    assert editor.words(code, "item other", *PROJECT) == listed


@pytest.mark.parametrize(
    "code",
    [
        "int n = 0; n.¦",
        '"".length().¦',
        "run().¦",
        "(1 + 2).¦",
        "new Parcel().send().¦",
        "int[] a = {}; a[0].¦",
    ],
)
def test_nothing_follows_a_primitive_or_void(editor, code):
    assert editor.words(code, "toString send class new", *PROJECT) == ""


def test_a_primitive_type_has_a_class_literal(editor):
    assert editor.words("Object o = int.¦", "class") == "class"


@pytest.mark.parametrize(
    ("line", "ranked", "listed"),
    [
        ("import java.util.¦", "StreamSupport stream List class", "stream List"),
        ("import java.awt.¦", "LinkedList List", "List"),
        ("import java.util.Map.¦", "of Entry", "Entry"),
        ("import static java.util.Map.¦", "of get", "of"),
        ("import ¦", "static java List class", "static java"),
        ("import org.¦", "junit w3c invented", "junit w3c"),
        ("import gone.away.¦", "Anything", "Anything"),
        ("import module java.¦", "util sql", "sql"),
        ("package shop.¦", "fresh", "fresh"),
    ],
)
def test_an_import_names_what_exists(editor, line, ranked, listed):
    assert editor.words(f"{line};\nclass Work {{}}", ranked, "import org.junit.Test;", *PROJECT) == listed


@pytest.mark.parametrize(
    ("directive", "ranked", "listed"),
    [
        ("¦", "public requires exports String", "requires exports"),
        ("requires java.sql; ¦", "public requires", "requires"),
        ("requires ¦", "meta java transitive static", "java transitive static"),
        ("requires transitive java.¦", "util sql", "sql"),
        ("exports ¦", "java meta", "meta"),
        ("exports meta ¦", "with to", "to"),
        ("uses java.sql.¦", "Driver List", "Driver"),
        ("provides java.sql.Driver with shop.¦", "Parcel Driver", "Parcel"),
    ],
)
def test_module_directives(editor, directive, ranked, listed):
    assert editor.words(f"open module shop.app {{\n {directive}\n}}", ranked, *PROJECT) == listed


USES = """package a; import java.util.*;
class Uses {
    void f(List<String> names, Set<String> set) { names.newer(); Math.newest(); set.stream().gather(); }
    Uses stream() { stream().own(); } void own() {}
    void g(java.awt.Point names) { names.other(); names.each(set -> set.wrong()); field.fromField(); }
    private List<String> field;
}"""


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("List<String> all; all.¦", "newer fromField"),
        ("ArrayList<String> all; all.¦", "newer fromField"),
        ("java.awt.List all; all.¦", ""),
        ("Set<String> all; all.¦", ""),
        ("Set<String> all; all.here(); all.¦", "here"),
        ("Set<String> all; all.stream().¦", "gather"),
        ("Math.¦", "newest"),
    ],
)
def test_a_member_that_the_project_calls_on_the_type_is_never_hidden(editor, code, listed):
    marked = f"import java.util.*; class Work {{ void f() {{ {code} }} }}"
    assert editor.words(marked, "newer newest other wrong fromField here gather own", USES) == listed


@pytest.mark.parametrize(
    ("marked", "ranked", "listed"),
    [
        ("enum Work { OPEN, PAID¦ }", "pathOwnerId PackageIdentifier paid PAID_LATE", "PAID_LATE"),
        ("int gun¦", "getUserName gunner", "gunner"),
        (
            "class Work { @A(attempts = 3) void f(int n) { for (Parcel ¦ } }",
            "attempts n String parcel",
            "parcel",
        ),
        ("int n; new Object() { void f(int ¦", "n", "n"),
    ],
)
def test_a_new_name(editor, marked, ranked, listed):
    assert editor.words(marked, ranked, *PROJECT) == listed


@pytest.mark.parametrize(
    ("label", "listed"),
    [
        ("String s wh¦", "when"),
        ("java.util.List<?> all wh¦", "when"),
        ("Point(int x, int y) wh¦", "when"),
        ("String s when wh¦", "whole"),
        ("String s when s.isEmpty() && wh¦", "whole"),
    ],
)
def test_only_a_guard_follows_a_pattern(editor, label, listed):
    marked = f"boolean whole = true; Object o = null; switch (o) {{ case {label} }}"
    assert editor.words(marked, f"whole {editor.expected(marked)}" + " while" * (listed == "when")) == listed


@pytest.mark.parametrize(
    ("marked", "declaring"),
    [("enum Work { ZZ¦ }", True), ("int zz¦", True), ("g(zz¦ -> 1);", True), ("g(zz¦);", False)],
)
def test_the_list_says_when_a_name_is_being_declared(editor, marked, declaring):
    predictor = editor.predictor
    assert predictor.complete(predictor.open(), editor.query(marked), 10).declaring == declaring


@pytest.mark.parametrize(
    ("test", "listed"),
    [
        ("pay instanceof Voucher(var it, var gift)", "trim"),
        ("pay instanceof Voucher(var code, var it)", "send"),
        ("pay instanceof Box<Parcel>(var it)", "send"),
        ("box instanceof Box(var it)", "trim"),
        ("pay instanceof Box<Voucher>(Voucher(var code, var it))", "send"),
    ],
)
def test_var_in_a_record_pattern_has_the_components_type(editor, test, listed):
    records = "package shop; record Voucher(String code, Parcel gift) {} record Box<T>(T content) {}"
    code = f"Object pay; Box<String> box; if ({test}) it.¦"
    assert editor.words(code, "trim send", records, *PROJECT) == listed


@pytest.mark.parametrize(
    ("member", "ranked", "listed"),
    [
        ("<T extends Thread> void f(T t) { t.¦ }", "trim start", "start"),
        ("<T extends Thread & Far> void f(T t) { t.¦ }", "trim start", "trim start"),
        ("class In<T extends Thread & Far> { void f(T t) { t.¦ } }", "trim start", "trim start"),
        ("class In {} static void f() { new ¦ }", "In Work", "Work"),
        ("class In {} static void f() { ¦ }", "In", "In"),
        ("class Box<T> { class In {} static <U> void f() { ¦ } }", "In T U", "U"),
        ("class Box<T> { static <T> void f() { ¦ } }", "T", "T"),
        ("class Box<T> { static class Lid<T> { ¦ } }", "T", "T"),
        ("static class Box<T> { Box() { this(Box.<¦>empty()); } }", "T", "T"),
        ("@Marked(1) <T> ¦", "T U", "T"),
        ("int a; int b = g(¦); int c; static int d;", "a b c d", "a d"),
        ("static int a; static int b = ¦; static int c;", "a b c", "a"),
        ("class In {} static class Out {} void f(Work w) { w.new ¦ }", "Out String In", "In"),
        ("void f() { new Object() { void own() { g(); } }.¦ }", "own g f toString", "own toString"),
        ("void f() { again: while (true) { ¦ } }", "again f", "f"),
        ("void f() { again: while (true) { break ¦ } }", "again", "again"),
        (
            "Thread pick(Object o) {} <T extends Number> String pick(T t) {} void f() { pick(this).¦ }",
            "trim start",
            "start",
        ),
        (
            "Thread pick(Number n) {} String pick(Object o) {} void f() { pick(1).¦ }",
            "trim start",
            "start",
        ),
    ],
)
def test_rarer_places(editor, member, ranked, listed):
    assert editor.words(f"class Work {{ {member} }}", ranked) == listed


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("class Work extends ¦ {}", "Number"),
        ("public non-sealed class Work extends ¦ {}", "Number"),
        ("interface Work extends ¦ {}", "Runnable Cloneable"),
        ("sealed interface Work extends ¦ {}", "Runnable Cloneable"),
        ("class Work implements Runnable, ¦ {}", "Cloneable"),
        ("class Work<T extends ¦> {}", "Work Runnable Cloneable Number Override"),
        ("class Work extends Number ¦ {}", ""),
    ],
)
def test_a_supertype_is_of_the_right_kind_and_is_named_once(editor, code, listed):
    assert editor.words(code, "Work Runnable Cloneable Number Override") == listed


@pytest.mark.parametrize(
    ("clauses", "listed"),
    [
        ("catch (IllegalArgumentException e) {} catch (¦", "RuntimeException"),
        (
            "catch (NumberFormatException e) {}\r\n\tcatch (¦ e) {}",
            "IllegalArgumentException RuntimeException",
        ),
        ("catch (RuntimeException | ¦ e) {}", ""),
        ("catch (Unknown e) {} catch (¦", "NumberFormatException IllegalArgumentException RuntimeException"),
    ],
)
def test_an_exception_is_not_caught_twice(editor, clauses, listed):
    ranked = "NumberFormatException IllegalArgumentException RuntimeException"
    assert editor.words(f"try {{ }} {clauses}", ranked) == listed


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("int.¦", "class"),
        ("String s; s.¦", "length"),
        ("String.¦", "class"),
        ("Work.¦", "class this"),
        ("enum Work { Long; Object type = Long.¦ }", "class"),
        ("class Work { class Part {} void f(Work w) { w.¦ } }", "new"),
        ("unknown().¦", "class this new length"),
        ("class Work { @Deprecated(¦) int x; }", ""),
        ("package shop; import java.nothing.¦; class Work {}", ""),
        ("module shop { exports shop to java.¦ }", ""),
    ],
)
def test_keywords_and_guesses_stand_only_where_they_can(editor, code, listed):
    assert editor.words(code, "class this new length") == listed


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("int n = l.¦", "size"),
        ("g(1, l.¦", "size"),
        ("l.¦", "clear size"),
        ("g(() -> l.¦", "clear size"),
        ("g(l::¦", "clear size"),
        ("return ¦", "l"),
    ],
)
def test_no_void_method_stands_where_a_value_is_due(editor, code, listed):
    assert editor.words(f"java.util.List<String> l; {code}", "clear size run l") == listed


def test_a_constant_of_a_later_case_is_not_offered(editor):
    assert editor.words("switch (meta.Level.LOW) { case ¦\n case LOW: }", "LOW HIGH", *PROJECT) == "HIGH"


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("class Work { int size; int count() {} int ¦; }", "count"),
        ("class Work { int size; int count() {} int ¦() {} }", "size"),
        ("class Work { int size; int count() {} int ¦(int n) {} }", "size count"),
        ("class Work { int size; int count() {} int ¦\n }", "size count"),
        ("enum Work { size, ¦ }", "count"),
    ],
)
def test_a_member_is_not_declared_twice(editor, code, listed):
    assert editor.words(code, "size count") == listed


def test_no_final_class_is_extended(editor):
    closed = "package shop; final class Closed {} final class Holder { static class Open {} }"
    assert editor.words("class Work extends ¦ {}", "String Closed Holder Number", closed) == "Holder Number"


def test_a_case_names_what_a_permitted_subtype_can_be(editor):
    types = """package shop; sealed interface Pay permits Cash, Card {}
        interface Counted {} interface Other {}
        record Cash() implements Pay, Counted {} final class Card implements Pay {}"""
    ranked = "Counted Other Record String Card"
    assert editor.words("Pay p; switch (p) { case ¦ }", ranked, types) == "Counted Record Card"
    assert editor.words("Object o; switch (o) { case ¦ }", "byte void") == "byte"


def test_a_subclass_in_another_package_inherits_no_member_of_package_access(editor):
    types = (
        "package shop; public class Base { int near; public int open; }",
        "package far; public class Sub extends shop.Base {}",
    )
    assert editor.words("new far.Sub().¦", "near open", *types) == "open"


def test_a_case_label_is_a_constant(editor):
    code = "class Work { static final char eof = 0; char last; void f(char c) { switch (c) { case ¦ } } }"
    assert editor.words(code, "equals eof last c Character") == "eof Character"
