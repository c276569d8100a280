"""What is left of a text that is proposed at the cursor, with no model taking part."""

from random import Random

import pytest

from foretype_models.completion.ghost.site import site_at
from foretype_models.experts.context import Query
from foretype_models.languages.java.checking.check import longest_valid_start
from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.jdk import jdk_archives
from foretype_models.languages.java.syntax.grammar import viable_length
from foretype_models.project.snapshot import ProjectSnapshot
from support.fixed_expert import reciting

CLASS = """import java.util.*;
class A {
  final String host;
  final List<String> steps = new ArrayList<>();
  Set<String> tags;
  int size() {
    return 0;
  }
  void use(int count, String name) {}
  %s
}
"""
METHOD = "int f(List<String> names, int n, final long id) {\n    %s\n  }"


@pytest.fixture(scope="module")
def accept():
    """The file once what is left of the text is accepted, or None if nothing is."""
    session, snapshot = reciting().open(), with_library(ProjectSnapshot(), ArchiveLibrary(jdk_archives()))

    def accept(marked, proposed):
        text = marked.replace("¦", "")
        site = site_at(session, Query(text, marked.index("¦"), "A.java", snapshot, language=JAVA))
        checked = site and longest_valid_start(site, proposed)
        for start, end, new in sorted(checked.suggestion.edits, reverse=True) if checked else ():
            text = text[:start] + new + text[end:]
        return checked and text

    return accept


@pytest.mark.parametrize(
    "code",
    [
        "int a = b >> c >>> d; a >>= 1; List<List<a>> b = (c) -> new int[] {1}; a.<b>c(d::new); x = a <",
        "switch (a) { case B b when c -> d + 1; case null, default -> { yield 1; } } try (var é = f()) {",
        "} @interface B { int c() default 1; } non-sealed class C permits",
        "if (a) b(); else c++; do { ¦else",
        "a(b)¦);",
        "a + b¦; c();",
        "try { } catch (¦catch (E e) {",
    ],
)
def test_the_grammar_stops_at_the_first_token_that_cannot_follow(code):
    code = "class A { void f() { " + code
    assert viable_length(lex(code.replace("¦", " "))) == len(lex(code.partition("¦")[0]))


@pytest.mark.parametrize(
    "proposed",
    [
        'use(n, "a; b"); // both',
        "names.removeIf(name -> name.isEmpty());",
        "for (String name : names) {\n      use(n, name);\n    }",
        "tags = new HashSet<>(names);",
        "return n > 0 ? size() : -1;",
        "long all = names.stream().map(String::trim).",
        'use(n,¦ "unclosed',
        "use(n,¦ lost);",
        "names.¦lost();",
        "names.size¦;",
        "n = names.¦size + 1;",
        "use(n,¦ n);",
        "use(¦n);",
        "tags =¦ names;",
        "int small =¦ id;",
        "if (¦n) {",
        "return¦ names;",
        "return¦;",
        "throw¦ names;",
        "return n;¦ size();",
        "size();¦ size();",
        "size()¦);",
        "size();¦ } void g() {",
        "¦host = null;",
        "¦id++;",
        "¦Integer.MAX_VALUE = n;",
        "if (!¦n) {",
        "if (n > 0 &&¦ id) {",
        "if (n¦ && names.isEmpty()) {",
        "if (n ==¦ null) {",
        "if (host !=¦ n) {",
        "if (n < 0 == names.isEmpty() || tags != names && !(n >= id)) {",
        "n +=¦ host;",
        "Object all = names¦[0];",
        "Object twice = host¦ * 2;",
        "Object cast = (Integer)¦ host;",
        "n = (int) (Object) id - -n;",
        "for (Integer each :¦ names) {",
        "for (char each :¦ host) {",
        "names.removeIf(name ->¦ name.length());",
        "names.forEach(name ->¦ n++);",
        "n =¦ 2.5;",
        "byte small = 20;",
        "n =¦ n > 0 ? host : 1;",
        "Long boxed = n > 0 ? 0 : id;",
        "String[] all = {host,¦ n};",
        "List<Object> all =¦ names;",
        "List<? extends Object> all = names;",
        "¦break;",
        "while (n > 0) if (n > id) break;",
        "Thread.¦sleep(1);",
        "¦throw new Exception();",
        "try {\n      Thread.sleep(1);\n    } catch (InterruptedException e) {\n      n++;\n    }",
        "Object copy = new int[0].clone();",
        "int later;¦ n = later + 1;",
        "int later;\n    later = n;\n    n = later + 1;",
        "int own =¦ own + 1;",
        "List<¦int> all;",
        "List<int[]> all;",
        "use(¦size, null);",
        "¦n();",
        "Object task = new¦ Runnable();",
        "Object task = new Runnable() {",
        "Object all = new Runnable[n];",
        "Object entry = new AbstractMap.SimpleEntry<>(n, n);",
        "// nothing yet",
        "/* one\n     * two */",
        "¦/* unclosed",
    ],
)
def test_it_is_cut_before_its_first_error(accept, proposed):
    left = proposed.partition("¦")[0]
    result = accept(CLASS % (METHOD % "¦"), proposed.replace("¦", ""))
    assert result == (CLASS % (METHOD % left) if left else None)


