"""What a place expects is proposed, and the mixer is told what speaks for or against each word."""

import pytest

PROJECT = (
    "package shop; public sealed interface Pay permits Cash, Card, Wire {}",
    "package shop; record Cash(int coins) implements Pay {} record Wire() implements Pay {}",
    "package shop; sealed interface Card extends Pay { record Debit() implements Card {} }",
    "package shop; public interface Carrier {} abstract class Van implements Carrier {}",
    "package impl; public class Bike implements shop.Carrier { public Bike(int gears) {} }",
    "package shop; class Sold extends Exception {}",
    "package shop; class Till { void pay() throws Sold {} private Till() {} }",
    "package meta; public enum Level { LOW, HIGH, @Deprecated OLD }",
    "package meta; public @interface Audited { Level level(); Level[] value(); }",
    """package shop; class Parcel {
        @Deprecated void send() {}
        /** @deprecated Use post. */ int size;
        @Deprecated void post(int n) {} void post() {}
        /** Not @deprecated. */ void track() {}
    }""",
)


def file(code):
    imports = "import java.util.*; import java.io.*; import java.nio.file.*; import meta.Audited;"
    return f"{imports} class Work {{ void f(Path path, Pay pay, Till till) {{ {code} }} }}"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Map<A, B> m = new ¦", "HashMap"),
        ("Queue<A> q = new ¦", "ArrayDeque"),
        ("Carrier c = new ¦", "Bike"),
        ("Path p = new ¦", ""),
        ("List[] all = new ¦", ""),
    ],
)
def test_an_interfaces_implementations_are_expected_after_new(editor, code, expected):
    assert editor.expected(file(code), *PROJECT) == expected
    assert editor.having("expected", file(code), f"{expected} String", *PROJECT) == expected


@pytest.mark.parametrize(
    ("feature", "code", "words", "having"),
    [
        ("expected subtype", "Map<A, B> m = new ¦", "String TreeMap", "TreeMap"),
        ("expected subtype", "throw new ¦", "String Sold", "Sold"),
        ("cannot construct", "Object o = new ¦", "Path Till Pay Van File", "Path Till Pay Van"),
        ("cannot construct", "Path[] all = new ¦", "Path File", ""),
        ("unlikely", "Object o = ¦.of(1);", "File Path Scanner Set", "File Scanner"),
        ("unlikely", "Object o = ¦.class;", "File Path", ""),
        ("unlikely", "¦(1);", "path f", "path"),
        ("unlikely", "switch (pay) { case Cash c -> {} case ¦ }", "Cash Wire", "Cash"),
        ("unlikely object method", "till.¦", "wait hashCode pay", "wait hashCode"),
        ("unlikely object method", "synchronized (till) { till.¦ }", "wait hashCode pay", "hashCode"),
        ("unlikely object method", "path.hashCode(); till.¦", "wait hashCode pay", "wait"),
        ("accessor of nothing", "class A { int mSize; int ¦ }", "getSize getName size settle", "getName"),
    ],
)
def test_what_speaks_for_or_against_a_word(editor, feature, code, words, having):
    assert editor.having(feature, code if "class A" in code else file(code), words, *PROJECT) == having


def test_the_word_as_typed_comes_first(editor):
    assert editor.words("int count, counter; coun¦", "counter count") == "counter count"
    assert editor.words("int count, counter; count¦", "counter") == "count counter"
    assert editor.words("unknown().get¦", "getName get") == "getName get"


@pytest.mark.parametrize(
    ("code", "word", "inserted", "call"),
    [
        ("new HashM¦", "HashMap", "HashMap<>()", "with_arguments"),
        ("new java.util.HashM¦", "HashMap", "HashMap<>()", "with_arguments"),
        ("new HashM¦()", "HashMap", "HashMap<>", "no"),
        ("new HashM¦<>()", "HashMap", "HashMap", "no"),
        ("new Obj¦", "Object", "Object()", "empty"),
        ("new Parc¦", "Parcel", "Parcel()", "empty"),
        ("new Cas¦", "Cash", "Cash()", "with_arguments"),
        ("new Strin¦[2]", "String", "String", "no"),
        ("String[] all = new Strin¦", "String", "String", "no"),
        ("new Runn¦", "Runnable", "Runnable", "no"),
    ],
)
def test_a_constructor_gets_its_brackets(editor, code, word, inserted, call):
    item = editor.items(file(code), word, *PROJECT)[0]
    assert (item.edits[0].text, item.call) == (inserted, call)


