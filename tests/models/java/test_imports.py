import pytest

from foretype_models.languages.java.imports.layout import import_insertion
from foretype_models.languages.java.imports.needed import ranked_imports
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.text.symbols import Import

LIBRARY_TYPES = """java.lang.String java.util.List java.awt.List java.util.Date java.sql.Date java.io.File
    org.w3c.dom.Node javafx.scene.Node org.json.Json org.tool.shaded.json.Json""".split()  # noqa: SIM905


class NamesOnly:
    def find(self, qualified_name):
        return None

    def named(self, simple_name):
        return tuple(name for name in LIBRARY_TYPES if name.endswith(f".{simple_name}"))


def needed(name, file="", *project):
    index = TypeIndex(NamesOnly()).updated({str(key): outline(text) for key, text in enumerate(project)})
    ranked = ranked_imports(name, outline(f"package app; {file}"), index)
    return ranked[0][0] if ranked and ranked[0][1] not in [rank for _, rank in ranked[1:]] else None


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


@pytest.mark.parametrize(("name", "file"), [("Unheard", ""), ("Node", "import org.other.Thing;")])
def test_nothing_is_best_for_an_unknown_or_ambiguous_name(name, file):
    assert needed(name, file) is None


def test_follows_the_projects_habit():
    project = ("import java.sql.Date;", "import java.sql.Date;", "import java.util.Date;")
    assert needed("Date", "", *project) == Import("java.sql.Date")
    assert needed("Date", "import java.util.Map;", *project) == Import("java.util.Date")


def test_prefers_a_project_type_that_it_may_import():
    assert needed("File", "", "package store; public class File {}") == Import("store.File")
    assert needed("File", "", "package store; class File {}") == Import("java.io.File")
    assert needed("File", "", "public class File {}") == Import("java.io.File")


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
        "#!/usr/bin/java --source 17\n«\nimport a.A;\n\n»class X {}",
        "#!/usr/bin/java --source 17\nimport a.A;\n«import b.B;\n»class X {}",
        '///usr/bin/env jbang "$0" "$@" ; exit $?\n//DEPS a:b:1\n«\nimport a.A;\n\n»// Counts.\nclass X {}',
        "// Copyright 2020 X.\n// All rights reserved.\n«\nimport a.A;\n\n»/** Doc. */\nclass X {}",
        "// SPDX-License-Identifier: MIT\n«\nimport a.A;\n\n»class X {}",
        "/** Copyright 2020 X. */\n«\nimport a.A;\n\n»class X {}",
        "// Part of X,\n// under the MIT License.\n«\nimport a.A;\n\n»class X {}",
        "/** Part of X. Copyright (c) Y. */\n«\nimport a.A;\n\n»class X {}",
        "«import a.A;\n\n»/** Checks a licence. */\nclass X {}",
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
