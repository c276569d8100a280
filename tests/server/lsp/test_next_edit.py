"""Next edit, through the protocol. In a text, `⟦old→new⟧` is an edit, which is typed a key at a time."""

import re

import pytest

from support.client import eventually
from support.typed_edits import EDIT, Buffer

ORDER = """\
package shop;

public class Order {
    public int total;
    public Order(String customer) {}
    public void ship(String address) {}
    public int size() { return 0; }
}
"""
DESK = """\
package shop;

class Desk {
    void send(Order order, Parcel parcel, java.util.List<String> list) {
        parcel.ship("here");
        order.ship("there");
        int count = list.size() + order.size() + order.total + parcel.total;
        new Order("Ann");
    }
}
"""
CACHE = "package shop;\n\nclass Cache {\n    Object rows = new Hashtable<>(16);\n}\n"
POINT = "record Point(int across) {}"
PLOT = "class Plot { int left(Point point) { return point.across(); } }"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    for name, text in {"Order": ORDER, "Desk": DESK, "Cache": CACHE, "Point": POINT, "Plot": PLOT}.items():
        (root / f"{name}.java").write_text(text)
    return root


@pytest.fixture
def client(running, root):
    yield running
    running.notify("foretype/dismissEdit")
    for file in root.iterdir():
        running.notify("textDocument/didClose", textDocument={"uri": file.as_uri()})


def in_class(members):
    return "class A {\n" + "".join(f"    {line}\n" for line in members.strip().splitlines()) + "}\n"


