"""Types flow through generic calls, lambdas and method references. These need the real JDK."""

import pytest

from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.languages.java.types.display import detail_of

PROJECT = (
    "package shop; record Plant(String species, int height, Bed bed) {}",
    """package shop; class Bed {
        String soil() {} int area() {} boolean isShaded() {} void water(int litres) {} static Bed empty() {}
        static int depth(Bed bed) {} }""",
    "package shop; class Pet {} class Dog extends Pet {} class Cat extends Pet {} enum Season { SPRING }",
)
HEAD = """import java.util.*; import java.util.function.*; import java.util.stream.*;
    import static java.util.stream.Collectors.*; class Work {
    int pick(int n) {} long pick(long n) {} String pick(Object o) {} Bed pick(Pet p) {} Dog pick(Dog d) {}
    Cat pick(int n, String... more) {}
    void f(List<Plant> plants, List<Bed> beds, Dog dog, Cat cat, Gone gone, int n) {"""


def analysis(editor, code):
    return editor.predictor.open().locate(editor.query(f"{HEAD} {code} }} }}", *PROJECT)).semantics.analysis


@pytest.mark.parametrize(
    ("code", "receiver"),
    [
        ("plants.sort(Comparator.comparing(p -> p.¦", "Plant"),
        ("plants.sort(Comparator.comparing(Plant::species).thenComparing(p -> p.¦", "Plant"),
        ("Comparator.comparing((Plant p) -> p.bed()).reversed().thenComparing(q -> q.¦", "Plant"),
        ("Comparator<Bed> order = Comparator.nullsFirst(Comparator.comparingInt(b -> b.¦", "Bed"),
        ("Set<Bed> all = new TreeSet<>(Comparator.comparing(b -> b.¦", "Bed"),
        ("beds.stream().collect(toMap(Bed::soil, b -> b.¦", "Bed"),
        ("beds.stream().filter(Predicate.not(b -> b.¦", "Bed"),
        ("plants.stream().collect(groupingBy(Plant::bed, mapping(p -> p.¦", "Plant"),
        ("plants.stream().collect(toMap(Plant::species, Plant::bed, (a, b) -> a.¦", "Bed"),
        ("plants.stream().collect(toList()).¦", "List<Plant>"),
        ("plants.stream().collect(toCollection(TreeSet::new)).¦", "TreeSet<Plant>"),
        ("plants.stream().collect(toMap(Plant::species, Function.identity())).¦", "Map<String, Plant>"),
        ("var by = plants.stream().collect(groupingBy(p -> p.bed())); by.¦", "Map<Bed, List<Plant>>"),
        ("beds.stream().collect(groupingBy(Bed::soil, counting())).¦", "Map<String, Long>"),
        (
            "beds.stream().collect(groupingBy(Bed::soil, TreeMap::new, toSet())).¦",
            "TreeMap<String, Set<Bed>>",
        ),
        ("Map.of(dog, cat).entrySet().stream().map(Map.Entry::getValue).¦", "Stream<Cat>"),
        ("Map.of(dog, cat).entrySet().stream().sorted(Comparator.comparing(e -> e.¦", "Entry<Dog, Cat>"),
        ("Stream.of(beds).flatMap(List::stream).map(Optional::of).¦", "Stream<Optional<Bed>>"),
        ("plants.stream().map(p -> { return p.bed(); }).filter(b -> b.¦", "Bed"),
        (
            "var all = beds.stream().map(b -> { if (n > 0) { return dog; } return cat; }); all.¦",
            "Stream<Pet>",
        ),
        ("beds.stream().map(b -> { g(() -> { return dog; }); return b; }).¦", "Stream<Bed>"),
        (
            "var it = switch (n) { case 0 -> dog; case 1 -> throw gone; default -> { yield cat; } }; it.¦",
            "Pet",
        ),
        ("(switch (n) { case 0: yield null; default: yield dog; }).¦", "Dog"),
        ("(n > 0 ? n > 1 ? dog : null : cat).¦", "Pet"),
        ("try { } catch (NumberFormatException | NullPointerException e) { e.¦", "RuntimeException"),
        ("List.of(dog, cat).get(0).¦", "Pet"),
        ("List.of(2.5).get(0).¦", "~Integer"),
        ("List<? super Dog> some; some.get(0).¦", "~Dog"),
        ("pick(dog).¦", "Dog"),
        ("pick(cat).¦", "Bed"),
        ("pick(beds).¦", "String"),
        ("pick(n + 1).¦", "int"),
        ("pick(Integer.valueOf(n)).¦", "String"),
        ('pick(n, "a").¦', "Cat"),
        ("pick(unknown()).¦", "~int"),
    ],
)
def test_the_receivers_type(editor, code, receiver):
    found = analysis(editor, code).receiver
    assert "~" * (not found.exact) + detail_of(Symbol("", "field", found.type)) == receiver


