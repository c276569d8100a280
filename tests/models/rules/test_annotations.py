"""An annotation stands only where its `@Target` allows, and takes only constants."""

import pytest

TARGETED = """package shop; import java.lang.annotation.*; import static java.lang.annotation.ElementType.*;
    @Target(FIELD) @interface Column {} @Target({ElementType.PARAMETER, LOCAL_VARIABLE}) @interface Param {}
    @Target(value = TYPE_USE) @interface Pure {} @interface Any {}"""


@pytest.mark.parametrize(
    ("marked", "listed"),
    [
        ("class Work { @¦ int n; }", "Column Pure Any"),
        ("class Work {\r\n\t@¦\r\n\t@Any(1) public <T> void f() {} }", "Override Any"),
        ("class Work { @¦ java.util.List<String> f() {} }", "Override Pure Any"),
        ("@¦\ninterface Work {} /* class */", "FunctionalInterface Pure Any"),
        ("class Work { void f(@¦ int n) {} }", "Param Pure Any"),
        ("class Work { record Part(@¦ int n) {} }", "Override Column Param Pure Any"),
        ("class Work { java.util.List<@¦ String> all; }", "Pure Any"),
        ("class Work {\n  @¦\n\n  int n; }", "Override FunctionalInterface Column Param Pure Any"),
    ],
)
def test_an_annotation_suits_what_it_annotates(editor, marked, listed):
    assert editor.words(marked, "Override FunctionalInterface Column Param Pure Any", TARGETED) == listed


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("@Deprecated(since = ¦) void g() {}", "FIXED String true"),
        ("@SuppressWarnings({FIXED, ¦}) void g() {}", "FIXED String true"),
        ("@Deprecated(since = Work.¦) void g() {}", "FIXED class"),
        (
            "void g(int given) { final int sure = 1; int loose = 1; @Deprecated(since = ¦) int n; }",
            "FIXED sure String true",
        ),
        ("@interface Named { String value() default ¦; }", "FIXED String true"),
    ],
)
def test_an_annotations_value_is_a_constant(editor, code, listed):
    fields = """static final String FIXED = "a"; static String edition; boolean closed;
        static final Object LOCK = null; static String name() {} static final String LATE = name();
        final String blank;"""
    ranked = "LATE blank edition closed FIXED LOCK name given sure loose String new null this true"
    is_member = "Work.¦" in code
    assert editor.words(f"class Work {{ {fields} {code} }}", ranked + " class" * is_member) == listed


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("@Tag(rank = ¦)", "Tag Level LOW"),
        ("@Tag(rank = Tag.¦)", "Level"),
        ("@Tag(rank = Level.¦)", "LOW"),
        ("@Tag(note = ¦)", ""),
        ("@Tag(of = Tag.¦)", "Level"),
        ("@Tag(note = @¦)", "Tag Deprecated"),
    ],
)
def test_an_enums_element_takes_only_its_constants_and_an_annotations_only_an_annotation(
    editor, code, listed
):
    tag = "package shop;\n"
    tag += "@interface Tag { Level rank(); Deprecated note(); Class of(); enum Level { LOW } int N = 1; }"
    marked = f"import shop.Tag.Level; class Work {{ {code} int n; }}"
    assert {*editor.words(marked, "Tag Level LOW N Deprecated true", tag).split()} == {*listed.split()}