def test_ghost_text_constructs_no_interface(editor):
    assert editor.ghost(file("Object o = new ¦\n"), "new Object()") == "Object()"
    assert editor.ghost(file("Path p = new ¦\n"), "new Path()") is None


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("try { Files.readString(path); } catch (¦", "IOException"),
        ("try { if (true) { Thread.sleep(1); } } catch (final ¦", "InterruptedException"),
        ('try { new FileReader(""); } catch (¦', "FileNotFoundException"),
        ("try { throw new Sold(); } catch (¦", "Sold"),
        ("try (InputStream in = null) { } catch (¦", "IOException"),
        ("try { Files.size(path); till.pay(); } catch (IOException e) { } catch (¦", "Sold"),
        ("try { Files.size(path); till.pay(); } catch (IOException | ¦", "Sold"),
        ("try { try { Files.size(path); } catch (Exception e) { } till.pay(); } catch (¦", "Sold"),
        ("try { g(() -> Files.size(path)); till.pay(); } catch (¦", "Sold"),
        ("try { Optional.of(1).orElseThrow(Sold::new); } catch (¦", "Sold"),
        ("try { Optional.of(1).orElseThrow(() -> new Sold()); } catch (¦", "Sold"),
        ("try { } catch (¦", ""),
    ],
)
def test_what_the_block_throws_is_expected_in_catch(editor, statement, expected):
    assert editor.expected(file(f"{statement}) {{ }}"), *PROJECT) == expected


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ("case ¦", "Cash Card Debit Wire"),
        ("case Cash c -> {} case Card c -> {} case ¦", "Wire"),
        ("case Cash(int n) -> g(); case Card.Debit d -> g(); case ¦", "Wire"),
        ("case Cash c when c.coins() > 0 -> g(); case Card c: case Wire w: case ¦", "Cash"),
        ("case ¦\n case Cash c -> {} case Card.Debit d -> {}", "Wire"),
        ("case Card c -> {} case ¦\n case Cash c when b -> {}", "Cash Wire"),
    ],
)
def test_a_sealed_types_remaining_subtypes_are_expected_after_case(editor, cases, expected):
    assert editor.expected(file(f"switch (pay) {{ {cases} }}"), *PROJECT) == expected


def test_only_the_remaining_constants_follow_case(editor):
    code = file("meta.Level level; switch (level) { case LOW -> g(); case ¦ }")
    assert editor.words(code, "LOW path YEAR String HIGH", *PROJECT) == "HIGH"


@pytest.mark.parametrize(
    ("code", "inserted"),
    [
        ("@Audited(level = HI¦) int n;", "Level.HIGH meta.Level"),
        ("@Audited({Level.LOW, HI¦}) int n;", "Level.HIGH meta.Level"),
        ("meta.Level level = HI¦;", "Level.HIGH meta.Level"),
        ("meta.Level level; if (level == HI¦)", "Level.HIGH meta.Level"),
        ("class Level {} meta.Level level = HI¦;", "meta.Level.HIGH"),
        ("meta.Level level; switch (level) { case HI¦ }", "HIGH"),
    ],
)
def test_an_enum_constant_arrives_qualified(editor, code, inserted):
    assert editor.insertions(file(code), "HIGH", *PROJECT) == [inserted]


def test_an_enum_constant_is_imported_where_the_project_does_so(editor):
    habit = "import static meta.Level.HIGH;"
    assert editor.insertions("meta.Level level = HI¦;", "HIGH", habit, *PROJECT) == ["HIGH meta.Level.HIGH"]


def test_an_elements_constants_share_the_probability_of_their_enum(editor):
    items = editor.items(file("@Audited(level = ¦) int n;"), "Level", *PROJECT)
    assert [(it.word, it.confidence) for it in items] == [
        ("Level", 0.4),
        ("LOW", 0.1),
        ("HIGH", 0.1),
        ("OLD", 0.1),
    ]


def test_ghost_text_has_no_bare_constant(editor):
    assert editor.ghost("meta.Level level = ¦", "level = HIGH;", *PROJECT) is None


@pytest.mark.parametrize(
    ("code", "ranked", "listed"),
    [
        ("new Parcel().¦", "send size post track", "post track ~send ~size"),
        ("new Date().getYear(); new Date().¦", "getYear getTime", "~getYear getTime"),
        ("new Date().¦", "getYear getTime", "getTime ~getYear"),
        ("Object o = new ¦", "Integer Object", "Object ~Integer"),
        ("¦", "Observable String", "String ~Observable"),
    ],
)
def test_what_is_deprecated_is_tagged_and_last(editor, code, ranked, listed):
    items = editor.items(file(code), ranked, *PROJECT)
    assert " ".join("~" * it.deprecated + it.word for it in items) == listed


@pytest.mark.parametrize(
    ("code", "word", "inserted"),
    [
        ("meta.Level l = switch (1) { case 1 -> HI¦", "HIGH", "Level.HIGH meta.Level"),
        ("meta.Level l = switch (1) { default -> { yield HI¦", "HIGH", "Level.HIGH meta.Level"),
        ("Files.copy(path, path, REP¦", "REPLACE_EXISTING", "StandardCopyOption.REPLACE_EXISTING"),
        ("java.time.Year.now().plus(1, DA¦", "DAYS", "ChronoUnit.DAYS java.time.temporal.ChronoUnit"),
    ],
)
def test_a_constant_is_qualified_wherever_its_enum_is_due(editor, code, word, inserted):
    assert editor.insertions(file(code), word, *PROJECT) == [inserted]


def test_an_elements_default_is_qualified(editor):
    code = "package shop; /* no class */ @interface Work { meta.Level level() default HI¦; }"
    assert editor.insertions(code, "HIGH", *PROJECT) == ["Level.HIGH meta.Level"]
