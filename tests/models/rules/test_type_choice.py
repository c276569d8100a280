"""Which type a name means, and the import that it brings."""

import pytest

RECEIPTS = ("package a; public class Receipt {}", "package b; public class Receipt {}")
PRINTER = (
    "package b; public class Printer { public void print(Receipt it) {} public void file(Ticket it) {} }"
)
TICKETS = ("package shop; public class Ticket {}", "package b; public class Ticket {}")
OLD_TEST = "import org.junit.Test; import static org.junit.Assert.assertEquals; class Old {}"


def file(imports, code):
    return f"{imports} class Work {{ void run(b.Printer printer) {{ {code} }} }}"


def test_each_type_of_a_name_has_an_item_with_its_package(editor):
    items = editor.items("Receip¦ last;", "Receipt", *RECEIPTS)
    assert [(it.detail, it.imports[0].name) for it in items] == [("a", "a.Receipt"), ("b", "b.Receipt")]


@pytest.mark.parametrize(
    ("imports", "code", "word", "first"),
    [
        ("import java.awt.Color;", "Lis¦<String> rows;", "List", "List java.util.List"),
        ("import java.awt.Color;", "Lis¦.of(1);", "List", "List java.util.List"),
        ("import java.awt.*;", "Lis¦<String> rows;", "List", "List java.util.List"),
        ("import java.awt.*;", "Lis¦ rows;", "List", "List"),
        ("import java.awt.*; import java.util.*;", "Lis¦<String> rows;", "List", "List java.util.List"),
        ("import java.awt.*;", "List box; Lis¦<String> rows;", "List", "java.util.List"),
        ("import java.awt.List;", "Lis¦<String> rows;", "List", "java.util.List"),
        ("import java.sql.Connection;", "Arra¦.getLength(null);", "Array", "Array java.lang.reflect.Array"),
        ("", "java.sql.Date day = new Dat¦(0);", "Date", "Date java.sql.Date"),
        ("import java.util.Date;", "java.sql.Date day = new Dat¦(0);", "Date", "java.sql.Date"),
        ("import java.sql.Date;", "java.util.Date day = new Dat¦(0);", "Date", "Date"),
        (
            "import java.util.*;",
            "List<java.sql.Date> days = new ArrayList<Dat¦>();",
            "Date",
            "Date java.sql.Date",
        ),
        ("", "printer.print(new Recei¦());", "Receipt", "Receipt b.Receipt"),
        ("", "printer.file(new Tick¦());", "Ticket", "Ticket b.Ticket"),
        ("", "Tick¦ ticket;", "Ticket", "Ticket"),
    ],
)
def test_the_place_chooses_the_first(editor, imports, code, word, first):
    assert editor.insertions(file(imports, code), word, *RECEIPTS, *TICKETS, PRINTER)[0] == first


def test_an_imported_name_has_one_item(editor):
    assert editor.insertions(file("import java.util.List;", "Lis¦ rows;"), "List") == ["List"]


@pytest.mark.parametrize(
    ("imports", "code", "word", "first"),
    [
        ("import org.junit.jupiter.api.*;", "@Tes¦ int a;", "Test", "Test"),
        ("import org.junit.*;", "@Tes¦ int a;", "Test", "Test"),
        ("import java.util.*;", "@Tes¦ int a;", "Test", "Test org.junit.Test"),
        ("import jakarta.persistence.*;", "Quer¦ query;", "Query", "Query"),
        ("import jakarta.persistence.*;", "ArrayLi¦<A> all;", "ArrayList", "ArrayList java.util.ArrayList"),
        ("import static org.far.Assertions.*;", "assertEq¦();", "assertEquals", "assertEquals"),
        (
            "import static java.lang.Math.*;",
            "assertEq¦();",
            "assertEquals",
            "assertEquals org.junit.Assert.assertEquals",
        ),
    ],
)
def test_no_import_goes_over_a_wildcard_that_may_supply_the_name(editor, imports, code, word, first):
    assert editor.insertions(file(imports, code), word, OLD_TEST)[0] == first


def test_no_import_goes_over_a_type_that_may_be_inherited(editor):
    tab = "package a; public class Tab {}"
    assert editor.insertions("class Work extends Far { Tab first; Ta¦ second; }", "Tab", tab)[0] == "Tab"
    assert editor.insertions("class Work extends Far { Ta¦ second; }", "Tab", tab) == ["Tab a.Tab"]


