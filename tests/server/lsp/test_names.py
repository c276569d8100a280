"""Names that cross languages, through the protocol."""

import pytest

from support.typed_edits import Buffer

JAVA, RESOURCES, RES = "src/main/java/clinic/", "src/main/resources/", "app/src/main/res/"
PERSON = "package clinic;\n\nclass Person {\n    String firstName;\n    static int COUNT;\n}\n"
OWNER = "package clinic;\n\nclass Owner extends Person {\n    String name;\n    String homeTown;\n}\n"
FILES = {
    f"{JAVA}Person.java": PERSON,
    f"{JAVA}Owner.java": OWNER,
    f"{JAVA}PetType.java": "package clinic;\n\nrecord PetType(String name, int legCount) {}\n",
    f"{RESOURCES}application.properties": "clinic.mail.host=hunter\n# clinic.note=x\nclinic.max-visits=3\n",
    f"{RESOURCES}application.yml": "shop:\n  opening:\n    from: 8\n    note: |\n      hidden: x\n"
    "  name: Vets\n",
    f"{RESOURCES}messages.properties": "owner.missing=No such owner\nowner.saved=Saved\n",
    f"{RESOURCES}messages_de.properties": "owner.german=Nur hier\n",
    f"{RESOURCES}secrets.properties": "clinic.vault=hunter\n",
    f"{RES}values/strings.xml": '<resources>\n<string name="play_all">Play</string>\n'
    '<string-array name="speeds"/>\n<color name="paper">#fff</color>\n</resources>\n',
    f"{RES}layout/main_page.xml": '<View android:id="@+id/play_button"/>\n',
    f"{RESOURCES}OwnerMapper.xml": """\
<mapper>
  <resultMap id="all" type="clinic.Owner">
    <association property="pet" javaType="PetType">
      <result property="name" column="kind"/>
    </association>
    <result property="name" column="name"/>
  </resultMap>
  <update id="save" parameterType="Owner">
    update owners set name = #{name}, first_name = #{firstName}
  </update>
</mapper>
""",
    f"{RESOURCES}templates/list.html": """\
<p th:text="${petType.name}">name</p>
<p th:each="it : ${owners}" th:text="${it.name}"></p>
<p th:text="${session.name}"></p>
<form th:object="${owner}"><br><input th:field="*{name}">
<i th:text="${visitor.firstName}"></i></form>
""",
}
IN_METHOD = "class A {{\n    void f() {{\n        {}\n    }}\n}}\n".format


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def client(running, root):
    yield running
    running.notify("foretype/dismissEdit")
    for name in FILES:
        running.notify("textDocument/didClose", textDocument={"uri": (root / name).as_uri()})


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        ("A.java", 'class A { @Value("${clinic.¦}") int a; }', {"clinic.mail.host", "clinic.max-visits"}),
        ("A.java", 'class A { @Value("${¦}") int maxVisits; }', {"clinic.max-visits"}),
        ("A.java", 'class A { @Value("${shop¦', {"shop.opening.from", "shop.opening.note", "shop.name"}),
        ("A.kt", '@Value("\\${clinic.mai¦}") val a = 0', {"clinic.mail.host"}),
        ("a.html", '<p th:text="${clinic.mai¦}">', {"clinic.mail.host"}),
        ("a.yml", "url: ${clinic.mai¦}", {"clinic.mail.host"}),
        ("A.java", IN_METHOD('source.getMessage("¦");'), {"owner.missing", "owner.saved"}),
        ("a.html", '<p th:text="#{owner.s¦}">', {"owner.saved"}),
        ("A.java", IN_METHOD("show(R.string.¦);"), {"play_all"}),
        ("A.kt", "find(R.id.pl¦)", {"play_button"}),
        ("A.kt", "inflate(R.layout.¦)", {"main_page"}),
        ("A.kt", "read(R.array.¦)", {"speeds"}),
        ("a.xml", '<Text color="@color/p¦"/>', {"paper"}),
        ("a.xml", '<resultMap type="Owner"><result property="¦', {"firstName", "homeTown", "name"}),
        ("a.xml", '<insert parameterType="PetType">values (#{¦', {"legCount", "name"}),
        ("a.xml", '<resultMap type="Owner"><result column="ho¦', {"home_town"}),
        ("a.xml", '<select resultType="PetT¦', {"clinic.PetType"}),
        ("a.html", '<p th:text="${petType.¦}">', {"legCount", "name"}),
        ("a.sql", "create table pet_types (leg_¦", {"leg_count"}),
        ("a.sql", "alter table pet_t¦", {"pet_type"}),
    ],
)
def test_a_name_from_another_language_comes_first(client, root, name, text, first):
    assert set(client.complete(text, (root / name).as_uri())[: len(first)]) == first


def test_only_keys_of_the_right_kind_are_offered(client, root):
    listed = client.complete('class A { @Value("${¦', (root / "A.java").as_uri())
    assert {it.partition(".")[0] for it in listed} == {"clinic", "shop"} and len(listed) == 5
    assert client.complete(IN_METHOD('print("clinic.¦");'), (root / "A.java").as_uri()) == []


@pytest.mark.parametrize("comment", ["// see R.string.¦", "/**\n * See R.string.¦\n */"])
def test_no_list_opens_in_a_comment(client, root, comment):
    assert client.complete(IN_METHOD(comment), (root / "A.java").as_uri()) == []


def test_a_companion_shows_them_all(client, root):
    client.configure(companion=True, learn=False)
    listed = client.complete('class A { @Value("${¦', (root / "A.java").as_uri())
    client.configure(companion=False, learn=False)
    assert len(listed) == 5


def test_a_dotted_key_replaces_all_that_is_typed_of_it(client, root):
    [item] = client.items('class A { @Value("${clinic.mai¦}") int a; }', (root / "A.java").as_uri())
    assert (item["filterText"], item["textEdit"]["range"]["start"]["character"]) == ("clinic.mai", 20)


@pytest.mark.parametrize(("text", "opens"), [('class A { @Value("${¦', True), ("class A {¦", False)])
def test_a_brace_opens_the_list_only_in_a_placeholder(client, root, text, opens):
    assert bool(client.items(text, (root / "A.java").as_uri(), triggerKind=2, triggerCharacter="{")) == opens


def changed_lines(buffer):
    return sorted(it["newLines"][0].strip() for it in buffer.ask("foretype/allEdits")["edits"])


def test_a_renamed_field_leads_to_its_uses_and_not_to_namesakes(client, root):
    buffer = Buffer(client, (root / f"{JAVA}Owner.java").as_uri(), OWNER.replace("name", "⟦name→title⟧"))
    assert changed_lines(buffer) == [
        '<form th:object="${owner}"><br><input th:field="*{title}">',
        '<p th:each="it : ${owners}" th:text="${it.title}"></p>',
        '<result property="title" column="name"/>',
        "update owners set name = #{title}, first_name = #{firstName}",
    ]


def test_an_inherited_field_is_followed_and_taking_an_offer_begins_no_other_change(client, root):
    marked = PERSON.replace("firstName", "⟦firstName→given⟧")
    Buffer(client, (root / f"{JAVA}Person.java").as_uri(), marked)
    for name, old in (("OwnerMapper.xml", "#{firstName}"), ("templates/list.html", ".firstName")):
        buffer = Buffer(client, (root / RESOURCES / name).as_uri(), FILES[RESOURCES + name])
        buffer.apply(buffer.offered())
        assert buffer.text == FILES[RESOURCES + name].replace(old, old.replace("firstName", "given"))
    assert buffer.offered() is None