# `«old→new»` is what the offers must change, and nothing else may.
CASES = {
    "a local, but not another method's": """
void f() {
    int ⟦n→count⟧ = 0;
    «n→count» += «n→count» + other.n + n();
    log("n"); // n
}
void g(int n) { n++; }""",
    "a field, its accessors and their callers, but not a parameter that hides it": """
String first() { return «name→title»; }
private String ⟦name→title⟧;
void «setName→setTitle»(String name) {
    this.«name→title» = name;
}
void reset() { «setName→setTitle»(""); }""",
    "a field, qualified where its new name is taken": """
int ⟦total→sum⟧;
void reset() { «total→sum» = 0; }
void set(int sum) { «total→this.sum» = sum; }
int get() { return «total→sum»; }
class B { int sum; int f() { return «total→A.this.sum»; } }""",
    "a parameter, and its tag in the doc comment": """
/** Adds n.
 * @param «n→count» the n
 * @param name n too */
void f(int ⟦n→count⟧, String name) { g(«n→count»); }
/** @param n another */
void g(int n) {}""",
    "a method, but not a call of another overload that it captures": """
void print(Object any) {}
void ⟦show→print⟧(String text) {}
void f() { print("x"); }
void g() { «show→print»("y"); }""",
    "an annotation's value, which must be named from now on": """
@interface Tag { String ⟦value→label⟧() default ""; }
@Tag(«→label = »"a") int a;
@Tag(«value→label» = "b") int b;
@Tag() @Other("c") int c;""",
    "a new parameter, which an override passes on": """
void send(String to⟦→, boolean urgent⟧) {}
class B extends A {
    void send(String to«→, boolean urgent») {
        super.send(to«→, urgent»);
    }
}""",
    "a record's new component": """
record R(int a⟦→, String b⟧) {}
Object f() { return new R(1«→, null»); }""",
    "a field that hides an inherited one": """
int size;
static class B extends A {
    int ⟦count→size⟧;
    int f() { return «size→super.size» + «count→size»; }
}""",
    "a label, but not another method's": """
void f() {
    ⟦outer→rows⟧: for (;;) {
        break «outer→rows»;
    }
}
void g() { outer: for (;;) { break outer; } }""",
    "a new condition, but not in front of a call": """
void f(boolean on, boolean a, boolean b, boolean c) {
    check(⟦a→on && a⟧);
    check(⟦b→on && b⟧);
    check(«c→on && c»);
    check(seen.add(a));
}""",
    "a static field, qualified where its new name is taken": """
static int ⟦total→sum⟧;
static void set(int sum) { «total→A.sum» = sum; }""",
    "a local, but not a field of its old name beside another of its new one": """
int n;
void f(int ⟦n→count⟧) { log(«n→count»); }
void g(int count) { n = count; }""",
    "a field, but not an annotation's element or a label": """
static final int ⟦value→amount⟧ = 1;
@Foo(value = «value→amount») void f() { value: for (;;) break value; }""",
    "a field, but not a local that is declared after a comma": """
int first, ⟦total→sum⟧;
void f() { int a = 1, total = 2; log(total); }
void g() { for (int[] a = {1}, total = {2};;) log(total); }
void h() { log(first, «total→sum»); }""",
    "a type, but not a qualified namesake": """
class ⟦Date→Day⟧ {}
A.«Date→Day» a = new «Date→Day»();
«Date→Day» b = «Date→Day».now();
«Date→Day» c = «Date→Day».now();
java.util.Date d = other.Date.now();""",
    "an added parameter, among comments": """
void g(int a, int b⟦→, int c⟧) {}
void f() {
    g(1 // first
    , 2«→, 0»);
    g(/* a */ 1, 2 /* b */«→, 0»);
}""",
    "a first parameter, before a comment": """
void g(⟦→int c⟧) {}
void f() { g(«→0 »/* none */); }""",
    "a removed parameter with its label, but with no other comment": """
void g(int a⟦, int b→⟧) {}
void f() {
    g(1«, /* b= */ 2→»);
    g(1, // why one
        2);
}""",
    "an inlined call, with the brackets that its argument needs": """
void f() {
    a = ⟦twice(p)→p * 2⟧;
    b = ⟦twice(q)→q * 2⟧;
    h = ⟦twice(v)→v * 2⟧;
    d = «twice(s.size(x + 1))→s.size(x + 1) * 2»;
    e = 8 / twice(t);
    g = 8 + «twice(u)→u * 2»;
    c = «twice(r + 1)→(r + 1) * 2»;
}""",
    "a cast argument that becomes a receiver": """
void f() {
    a = ⟦textOf(p)→p.text()⟧;
    b = ⟦textOf(q)→q.text()⟧;
    c = «textOf((Node) r)→((Node) r).text()»;
}""",
    "nothing that takes an operand from its operator": """
void f() {
    a = ⟦price + tax→gross(price)⟧;
    b = ⟦price + tax→gross(price)⟧;
    e = «price + tax→gross(price)»;
    c = price + tax * 2;
    d = «price + tax→gross(price)» - 1;
}""",
    "a type": """
static class ⟦Row→Line⟧ {
    «Row→Line»() {}
}
«Row→Line» row = new «Row→Line»();""",
    "an enum's constant": """
enum State { OPEN, ⟦DONE→PAID⟧ }
State state = State.«DONE→PAID», other = Task.DONE;""",
    "a method, but not its overload": """
void ⟦run→start⟧(int a) {}
void run(int a, int b) {}
void f() {
    run(1, 2);
    «run→start»(1);
}""",
    "a word in the names of sibling methods": """
void ⟦testRecieveOne→testReceiveOne⟧() {}
void ⟦testRecieveTwo→testReceiveTwo⟧() {}
void «testRecieveAll→testReceiveAll»() {}""",
    "an added parameter": """
void pay(int sum⟦→, boolean now⟧) {}
void f(boolean now) {
    pay(max(1, 2)«→, now»);
    this.pay(3«→, now»);
}""",
    "the value that the user gave an added parameter": """
void pay(int sum⟦→, boolean now⟧) {}
void f() {
    pay(1⟦→, true⟧);
    if (due) pay(rest()«→, true»);
}""",
    "a removed parameter": """
A(⟦int a, →⟧int b) {}
A() { this(«1, →»2); }
A other = new A(«3 + 4, →»5);""",
    "an added argument": """
void f() {
    assertEquals(1.5, cart.total()⟦→, DELTA⟧);
    assertEquals(2.5, cart.tax()⟦→, DELTA⟧);
    assertEquals(0.0, other.total()«→, DELTA»);
    assertTrue(done, "why");
}""",
    "a changed call, with the site's own line breaks": """
void f() {
    a = ⟦findPreference(getString(R.a))→requirePreference(R.a)⟧;
    b = ⟦findPreference(getString(R.b))→requirePreference(R.b)⟧;
    d = «findPreference(getString(key()))→requirePreference(key())»;
    c = «findPreference(
        getString(R.c))→requirePreference(
        R.c)»;
}""",
    "a wrapped expression, once": """
void f() {
    this.a = ⟦a→requireNonNull(a)⟧;
    this.b = ⟦b→requireNonNull(b)⟧;
    this.c = «c→requireNonNull(c)»;
    this.d = requireNonNull(d);
}""",
    "a deleted statement": """
void f() {
⟦    lock.release(owner);
→⟧    work();
⟦    lock.release(owner);
→⟧    check();
«    lock.release(owner);
→»    rest();
}""",
    "an added statement, indented as its place is": """
void f() {
    items.add(item);⟦→
    changed();⟧
    log();
    items.add(item);⟦→
    changed();⟧
    if (again) {
        items.add(item);«→
        changed();»
    }
}""",
    "a parameter that takes a field's name": """
int size;
A(int ⟦first→size⟧) { «size = first→this.size = size»; }
void grow(int ⟦by→size⟧) {
    «size→this.size» *= 2;
    log(«by→size»);
}""",
    "a field, but not a pattern variable or an inherited namesake": """
static class Base { Object text; }
Object ⟦text→label⟧;
class Inner extends Base { Object get() { return text; } }
Object f(Object o) {
    if (!(o instanceof String text)) return this.«text→label»;
    return text;
}""",
    "a constant in a case label, but not another enum's": """
enum Colour { ⟦RED→CRIMSON⟧, GREEN }
enum Light { RED }
void f(Light light) { switch (light) { case RED: } }
int g(Colour colour) { return switch (colour) { case GREEN, «RED→CRIMSON» -> 1; }; }""",
    "one of two overloads with as many parameters": """
void ⟦find→byId⟧(int id) {}
void find(String name) {}
void f(int id) {
    find("Rex");
    «find→byId»(id);
    java.util.function.IntConsumer finder = this::«find→byId»;
}""",
    "the overload that a number's spelling selects": """
void ⟦add→addLong⟧(long a) {}
void add(int a) {}
void add(double a) {}
void f() { add(0xFF); add(2e3); add(.5f); «add→addLong»(0xFL); «add→addLong»(2 * 3L); }""",
    "a method with its overrides, but not a namesake": """
interface Pipe { void ⟦close→shut⟧(); }
class Hose implements Pipe { public void «close→shut»() {} }
class Door { void close() {} }
void f(java.util.List<Hose> hoses, Door door) {
    hoses.get(0).«close→shut»();
    door.close();
    unknown.close();
    Pipe pipe = new Pipe() { public void «close→shut»() {} };
}""",
    "an override, but not its call of the parent's method": """
class Pipe { void close() {} }
class Hose extends Pipe { void ⟦close→shut⟧() { super.close(); } }""",
    "a record's component and its accessor": """
record Point(int ⟦x→left⟧) {
    int twice() { return 2 * «x→left»; }
}
int f(Point point) { return point.«x→left»(); }""",
    "a new parameter of an override, and of a call inside a call": """
interface Sum { int add(int a⟦→, long b⟧); }
class Plain implements Sum { public int add(int a«→, long b») { return a; } }
int f(Sum sum, String b) { return sum.add(sum.add(1«→, 0»)«→, 0»); }""",
    "the lambdas of a changed interface, unless they use a removed parameter": """
interface Maker { Object make(⟦int size, →⟧String name); }
Maker plain = «(size, name)→name» -> name;
Object cast = (Maker) «(size, name)→name» -> name;
Maker sized = (size, name) -> size;
java.util.Comparator<String> order = (size, name) -> 0;""",
    "a lambda whose overload a later argument chooses, and one of a subinterface": """
interface Job { void run(int size⟦→, String name⟧); }
interface Chore extends Job {}
void start(Job job, int times) {}
void start(java.util.function.IntConsumer job, String label) {}
void f() { start(«size→(size, name)» -> {}, 1); start(size -> {}, "once"); }
Chore chore = «size→(size, name)» -> {};""",
    "no lambda that would then fit another overload too": """
interface Job { void run(int size⟦, int step→⟧); }
void start(Job job) {}
void start(java.util.function.IntConsumer job) {}
void f() { start((size, step) -> {}); }""",
    "an overload that a cast before a sign or a type variable's bound chooses": """
int ⟦least→low⟧(byte a, Appendable b) { return 0; }
int least(int a, Appendable b) { return 0; }
int least(byte a, StringBuffer b) { return 0; }
<T extends Appendable> int f(T b) { return «least→low»((byte) -3, b) + least(-3, b); }""",
    "a local class with a twin in another method": """
void f() { class Box {} new Box(); }
void g() { class ⟦Box→Bag⟧ {} new «Box→Bag»(); }""",
    "the callers of a changed constructor, but not its sibling": """
A(⟦→long id, ⟧int position, String line) {}
A(int position, char[] line) {}
A first = new A(«→0, »1, "a");""",
    "a new argument that would fit another overload too": """
void put(int at⟦→, String name⟧) {}
void put(int at, Integer id) {}
void f() { put(1«→, (String) null»); }""",
    "a parameter before varargs": """
void log(⟦→int level, ⟧Object... parts) {}
void f() {
    log(«→0»);
    log(«→0, »"a", "b");
}""",
    "swapped parameters, but no swapped side effects": """
void move(⟦int x, long y→long y, int x⟧) {}
int next;
void f(int a) {
    move(«a, 2→2, a»);
    move(«read(), a→a, read()»);
    move(read(), read());
    move(next, read());
}""",
    "nothing that drops a side effect": """
void put(String key⟦, Object value→⟧) {}
void f(java.util.Iterator<String> all, int n) {
    put("a", all.next());
    put("b", n++);
    put("c"«, n→»);
}""",
    "nothing that repeats a side effect": """
void f() {
    ⟦index.add(a)→index.put(a.id(), a)⟧;
    ⟦index.add(b)→index.put(b.id(), b)⟧;
    «index.add(c)→index.put(c.id(), c)»;
    index.add(queue.poll());
}""",
    "a changed call, but not another class's method of that name": """
class Bag { int size() { return 0; } int count() { return 0; } }
void f(Bag a, Bag b, Bag c, java.util.List<String> list) {
    log(a.⟦size→count⟧());
    log(b.⟦size→count⟧());
    log(c.«size→count»());
    log(list.size());
}""",
    "nothing whose new variable would capture a name": """
void f(Job first, Job second, Job third) {
    ⟦run(first)→run(it -> first)⟧;
    ⟦run(second)→run(it -> second)⟧;
    «run(third)→run(it -> third)»;
}
void g(Job it) { run(it); }""",
    "a word in comments, but not in code or strings": """
/** Writes the ⟦Json→JSON⟧ text. */
/** Reads the ⟦Json→JSON⟧ text. */
Json a = read("the Json text.");
// Checks the «Json→JSON» text. So does JsonReader.""",
    "nothing after a change that says little about other places": """
int a = ⟦0→1⟧;
long b = 0;
void f() { g(0, 0); }""",
    "nothing that uses a variable where it is out of scope": """
void f(Tax tax) {
    print(cart.total(rate⟦→, tax⟧));
    print(cart.total(rate«→, tax»));
}
void g() { print(cart.total(rate)); }""",
    "nothing while a bracket is open": """
void f() {
    ⟦→check(⟧cart.total(rate);
    cart.total(rate);
}""",
    "a common word, where it stands as in the examples": """
int size;
void f(long time) {
    final ⟦int→long⟧ seconds = (time % 60);
    final ⟦int→long⟧ minutes = (time % 3600);
    final «int→long» hours = (time % 86400);
}
int g() { return size; }""",
    "no line break of a block that it replaces": """
Object f() { return ⟦() -> { fail(why); }→failing(why)⟧; }
Object g() { return ⟦() -> { fail(why); }→failing(why)⟧; }
Object h() { return «() -> {
    fail(why);
}→failing(why)»; }""",
    "nothing that would lose a comment": """
void f() {
    ⟦find(text(R.a))→require(R.a)⟧;
    find(text(/* why */ R.b /* so */));
}""",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", CASES)
def test_the_offers_finish_the_job(client, case, line_end):
    text = ("// é😀\n" + in_class(CASES[case])).replace("\n", line_end)
    offered = re.compile("«(.*?)→(.*?)»", re.DOTALL)
    buffer = Buffer(client, "untitled:A", offered.sub(r"\1", text))
    assert buffer.accept_all() == EDIT.sub(r"\2", offered.sub(r"\2", text))


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        (("(String address", "(String address⟦→, int days⟧"), ('("there"', '("there", 0')),
        (("(String customer", "(⟦→long id, ⟧String customer"), ('("Ann"', '(0, "Ann"')),
        (("size()", "⟦size→lines⟧()"), ("order.size", "order.lines")),
        (("total;", "⟦total→sum⟧;"), ("order.total", "order.sum")),
        (("class Order", "class ⟦Order→Sale⟧"), ("Order", "Sale")),
    ],
)
def test_a_changed_declaration_leads_to_its_uses_in_a_closed_file(client, root, edit, changed):
    order = Buffer(client, (root / "Order.java").as_uri(), ORDER.replace(*edit))
    while (offer := order.offered())["uri"] == order.uri:
        order.apply(offer)
    desk = Buffer(client, (root / "Desk.java").as_uri(), DESK)
    desk.apply(offer)
    assert desk.accept_all() == DESK.replace(*changed)