@pytest.mark.parametrize(
    ("code", "proposed"),
    [
        ("int sum;\n    ¦", "n =¦ sum;"),
        ("int sum;\n if (n > 0) { sum = 1; } else { sum = 2; }\n    ¦", "n = sum;"),
        ("switch (n) {\n      ¦\n }", 'case¦ "a":'),
        ("switch (host) {\n      ¦\n }", "case¦ 2 -> n++;"),
        ("switch (n) {\n      case 2: break;\n      ¦\n }", "case 3,¦ 2:"),
        ("switch (n) {\n      case 2: break;\n      ¦\n }", "case 3, 'a':"),
        ("names.removeIf(¦);", "each -> each.isEmpty()"),
        ("try { size(); } catch (Exception e) {\n      ¦\n }", "throw e;"),
        ("if (n > 0) {\n      n++;\n    ¦\n      n--;\n    }", "} else {"),
        ("if (n > 0) {\n      n++;\n    ¦\n      n--;\n    }", "¦}"),
        ("names.stream()\n        ¦\n        .count();", ".sorted()"),
        ("names.stream()\n        ¦\n        .count();", "¦.count();"),
        ('use(n, "a"\n        ¦\n        + "c");', '+ "b"'),
        ('¦\n        + "b");', 'use(n, "a"'),
        ("n = ¦\n        + 1;", "size() *¦ (n"),
        ("use(¦);", "¦// all of it"),
    ],
)
def test_it_is_judged_with_the_lines_around_it(accept, code, proposed):
    left = proposed.partition("¦")[0]
    result = accept(CLASS % (METHOD % code), proposed.replace("¦", ""))
    assert result == (CLASS % (METHOD % code.replace("¦", left)) if left else None)


@pytest.mark.parametrize(
    ("member", "proposed", "is_kept"),
    [
        ("A(String host) { ¦ }", "this.host = host;", True),
        ("A(String host) { host = host.trim(); ¦ }", "this.host = host;", True),
        ("A(String a) { if (a == null) { host = a; } else { ¦ } }", "host = a;", True),
        ("A(String a) { host = a; ¦ }", "this.host = a;", False),
        ("A(String a) { ¦\n this.host = null; }", "this.host = a;", False),
        ("A(String a) { this(); ¦ }", "this.host = a;", False),
        ("A(List<String> steps) { ¦ }", "this.steps = steps;", False),
        ("record B(int a, int b) { B(int a, int b) { ¦ } }", "this.a = a;", True),
        ("record B(int a, int b) { B(int a) { ¦ } }", "this.a = a;", False),
    ],
)
def test_a_final_field_gets_one_value(accept, member, proposed, is_kept):
    assert accept(CLASS % member, proposed) == (CLASS % member.replace("¦", proposed) if is_kept else None)


@pytest.mark.parametrize(
    ("line", "proposed", "result"),
    [
        ("use(si¦);", "size(), null);", "use(size(), null);"),
        ("use(si¦, null);", "size(), names.get(0));", "use(size(), null);"),
        ("use(na¦, null);", "names.size()", "use(names.size(), null);"),
        ("use(na¦, null);", "names", None),
        ("use(na¦)", "names.indexOf(", "use(names)"),
        ("if (na¦.isEmpty()) {}", "names != null", "if (names.isEmpty()) {}"),
        ("n = names.to¦() ? 0 : 1;", "toArray", None),
        ("if (n > i¦ {\n }", "id) { }", "if (n > id) {\n }"),
        ("n = si¦ + 1;", "size() * 2; size();", "n = size() * 2 + 1;"),
        ("use(n, names.to¦.trim());", "toArray()", None),
        ("use(n, names.to¦.trim());", "toString()", "use(n, names.toString().trim());"),
        ("Object a = names.to¦()[0];", "toString", None),
        ("List<In¦> all = names;", "Integer", None),
        ("n = names.si¦;", "size", None),
        ("throw new Err¦;", "Error", None),
        ("throw new Err¦;", "Error(); size();", "throw new Error();"),
        ("for (St¦ name : names) {}", "String each : names) {", "for (String name : names) {}"),
        ("try { } ¦\n catch (Error e) { }", "catch (", None),
        ("if (n > 0) { } ¦\n else { }", "size();", None),
        ("names.st¦\n .count();", "stream().count();", "names.stream()\n .count();"),
        ("¦\n size();", "return n;", None),
        ("¦\n size();", "n++; size();", "n++;\n size();"),
        ("wh¦ // why", "while (n > 0) { n--; }", "while (n > 0) // why"),
        ('use(n, "a¦");', '"ab");', 'use(n, "ab");'),
    ],
)
def test_it_fits_the_code_after_the_cursor(accept, line, proposed, result):
    assert accept(CLASS % (METHOD % line), proposed) == (result and CLASS % (METHOD % result))