def test_a_nested_type_needs_no_import_in_a_subclass(editor):
    base = "package shop; public class Base { public enum Mode {} }"
    assert editor.insertions("class Work { Mod¦ mode; }", "Mode", base) == ["Mode shop.Base.Mode"]
    assert editor.insertions("class Work extends Base { Mod¦ mode; }", "Mode", base) == ["Mode"]


def test_a_type_nested_elsewhere_in_the_file_is_qualified(editor):
    assert editor.insertions("class Work { class Box { enum Lid {} } Li¦ lid; }", "Lid") == ["Box.Lid"]


def test_ghost_text_does_not_choose_between_equals(editor):
    assert editor.ghost("Object o = ¦", "Object o = Receipt.class", RECEIPTS[0]) == "Receipt.class a.Receipt"
    assert editor.ghost("Object o = ¦", "Object o = Receipt.class", *RECEIPTS) is None


@pytest.mark.parametrize(
    ("module", "word", "inserted"),
    [
        ("java.base", "ChronoUnit", "ChronoUnit"),
        ("java.sql", "Logger", "Logger"),
        ("java.desktop", "JFrame", "JFrame"),
        ("java.sql", "JFrame", "JFrame javax.swing.JFrame"),
        ("shop.core", "Receipt", "Receipt"),
        ("shop.core", "Connection", "Connection"),
        ("java.base; import module java.desktop", "List", "List java.util.List"),
    ],
)
def test_a_module_import_follows_the_exports(editor, module, word, inserted):
    core = "module shop.core { requires transitive java.sql; exports a; exports b to some.friend; }"
    marked = f"import module {module}; class Work {{ {word}¦ it; }}"
    assert editor.insertions(marked, word, core, *RECEIPTS)[0] == inserted


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("Strin¦ text;", "String"),
        ("import my.List; class Work { Lis¦ all; }", "List"),
        ("class File {} class Work { Fil¦ file; }", "File"),
        ("class Work { enum File {} Fil¦ file; }", "File"),
        ("Time¦ timer;", "Timer"),
        ("import static org.junit.Assert.*; class Work { int n = assertEq¦(); }", "assertEquals"),
        ("import static shop.Timer.*; class Work { int n = assertEq¦(); }", "assertEquals"),
        ("class Work { int assertEquals() {} int n = assertEq¦(); }", "assertEquals"),
    ],
)
def test_a_visible_name_needs_no_import(editor, marked, word):
    neighbour = "package shop; class Timer { static int assertEquals() {} }"
    assert editor.insertions(marked, word, neighbour, OLD_TEST)[0] == word


def test_the_number_of_type_arguments_chooses(editor):
    pairs = ("package a; public class Pair<T> {}", "package b; public class Pair<K, V> {}")
    assert editor.insertions("Pai¦<Map<A, B>> pair;", "Pair", *pairs)[0] == "Pair a.Pair"
    assert editor.insertions("Pai¦<A, B> pair;", "Pair", *pairs)[0] == "Pair b.Pair"


@pytest.mark.parametrize(
    ("code", "word", "imported"),
    [
        ("java.sql.ResultSet rows; Dat¦ day = rows.getDate(1);", "Date", "java.sql.Date"),
        ("Dat¦ day = java.util.Calendar.getInstance().getTime();", "Date", "java.util.Date"),
        ("java.sql.Array[] all; for (Arr¦ each : all) {}", "Array", "java.sql.Array"),
        ("Ent¦<String, String> entry;", "Entry", "java.util.Map.Entry"),
    ],
)
def test_a_variables_type_is_the_one_that_fits_the_rest(editor, code, word, imported):
    assert editor.insertions(code, word)[0] == f"{word} {imported}"


def test_a_compact_file_implies_no_import_before_java_25(editor):
    code = "package shop; /* no class */ void main() { BitS¦ bits; }"
    is_implied = editor.insertions("package shop; class Work { java.lang.IO¦ }", "IO")
    assert editor.insertions(code, "BitSet") == ["BitSet" if is_implied else "BitSet java.util.BitSet"]