@pytest.mark.parametrize(
    ("edit", "marked"),
    [
        ("total", "import y.Order; class U extends Order { int n = total + new Order().total; }"),
        ("total", "import y.*; class U { int f(Order o) { return o.total; } }"),
        ("total", "import shop.*; class U { int f(Order o, y.Order p) { return o.«total» + p.total; } }"),
        ("total", "import static y.Order.*; class U { int n = total; }"),
        ("Order {", "import shop.«Order»; class U { «Order» a; y.Order b; }"),
        ("Order {", "import shop.old.Order; class U { Order a; shop.«Order» b; }"),
    ],
)
def test_a_rename_leaves_another_packages_namesake_alone(client, root, edit, marked):
    name = edit.split()[0]
    Buffer(client, (root / "Order.java").as_uri(), ORDER.replace(edit, edit.replace(name, f"⟦{name}→Zq⟧")))
    user = Buffer(client, (root / "Cache.java").as_uri(), re.sub("[«»]", "", marked))
    while (offer := user.offered()) and offer["uri"] == user.uri:
        user.apply(offer)
    assert user.text == re.sub("«.*?»", "Zq", marked)


def test_a_rewrite_brings_its_import_to_another_file(client, root):
    fields = "Object a = new ⟦Hashtable→TreeMap⟧<>(1);\nObject b = new ⟦Hashtable→TreeMap⟧<>(2);"
    edited = Buffer(client, (root / "Desk.java").as_uri(), "import java.util.TreeMap;\n" + in_class(fields))
    offer = edited.offered()
    cache = Buffer(client, (root / "Cache.java").as_uri(), CACHE)
    cache.apply(offer)
    assert cache.text == CACHE.replace("Hashtable", "TreeMap").replace(
        "class", "import java.util.TreeMap;\n\nclass"
    )