@pytest.mark.parametrize(
    ("code", "listed", "fitting"),
    [
        ("beds.stream().mapToInt(Bed::¦", "area depth", "area depth"),
        ("beds.stream().map(Bed::¦", "soil area isShaded depth", "soil area isShaded depth"),
        ("beds.stream().filter(Bed::¦", "isShaded", "isShaded"),
        ("ObjIntConsumer<Bed> act = Bed::¦", "water", "water"),
        ("Supplier<Bed> make = Bed::¦", "empty new", "empty"),
        ("IntStream.of(1).forEach(beds.get(0)::¦", "water", "water"),
        ("gone.each(Bed::¦", "soil area isShaded water empty depth new", ""),
        ("Stream.of(Season.SPRING).map(Season::¦", "", ""),
    ],
)
def test_a_method_reference_fits_its_functional_type(editor, code, listed, fitting):
    marked, ranked = f"{HEAD} {code} }} }}", "soil area isShaded water empty depth new class super"
    assert editor.words(marked, ranked, *PROJECT) == listed
    assert editor.having("fits", marked, ranked, *PROJECT) == fitting


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("Collection<Bed> it = beds", True),
        ("Iterable<? extends Pet> it = List.of(dog)", True),
        ("Set<Bed> it = beds", False),
        ("List<Plant> it = beds", False),
        ("List<Pet> it = List.of(dog)", None),
        ("List<Bed> it = new ArrayList<>()", True),
        ("long it = n", True),
        ("Long it = n", False),
        ("Number it = n", True),
        ("int it = Long.valueOf(n)", False),
        ("byte it = 1", None),
        ("float it = 2.5f", None),
        ("String it = 2", False),
        ("int it = null", False),
        ("Object[] it = new Dog[n]", True),
        ("long[] it = new int[n]", False),
        ("Pet it = gone", None),
        ("Pet it = n > 0 ? dog : cat", True),
        ("int it = n >> 1", None),
        ("String it = () -> 1", False),
        ("Runnable it = a -> g()", False),
        ("Runnable it = () -> dog", False),
        ("Supplier<Pet> it = () -> dog", True),
        ("Supplier<Pet> it = () -> beds.clear()", False),
        ("Function<Bed, String> it = Bed::area", False),
    ],
)
def test_whether_a_value_fits_a_variable(editor, statement, verdict):
    inference = analysis(editor, f"{statement}; ¦").inference
    start = inference.code.tokens.index("=") + 1
    (wanted,) = inference.expected_at(start).types
    assert inference.fits(start, inference.code.end - 1, wanted) is verdict


@pytest.mark.parametrize(
    ("call", "is_applicable", "parameter"),
    [
        ("pick(dog)", True, "Dog"),
        ("pick(null)", True, "Dog"),
        ("pick('c')", True, "int"),
        ("pick(2)", True, None),
        ("pick(unknown)", None, None),
        ("pick(dog, dog)", False, "int"),
        ("beds.remove(n)", True, "int"),
        ("beds.remove(dog)", True, "Object"),
        ("beds.add(dog)", False, "E"),
        ("String.valueOf(new char[n])", True, "char"),
        ("Arrays.asList(dog, cat)", True, "T"),
    ],
)
def test_the_overload_that_is_called(editor, call, is_applicable, parameter):
    inference = analysis(editor, f"var it = {call}; ¦").inference
    opener = inference.code.opener[inference.code.end - 2]
    method = inference.method_called(opener)
    assert inference.is_applicable(opener) is is_applicable
    assert (method and method.symbol.parameters[0].type.name.rpartition(".")[2]) == parameter


def test_an_arrays_type_has_only_its_own_references(editor):
    assert editor.words("make(String[]::¦)", "length reverse new clone") == "new clone"
