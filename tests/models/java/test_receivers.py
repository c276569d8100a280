import pytest

PETS = """package app;
    public class Animal {
        public String name; protected int age; private int secret;
        public Animal mate() {} public static Animal any() {}
    }
    public class Dog extends Animal {
        public void bark() {} public Dog mate() {} public static class Collar { public int size; }
    }
    public enum Size { SMALL, LARGE }
    public record Pair<A, B>(A left, B right) {}"""


@pytest.fixture
def in_method(semantics_at):
    def in_method(code):
        header = """package app; import java.util.*;
            class Open extends Animal {
                Dog field; Dog[] pack; List<Dog> dogs; Map<String, Dog> byName;
                <T> T make(Class<T> type) {} String pick(int n) {} Dog pick(String name) {}"""
        return semantics_at(f"{header} void f(Dog dog) {{ {code} }} Dog below() {{}} }}", PETS)

    return in_method


@pytest.mark.parametrize(
    "code",
    [
        "dog.¦",
        "field.¦",
        "this.field.¦",
        "below().¦",
        "dog.mate().mate().¦",
        "new Dog().¦",
        "((Dog) any()).¦",
        "pack[0].¦",
        "dogs.get(0).¦",
        "byName.entries().get(0).getValue().¦",
        "make(Dog.class).¦",
        "this.<Dog>make(null).¦",
        'pick("rex").¦',
        "List.of(dog, dog).get(0).¦",
        "new ArrayList<>(dogs).get(0).¦",
        "var other = dog.mate(); other.¦",
        "for (var each : dogs) each.¦",
        "for (var each : pack) { each.¦ }",
        "if (any() instanceof Dog found && found.¦",
        "dogs.forEach(each -> each.¦",
        "byName.forEach((key, value) -> { value.¦ });",
        "dogs.stream().map(each -> each.¦",
        "dogs.stream().map(each -> each.mate()).map(other -> other.¦",
        "dogs.stream().map(Dog::mate).first().¦",
        "Object task = (java.util.function.Consumer<Dog>) each -> each.¦",
        "Pair<String, Dog> pair; pair.right().¦",
        "String field; this.field.¦",
        "Runnable task = dog::¦",
        "Object task = Dog::¦",
        "new app.Dog().¦",
    ],
)
def test_knows_a_dog(in_method, code):
    semantics = in_method(code)
    assert semantics.after_dot
    assert semantics.exhaustive
    assert "bark" in semantics.names


@pytest.mark.parametrize(
    ("code", "present", "absent"),
    [
        ("dog.¦", "age", "secret"),
        ("dog.¦", "toString", "Collar"),
        ("dog.¦", "mate", "clone"),
        ("Dog.¦", "any", "bark"),
        ("new Dog.¦", "Collar", "any"),
        ("super.¦", "clone", "below"),
        ("pack.¦", "length", "bark"),
        ("new int[2][3].¦", "length", "bark"),
        ('"text".¦', "trim", "bark"),
        ('("a" + dog).¦', "trim", "bark"),
        ("pick(1).¦", "trim", "bark"),
        ("Size.¦", "SMALL", "name"),
        ("Size.values()[0].¦", "name", "bark"),
        ("dogs.¦", "get", "of"),
        ("List.<Dog>¦", "of", "get"),
        ("java.util.¦", "List", "Dog"),
        ("class Local { int depth; } new Local().¦", "depth", "bark"),
        ("new Runnable() { int runs; public void run() { this.¦", "runs", "field"),
        ("new Runnable() { public void run() { Open.this.¦", "field", "run"),
    ],
)
def test_offers_only_what_the_receiver_has(in_method, code, present, absent):
    names = in_method(code).names
    assert present in names
    assert absent not in names


def test_own_members_come_before_inherited_ones(in_method):
    origins = [each.origin for each in in_method("dog.¦").names.values() if not each.symbols[0].static]
    assert origins == ["own", "own", "inherited", "inherited", "object", "object"]


@pytest.mark.parametrize(
    "code", ["stranger.¦", "Missing one; one.¦", "dog.unknown().¦", "List raw; raw.get(0).¦"]
)
def test_an_unknown_type_filters_nothing(in_method, code):
    semantics = in_method(code)
    assert semantics.after_dot
    assert not semantics.names
    assert not semantics.exhaustive


@pytest.mark.parametrize(
    "text",
    [
        "class A extends Missing { int known; void f() { this.¦ } }",
        "class A { int known; void f() { this.¦",
        "class A { int known; <T extends A & Runnable> void f(T one) { one.¦ } }",
    ],
)
def test_a_partly_known_type_is_not_exhaustive(semantics_at, text):
    semantics = semantics_at(text)
    assert "known" in semantics.names
    assert not semantics.exhaustive


def test_protected_members_stay_in_their_package_and_family(semantics_at):
    outside = semantics_at("class A { void f(app.Dog dog) { dog.¦ } }", PETS).names
    assert "toString" in outside and "age" not in outside
    assert "age" in semantics_at("class A extends app.Dog { void f() { this.¦ } }", PETS).names


def test_the_buffer_replaces_the_saved_file(semantics_at):
    names = semantics_at("class A { int fresh; void f(A a) { a.¦ } }", saved="class A { int stale; }").names
    assert "fresh" in names
    assert "stale" not in names


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("import app.¦", {"Animal", "Dog", "Pair", "Size"}),
        ("import app.Dog.¦", {"Collar"}),
        ("import static app.Dog.¦", {"Collar", "any"}),
        ("import ¦", {"app", "java", "module"}),
    ],
)
def test_imports(semantics_at, line, names):
    semantics = semantics_at(f"{line}\nclass A {{}}", PETS)
    assert semantics.place == "import"
    assert set(semantics.names) == names


def test_ghost_text_moves_the_situation_on(semantics_at):
    text = "package app; class A { void f() { f(); ¦ } }"
    assert "bark" in semantics_at(text, PETS, ghost="Dog rex = null; rex.").names
    assert semantics_at(text, PETS, ghost="}").place == "members"


@pytest.mark.parametrize(
    "code",
    [
        "String x; new Runnable() { Dog x; public void run() { x.¦ } };",
        "String x; class Local { Dog x; void g() { x.¦ } }",
        "String field; new Open() { void g() { field.¦ } };",
        "new Runnable() { String x; void g(Dog x) { x.¦ } };",
        "new Runnable() { String dog() {} void g() { dog.¦ } };",
        "if (!(any() instanceof String field)) { field.¦ }",
    ],
)
def test_the_nearest_variable_or_field_is_the_receiver(in_method, code):
    assert "bark" in in_method(code).names


def test_where_a_pattern_has_not_matched_its_name_is_the_field(in_method):
    assert "bark" in in_method("if (any() instanceof String field || field.¦").names
    assert in_method("if (any() instanceof String text && text.¦").exhaustive


@pytest.mark.parametrize(("name", "exhaustive"), [("gr\ufffd\ufffde", False), ("in€", True), ("aǂb", True)])
def test_an_unusual_letter_does_not_cut_a_name(semantics_at, name, exhaustive):
    other = f"class L {{ int {name}() {{}} int plain(int h\ufffdhe) {{}} }}"
    semantics = semantics_at("class A { void f() { new L().¦ } }", other)
    assert {word for word, it in semantics.names.items() if it.origin == "own"} == {name, "plain"}
    assert semantics.exhaustive == exhaustive