def test_a_rename_that_was_not_kept_leads_nowhere(client, root):
    order = Buffer(client, (root / "Order.java").as_uri(), ORDER.replace("total;", "⟦total→sum⟧;"))
    desk = Buffer(client, (root / "Desk.java").as_uri(), DESK)
    assert desk.offered()
    client.notify("textDocument/didClose", textDocument={"uri": order.uri})
    assert not desk.offered()


@pytest.fixture
def renamed(client):
    buffer = Buffer(client, "untitled:A", in_class("int ⟦n→count⟧;\nint a = n;\nint b = n;"))
    assert buffer.offered()["newText"] == "count"
    return buffer


def test_a_records_component_leads_to_its_accessor_in_a_closed_file(client, root):
    point = Buffer(client, (root / "Point.java").as_uri(), POINT.replace("int across", "int ⟦across→x⟧"))
    assert point.offered()["newLines"] == [PLOT.replace("across", "x")]


def test_the_offers_are_counted(renamed):
    for position in (1, 2):
        answer = renamed.ask()
        assert (answer["position"], answer["total"]) == (position, 2)
        renamed.apply(answer["edits"][0])
    assert renamed.ask() == {"edits": []}


def test_all_edits_come_at_once_with_their_old_and_new_lines(client, root):
    order = Buffer(client, (root / "Order.java").as_uri(), ORDER.replace("class Order", "class ⟦Order→Sale⟧"))
    edits = order.ask("foretype/allEdits")["edits"]
    assert edits[0] == order.offered()
    assert [it["uri"].rpartition("/")[2] for it in edits] == ["Order.java"] + ["Desk.java"] * 2
    assert [it["newLines"] for it in edits] == [[it["oldLines"][0].replace("Order", "Sale")] for it in edits]