@pytest.mark.parametrize(
    ("member", "proposed", "result"),
    [
        ("¦", "int tags;", "int"),
        ("¦", "void use(int a, String b) {}", "void"),
        ("¦", "void use(int a) {}", "void use(int a) {}"),
        ("¦", "int g() {}", "int g() {"),
        ("¦", "@Override public int length() {", "@Override public int"),
        ("¦", "@Override public int hashCode(int a) {", "@Override public int"),
        ("¦", "@Override public int hashCode() {", "@Override public int hashCode() {"),
        (
            "class B extends Lost { ¦ }",
            "@Override void g() {}",
            "class B extends Lost { @Override void g() {} }",
        ),
        ("¦", "<T> T g() { return host; }", "<T> T g() {"),
        ("pu¦ void g() {}", "public", "public void g() {}"),
        ("void g() { Thread.sl¦ }", "sleep(1);", "void g() { Thread.sleep(1); }"),
        ("void g() throws Exception { ¦ }", "wait();", "void g() throws Exception { wait(); }"),
    ],
)
def test_a_member_is_new_returns_its_value_and_declares_what_it_throws(accept, member, proposed, result):
    assert accept(CLASS % member, proposed) == CLASS % result


def test_it_makes_no_array_of_what_the_dots_repeat(accept):
    assert accept(CLASS % "void g(St¦... all) {}", "String[] all) {") == CLASS % "void g(String... all) {}"


def test_the_first_imports_of_a_file_stand_together_and_in_order(accept):
    result = accept("package a;\n\nclass A {\n  ¦\n}\n", "Set<String> all = new HashSet<>();")
    assert result.startswith("package a;\n\nimport java.util.HashSet;\nimport java.util.Set;\n\nclass A {")


def test_a_static_import_names_a_method_without_calling_it(accept):
    line = "import static java.lang.Math.abs;"
    assert accept("¦\nclass A {}\n", line) == f"{line}\nclass A {{}}\n"


def test_it_brings_its_imports(accept):
    result = accept(CLASS % (METHOD % "¦"), "Instant now = Instant.now();")
    assert result.count("import java.time.Instant;") == 1 and "Instant now = Instant.now();" in result


@pytest.mark.parametrize("style", [{}, {"\n": "\r\n"}, {"\t": "   "}])
@pytest.mark.parametrize(
    ("marked", "proposed", "result"),
    [
        (
            "\tint a()\n\t{\n\t\treturn 0;\n\t}\n\tint ¦",
            "b(int n) { if (n > 0) { n--; } else { n++; } return n; }",
            "b(int n)\n\t{\n\t\tif (n > 0)\n\t\t{\n\t\t\tn--;\n\t\t}\n\t\telse\n\t\t{\n\t\t\tn++;\n\t\t}"
            "\n\t\treturn n;\n\t}",
        ),
        (
            "\tint a() {\n\t\treturn 0;\n\t}\n\tint ¦",
            "b()\n{\n// first\n    /* and\n * second */\n\n        return 0 // none\n+ 1;\n}",
            "b() {\n\t\t// first\n\t\t/* and\n\t\t * second */\n\n\t\treturn 0 // none\n\t\t\t\t+ 1;\n\t}",
        ),
        ("\tint a() { return 0; }\n\tint ¦", "b() {\n  return 1;\n}", "b() { return 1; }"),
        ("\tint a;\n¦", "int[] b = {0, 1}; int c;", "\tint[] b = {0, 1};\n\tint c;"),
        ("\tint a;\n¦", "// b\nint b;", "\t// b\n\tint b;"),
        ("\tint a;¦", "\nint b;", "\n\tint b;"),
    ],
)
def test_it_is_laid_out_as_the_file_is(accept, marked, proposed, result, style):
    def file(members):
        return f"class A\n{{\n{members}\n}}\n".translate(str.maketrans(style))

    assert accept(file(marked), proposed) == file(marked.replace("¦", result))


def test_whatever_is_proposed_anywhere_only_a_start_of_it_is_added(accept):
    pieces = [*"(){};:,<>?=@\n\r", "a.b", "case", "->", "new", "this", "A", "age", '"a"', "12", "//", "else"]
    random, kept = Random(0), 0
    for _ in range(600):
        above, below, proposed = (
            " ".join(random.choices(pieces, k=random.randrange(it))) for it in (25, 4, 9)
        )
        above = random.choice(["", "class A { void f() { "]) + above
        if result := accept(f"{above} ¦ {below}", proposed):
            tokens, start, kept = lex(result), lex(above), kept + 1
            assert any(
                tokens == start + lex(proposed)[:length] + lex(below)[replaced:]
                for length in range(30)
                for replaced in range(4)
            ), (above, proposed, below)
    assert kept > 100
