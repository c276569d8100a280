"""What a place asks for comes first, and what is discouraged last, whatever the models say."""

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
    ("code", "ranked", "listed"),
    [
        ("Map<A, B> m = new ¦", "Map String TreeMap", "HashMap TreeMap String Map"),
        ("Queue<A> q = new ¦", "Queue", "ArrayDeque Queue"),
        ("new TreeSet(); Set<A> s = new ¦", "Set TreeSet", "TreeSet HashSet Set"),
        ("Carrier c = new ¦", "Carrier Van Object", "Bike Object Carrier Van"),
        ("Path p = new ¦", "Path Till Pay File", "File Path Till Pay"),
        ("Path[] all = new ¦", "Path File", "Path File"),
        ("new Runnable() {}; Runnable r = new ¦", "Runnable Object", "Runnable Object"),
        ("g(new Path[1]); Path p = new ¦", "Path File", "File Path"),
    ],
)
def test_constructible_types_come_first_after_new(editor, code, ranked, listed):
    assert editor.words(file(code), ranked, *PROJECT) == listed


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
    ("statement", "first"),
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
        ("try { } catch (¦", ""),
    ],
)
def test_what_the_block_throws_comes_first_in_catch(editor, statement, first):
    listed = editor.words(file(f"{statement}) {{ }}"), "String path Exception", *PROJECT)
    assert listed == f"{first} Exception".strip()


@pytest.mark.parametrize(
    ("cases", "first"),
    [
        ("", "Cash Card Debit Wire"),
        ("case Cash c -> {} case Card c -> {}", "Wire"),
        ("case Cash(int n) -> g(); case Card.Debit d -> g();", "Wire"),
        ("case Cash c when c.coins() > 0 -> g(); case Card c: case Wire w:", "Cash"),
    ],
)
def test_a_sealed_types_remaining_subtypes_come_first_after_case(editor, cases, first):
    listed = editor.words(file(f"switch (pay) {{ {cases} case ¦ }}"), "YEAR path String Pay", *PROJECT)
    assert listed == f"{first} Pay"


def test_a_covered_subtype_comes_last_after_its_owner(editor):
    shapes = """package shop;
        sealed interface Shape { record A() implements Shape {} record B() implements Shape {} }"""
    assert editor.words("Shape s; switch (s) { case Shape.A a -> g(); case Shape.¦ }", "A B", shapes) == "B A"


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


def test_an_elements_enum_and_its_constants_come_first(editor):
    assert editor.words(file("@Audited(level = ¦) int n;"), "String", *PROJECT) == "Level LOW HIGH String OLD"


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


def test_a_type_that_lacks_the_member_after_the_cursor_comes_last(editor):
    assert editor.words(file("Object o = ¦.of(1);"), "File Path Scanner Set") == "Path Set File Scanner"
    assert editor.words(file("Object o = ¦.class;"), "File Path") == "File Path"


@pytest.mark.parametrize(
    ("code", "ranked", "listed"),
    [
        ("throw new ¦", "String Sold", "Sold String"),
        ("try { Optional.of(1).orElseThrow(Sold::new); } catch (¦", "Error", "Sold Error"),
        ("try { Optional.of(1).orElseThrow(() -> new Sold()); } catch (¦", "Error", "Sold Error"),
        ("switch (pay) { case ¦\n case Cash c -> {} case Card.Debit d -> {} }", "Cash", "Wire Cash"),
        ("switch (pay) { case Card c -> {} case ¦\n case Cash c when b -> {} }", "Cash", "Cash Wire"),
        ("switch (meta.Level.LOW) { case ¦\n case LOW: break; }", "LOW HIGH", "HIGH LOW"),
        ("List<A> l; int n = l.¦", "clear size", "size clear"),
        ("List<A> l; g(1, l.¦", "clear size", "size clear"),
        ("List<A> l; l.¦", "clear size", "clear size"),
        ("List<A> l; g(() -> l.¦", "clear size", "clear size"),
        ("List<A> l; g(l::¦", "clear size", "clear size"),
        ("return ¦", "f path", "path f"),
    ],
)
def test_what_the_code_around_rules_out_comes_last(editor, code, ranked, listed):
    words = editor.words(file(code), ranked, *PROJECT).split()
    assert [it for it in words if it != "Level"] == listed.split()


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("void f(Till t) { t.¦ }", "pay wait hashCode"),
        ("synchronized void f(Till t) { t.¦ }", "wait pay hashCode"),
        ("void f(Till t) { t.hashCode(); t.¦ }", "hashCode pay wait"),
        ("Till t; public int hashCode() { t.¦ }", "hashCode pay wait"),
        ("void f(Runnable t) { t.¦ }", "hashCode wait"),
    ],
)
def test_objects_members_follow_a_types_own_unless_they_are_in_use(editor, code, listed):
    assert editor.words(f"class Work {{ {code} }}", "wait hashCode pay", *PROJECT) == listed


def test_objects_members_take_no_place_from_a_types_own(editor):
    own = "a b c d e f g h i"
    wide = f"package shop; class Wide {{ int {own.replace(' ', ', ')}; }}"
    ranked = f"toString notify getClass {own}"
    assert editor.words("new Wide().¦", ranked, wide) == f"{own} toString"
    user = "package shop; class User { String s = new Wide().toString(); }"
    assert editor.words("new Wide().¦", ranked, wide, user) == f"toString {own}"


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


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("Van[] vans; for (Van ¦", "van t"),
        ("Van[] all; for (Van ¦", "t van"),
        ("Van[] vans; for (Van t : vans) {} for (Van ¦", "t van"),
    ],
)
def test_a_first_loop_over_a_plural_is_named_by_the_singular(editor, code, listed):
    assert editor.words(file(code), "t van", *PROJECT) == listed
