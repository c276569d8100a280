import pytest

from foretype_models.java.imports.layout import import_insertion
from foretype_models.java.imports.needed import import_for
from foretype_models.java.syntax.declarations import Import
from foretype_models.java.syntax.outline import outline
from foretype_models.java.types.index import TypeIndex

LIBRARY_TYPES = """java.lang.String java.util.List java.awt.List java.util.Date java.sql.Date java.io.File
    org.w3c.dom.Node javafx.scene.Node org.json.Json org.tool.shaded.json.Json""".split()  # noqa: SIM905


class NamesOnly:
    def find(self, qualified_name):
        return None

    def named(self, simple_name):
        return tuple(name for name in LIBRARY_TYPES if name.endswith(f".{simple_name}"))


def needed(name, file="", *project):
    index = TypeIndex(NamesOnly()).updated({str(key): outline(text) for key, text in enumerate(project)})
    return import_for(name, outline(f"package app; {file}"), index)


@pytest.mark.parametrize(
    ("name", "file", "expected"),
    [
        ("File", "", "java.io.File"),
        ("List", "", "java.util.List"),
        ("List", "import java.awt.Button;", "java.awt.List"),
        ("List", "import java.awt.Button; import java.util.Map;", "java.util.List"),
        ("Node", "import javafx.stage.Stage;", "javafx.scene.Node"),
        ("Json", "", "org.json.Json"),
    ],
)
def test_chooses_among_library_types(name, file, expected):
    assert needed(name, file) == Import(expected)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("String", ""),
        ("Unheard", ""),
        ("Node", "import org.other.Thing;"),
        ("List", "import my.List;"),
        ("List", "import java.awt.*;"),
        ("File", "class File {}"),
        ("File", "class A { enum File {} }"),
    ],
)
def test_adds_nothing_for_a_visible_unknown_or_ambiguous_name(name, file):
    assert needed(name, file) is None


def test_follows_the_projects_habit():
    project = ("import java.sql.Date;", "import java.sql.Date;", "import java.util.Date;")
    assert needed("Date", "", *project) == Import("java.sql.Date")
    assert needed("Date", "import java.util.Map;", *project) == Import("java.util.Date")


def test_prefers_a_project_type_that_it_may_import():
    assert needed("File", "", "package store; public class File {}") == Import("store.File")
    assert needed("File", "", "package store; class File {}") == Import("java.io.File")
    assert needed("File", "", "public class File {}") == Import("java.io.File")
    assert needed("File", "", "package app; class File {}") is None


@pytest.mark.parametrize(
    ("name", "counted", "declared", "expected"),
    [
        ("Ledger", "a.old.Ledger", "package a.fresh; public class Ledger {}", "a.fresh.Ledger"),
        ("Ledger", "app.Ledger", "package fresh; public class Ledger {}", "fresh.Ledger"),
        ("Ledger", "com.a.old.Ledger", "package com.a; public class Ledger {}", "com.a.Ledger"),
        ("Test", "org.junit.Test", "package a; public class Test {}", "org.junit.Test"),
        ("Gone", "a.Outer.Gone", "package a; public class Outer {}", None),
        ("Hidden", "a.Outer.Hidden", "package a; class Outer { public class Hidden {} }", None),
        ("check", "static a.old.Util.check", "package a; public class Util {}", None),
        ("check", "static a.Util.check", "package a; public class Util {}", None),
        ("check", "static a.Util.check", "package a; public class Util extends Base {}", "a.Util.check"),
        ("check", "static a.Util.check", "package a; class Util { public static void check() {} }", None),
        ("check", "static a.Util.check", "package a; public class Util { static void check() {} }", None),
        ("check", "static app.Util.check", "package app; class Util { static int check; }", "app.Util.check"),
    ],
)
def test_a_counted_import_must_still_exist_and_be_accessible(name, counted, declared, expected):
    found = needed(name, "", f"import {counted};", declared)
    assert (found and found.name) == expected


def test_a_nested_type_needs_no_import_in_a_subclass():
    base = "package app; public class Base { public enum Mode {} }"
    assert needed("Mode", "", base) == Import("app.Base.Mode")
    assert needed("Mode", "class A extends Base {}", base) is None


def test_imports_a_static_member_as_the_project_does():
    project = (
        "import static org.truth.Truth.assertThat;",
        "package app; class Checks { static void assertThat() {} }",
    )
    assert needed("assertThat", "", *project) == Import("org.truth.Truth.assertThat", static=True)
    assert needed("assertThat", "import static org.truth.Truth.*;", *project) is None
    assert needed("assertThat", "import static app.Checks.*;", *project) is None
    assert needed("assertThat", "class A { void assertThat() {} }", *project) is None


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "marked",
    [
        "import a.A;\n«import b.B;\n»import c.C;\n",
        "package p;\n\n«import a.A;\n»import b.B;\n",
        "import a.A; // why\n«import b.B;\n»\nclass X {}",
        "import a.A;«\nimport b.B;»",
        "import a.A;«\nimport b.B;» class X {}\n",
        "import a.A;«\nimport b.B;» /* a\nb */",
        "import org.A;\n\nimport java.io.File;\n«import java.util.List;\n»",
        "import java.io.File;\n\n«import com.A;\n»import org.A;\n",
        "import com.A;\nimport java.io.File;\n«import net.A;\n»import org.A;\n",
        "import org.A;\n\nimport javax.swing.Box;\n«import java.io.File;\n»import java.util.List;\n",
        "import z.Z;\n\nimport static a.A.a;\n«import static b.B.b;\n»",
        "package p;\n\n«import static z.Z.z;\n\n»import a.A;\n",
        "import static z.Z.z;\n\n«import a.A;\n\n»class X {}",
        "package p;\n\n«import a.A;\n\n»/** Doc. */\nclass X {}",
        "package p;\n«\nimport a.A;\n\n»class X {}",
        "\npackage p;«\n\nimport a.*;»",
        "/* Licence. */\n«\nimport a.A;\n\n»class X {}",
        "// One.\n// Two.\n\n«import a.A;\n\n»/** Doc. */\nclass X {}",
        "«import a.A;\n\n»/** Doc. */\n@Marked\nclass X {}",
        "\ufeff«import a.A;\n\n»class X {}\n",
        "package p;\n\n«import b.B;\n\n»// import a.A;\n/*\nimport c.C;\n*/",
        "@Marked(by = (1))\npackage p;\n\n«import a.A;\n»import b.B;\n",
        "import a.\nimport b.B;\n«import c.C;\n»",
        "import module java.base;\n\nimport a.A;\n«import z.Z;\n»",
    ],
)
def test_puts_the_import_where_the_marks_are(marked, newline):
    if "\n" in marked.partition("«")[0] + marked.partition("»")[2]:
        marked = marked.replace("\n", newline)
    before, added, after = marked.replace("»", "«").split("«")
    name = added.split()[-1].removesuffix(";")
    text = before + after
    at, inserted = import_insertion(text, Import(name.removesuffix(".*"), "static" in added, "*" in name))
    assert text[:at] + inserted + text[at:] == before + added + after


def test_an_empty_file_starts_with_the_import():
    assert import_insertion("", Import("a.A")) == (0, "import a.A;\n\n")
