"""Static members are offered with their import."""

import pytest

LIBRARIES = (
    """package org.junit; public class Assert {
        public static void assertTrue(boolean b) {} public static void assertNull(Object o) {}
        private static void assertHidden() {} public void assertOwn() {} }""",
    "package org.junit.jupiter.api; public class Assertions { public static void assertTrue(boolean b) {} }",
    "package org.mockito; public class Mockito extends ArgumentMatchers {}",
    "package org.mockito; public class ArgumentMatchers { public static int anyInt() {} }",
)


@pytest.mark.parametrize(
    ("imported", "code", "word", "first"),
    [
        ("static java.lang.Math.max", "mi¦", "min", "java.lang.Math.min"),
        ("static java.time.Month.MAY", "java.time.Month m = JUN¦", "JUNE", "java.time.Month.JUNE"),
        ("org.junit.Test", "assertT¦", "assertTrue", "org.junit.Assert.assertTrue"),
        (
            "org.junit.jupiter.api.Test",
            "assertT¦",
            "assertTrue",
            "org.junit.jupiter.api.Assertions.assertTrue",
        ),
        ("org.junit.Test", "g(anyI¦", "anyInt", "org.mockito.ArgumentMatchers.anyInt"),
    ],
)
def test_a_sibling_or_a_test_librarys_member_is_proposed_and_imported(editor, imported, code, word, first):
    marked = f"import {imported}; class Work {{ void f() {{ {code} }} }}"
    assert word in editor.expected(marked, *LIBRARIES).split()
    assert editor.having("static", marked, word, *LIBRARIES) == word
    assert editor.insertions(marked, word, *LIBRARIES)[0].replace("()", "") == f"{word} {first}"


def test_only_tests_get_the_usual_members_and_only_those_in_reach(editor):
    ranked = "assertNull assertHidden assertOwn"
    assert editor.words("class Work { void f() { as¦ } }", ranked, *LIBRARIES) == ""
    assert (
        editor.words("import org.junit.Test; class Work { void f() { as¦ } }", ranked, *LIBRARIES)
        == "assertNull"
    )