def test_a_new_argument_is_selected_and_a_use_that_cannot_be_mended_is_listed(client):
    members = "void pay(int sum⟦→, boolean now⟧) {}\nvoid f() { pay(1); }\nObject payer = wrap(this::pay);"
    buffer = Buffer(client, "untitled:A", in_class(members))
    offer = buffer.offered()
    buffer.apply(offer)
    start, end = (offer["selection"][edge] for edge in ("start", "end"))
    assert buffer.text.splitlines()[start["line"]][start["character"] : end["character"]] == "false"
    answer = buffer.ask()
    assert not answer["edits"]
    assert [it["range"]["start"]["line"] for it in answer["unmended"]] == [3]


def test_a_changed_interface_leads_to_what_implements_it_in_a_file_that_never_names_it(
    new_folder, start_server
):
    job = "interface Job { void run(int size⟦, int step→⟧); }"
    folder = new_folder("jobs")
    folder.write("Job.java", EDIT.sub(r"\1", job))
    folder.write(
        "Runner.java",
        "class Runner { static void start(Job job, int n) {} static void start(Runnable job, int n) {} }",
    )
    folder.write(
        "A.java",
        in_class("void f() { Runner.start((a, b) -> {}, 1); }\nvoid g() { Runner.start(Math::max, 1); }"),
    )
    client = start_server([folder.root], {"learn": False})
    client.wait_until_indexed()
    answer = Buffer(client, (folder / "Job.java").as_uri(), job).ask()
    assert [it["newLines"] for it in answer["edits"]] == [["    void f() { Runner.start(a -> {}, 1); }"]]
    assert [it["range"]["start"]["line"] for it in answer["unmended"]] == [2]


def test_a_name_that_was_typed_ahead_of_its_declaration_is_left_alone(client):
    text = in_class("int size;\nA(int first) {\n    size = first;\n}")
    buffer = Buffer(client, "untitled:A", text)
    for at in (text.rindex("first"), text.index("first")):
        buffer.replace(at, at + len("first"), "size")
    assert not buffer.offered()


@pytest.mark.parametrize("pauses", [True, False])
def test_arguments_that_were_swapped_ahead_of_their_parameters_stay(client, pauses):
    buffer = Buffer(client, "untitled:A", in_class("void at(int x, int y) {}\nvoid f() { at(⟦1, 2→2, 1⟧); }"))
    assert not (pauses and buffer.offered())
    start = buffer.text.index("x, int y")
    buffer.replace(start, start + len("x, int y"), "y, int x")
    assert not buffer.offered()


def test_a_rename_stays_out_of_a_module_with_its_own_class_of_that_name(new_folder, start_server):
    folder = new_folder("modules")
    for module in "ab":
        folder.write(f"{module}/Order.java", ORDER)
        folder.write(f"{module}/Desk.java", DESK)
    client = start_server([folder.root], {"learn": False})
    client.wait_until_indexed()
    order = Buffer(client, (folder.root / "a/Order.java").as_uri(), ORDER.replace("ship", "⟦ship→send⟧"))
    assert [it["uri"] for it in order.ask("foretype/allEdits")["edits"]] == [
        (folder.root / "a/Desk.java").as_uri()
    ]


def test_a_dismissed_edit_does_not_return(client, renamed):
    client.notify("foretype/dismissEdit")
    assert not renamed.offered()


def test_an_undone_edit_does_not_return(renamed):
    renamed.apply(renamed.offered())
    renamed.replace(renamed.cursor - len("count"), renamed.cursor, "n")
    assert not renamed.offered()


def test_the_setting_turns_it_off(client, renamed):
    client.configure(nextEdit=False)
    offer = renamed.offered()
    client.configure(nextEdit=True)
    assert not offer


def test_an_editor_may_send_the_whole_text(client):
    buffer = Buffer(client, "untitled:A", in_class("int n;\nint a = n;"))
    buffer.text = buffer.text.replace("int n;", "int count;")
    client.notify(
        "textDocument/didChange", textDocument={"uri": buffer.uri}, contentChanges=[{"text": buffer.text}]
    )
    assert buffer.accept_all() == in_class("int count;\nint a = count;")


CALLS = in_class("void f() {\n" + '    client.connect("localhost"⟦→, %s⟧);\n' * 2 + "}")
CALLER = in_class('void f() {\n    client.connect("localhost");\n}')


@pytest.fixture
def folders(new_folder, start_server):
    """A client with two projects, each of which has a call in `Pub.java`, and the folder around them."""
    a, b = new_folder("a"), new_folder("b")
    for key, text in {".gitignore": "Local.java", "Local.java": "", "Own.java": CALLER}.items():
        a.write(key, text)
    a.write("Pub.java", CALLER)
    b.write("Pub.java", CALLER)
    b.write("Own.java", CALLER)
    client = start_server([a.root, b.root], {"learn": False})
    client.wait_until_indexed()
    return client, a.root.parent


def test_an_edit_stays_in_its_project_and_an_ignored_file_or_a_literal_in_its_file(folders):
    client, around = folders

    def reached(key, marked):
        """The files that get an offer, from the edited one or when they are opened."""
        client.notify("foretype/dismissEdit")
        buffers = [Buffer(client, (around / key).as_uri(), marked)]
        buffers += [Buffer(client, (around / it).as_uri(), CALLER) for it in ("a/Pub.java", "b/Pub.java")]
        offers = filter(None, (it.offered() for it in buffers))
        return {it["uri"].removeprefix(f"{around.as_uri()}/") for it in offers} - {"a/Own.java"}

    assert reached("a/Own.java", CALLS % ("true", "true")) == {"a/Pub.java"}
    assert reached("a/Own.java", CALLS % ('"eu"', '"eu"')) == set()
    assert reached("a/Own.java", CALLS % (8080, 8080)) == set()
    assert reached("a/Local.java", CALLS % ("true", "true")) == set()
    assert reached("Outside.java", CALLS % ("true", "true")) == set()
    assert reached("a/Local.java", CALLS % ('"eu"', '"eu"') + CALLER) == {"a/Local.java"}


@pytest.mark.parametrize(
    ("word", "crosses"), [("hunter", False), ("2031", False), ("hunt", False), ("owner", True)]
)
def test_no_word_of_a_comment_reaches_a_file_that_lacks_it(folders, word, crosses):
    client, around = folders
    Buffer(client, (around / "a/Own.java").as_uri(), CALLER + f"// kept by ⟦nobody→{word}⟧ for now\n" * 3)
    other = Buffer(
        client,
        (around / "a/Pub.java").as_uri(),
        CALLER + "// kept by nobody for now\n// owner, hunting, 20311\n",
    )
    assert (other.offered() is not None) == crosses


def test_an_edit_of_a_new_unsaved_file_reaches_the_others(folders):
    client, around = folders
    new = Buffer(client, (around / "a/New.java").as_uri(), CALLS % ("true", "true"))
    assert eventually(new.offered)["newText"] == ", true"
