"""What other files may see of a plain file, also while it is half written."""

import re

import pytest

from foretype_models.languages.plain.files import is_generated, is_indexed, may_hold_secrets
from foretype_models.languages.registry import PLAIN_LANGUAGES, language_of, language_of_document
from foretype_models.project.record import FileRecord
from foretype_models.text.edit import Edit
from foretype_models.text.shared_edits import edits_seen_from
from support.planted import PLANTED

# Without its opener, a comment to the end of the line is code like any other.
MARKS = re.compile(r'"""|\'\'\'|["\'`]|/\*|\*/|-->|\]\]>')


def leaks(name, text):
    language = language_of(name)
    return re.findall(r"hunter\w*", language.redacted(text) + " ".join(FileRecord.of(text, language).words))


def test_every_language_has_planted_secrets():
    assert {language_of(name) for name in PLANTED} == set(PLAIN_LANGUAGES)


@pytest.mark.parametrize("name", PLANTED)
def test_names_are_shared_and_nothing_else(name):
    text, shared = PLANTED[name]
    language = language_of(name)
    assert set(shared.split()) <= set(FileRecord.of(text, language).words)
    assert leaks(name, text) == []
    assert language.redacted(text).count("\n") == text.count("\n")
    for saved in ("\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r")):
        assert language.redacted(saved) == language.redacted(text)


@pytest.mark.parametrize("name", PLANTED)
def test_a_file_that_is_cut_short_leaks_nothing(name):
    text = PLANTED[name].text
    cuts = [it.end() for it in re.finditer(r"hunter\w*.?", text)]
    assert [(text[:end], found) for end in cuts if (found := leaks(name, text[:end]))] == []


@pytest.mark.parametrize("name", PLANTED)
def test_a_missing_or_stray_mark_leaks_nothing(name):
    text = PLANTED[name].text
    broken = [text[: it.start()] + text[it.end() :] for it in MARKS.finditer(text)]
    starts = [it.end() for it in re.finditer(r"(?<!\\)\n", text)]
    broken += [f"{text[:at]}{mark}\n{text[at:]}" for at in starts for mark in "\"'"]
    assert [(it, found) for it in broken if (found := leaks(name, it))] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.properties", "kept=first \\ \n  hunter==\n"),
        ("a.properties", "kept=a:b,\n  hunter:c\n"),
        ("a.properties", f"kept=-----BEGIN KEY-----\n{'Mii/' * 16}\nhunter==\n-----END KEY-----\n"),
        ("a.sql", "SELECT kept;\n# was; select hunter\n"),
        ("a.sql", "SELECT kept\nGO\n:setvar password hunter\n"),
        ("a.sql", "INSERT INTO kept VALUE (hunter);"),
        ("a.sql", "SELECT kept; CREATE OR REPLACE USER a PASSWORD hunter;"),
        ("a.gradle", 'kept()\ndef "logs in with hunter"() {}\n'),
        ("a.gradle", "def kept = $/first\nhunter\n"),
        ("a.gradle", "def kept = /first hunter\n"),
        ("a.yml", "kept: |\nhunter: b\n"),
        ("a.yml", "kept:\n  - run: >-\n\n  hunter: b\n"),
        ("a.html", "<kept><TEXTAREA>a <hunter></TEXTAREA>"),
        ("a.html", "<kept><textarea>\n<hunter>"),
        ("a.html", "{# <hunter> #}{{!-- }} <hunter> --}}{{! <hunter> }}<kept>"),
        ("a.html", "{% comment %}<hunter>{% endcomment %}<kept>{# <hunter>"),
        ("a.html", '<a th:text="${#dates.now()}"><kept>'),
        ("a.html", '<kept><script>var a = "<hunter>", b = "<textarea>";</script>'),
        ("a.html", '<textarea id="a"/><!-- a <textarea> --><style>a{#b{}}</style><kept>'),
        ("a.html", '<textarea kept="a > b"><hunter></textarea>'),
        (
            "a.html",
            "{! <hunter> !}{{/* <hunter> */}}{{~!-- <hunter> --}}#* <hunter> *#[#-- <hunter> --]<kept>",
        ),
        ("a.yml", "kept: |\nfirst line\nhunter: b\n"),
        ("a.yml", "kept:  !!binary &a |\nhunter: b\n"),
        ("a.gradle", 'kept()\ndef url = jdbc:hunter:/db"\n'),
        ("a.gradle", "def kept = [/first\nhunter\n"),
        ("a.gradle", "kept()\nreturn /hunter\n"),
        ("a.jsp", "<%-- <hunter> --%><kept>"),
        ("a.ftlh", "<#-- <hunter> --><kept>"),
    ],
)
def test_a_value_that_the_lexer_reads_as_code_is_hidden(name, text):
    assert leaks(name, text) == []
    assert "kept" in language_of(name).redacted(text)


def test_a_nested_comment_that_is_not_closed_hides_its_file():
    assert leaks("A.kt", "val a = 1\n/* b /* c */ hunter\n") == []


def test_keys_after_a_block_of_text_are_shared():
    assert "kept" in language_of("a.yml").redacted("run: |\n\n  first\nkept: b\n")


@pytest.mark.parametrize("name", ["a.json", "a.yml", "a.properties"])
def test_a_token_that_is_a_key_is_hidden(name):
    def is_shared(key):
        line = {"a.json": '{"%s": 1}', "a.yml": "%s: 1", "a.properties": "%s=1"}[name] % key
        return key in language_of(name).redacted(line)

    tokens = "tok_qWeRtzUiOpaSDfGhJkLyXcVbNm QWERTZUIOPASDFG7HJKL abcdefab-cdef-4abc-abcd-abcdefabcdef"
    names = "maximumPoolSizeOfTheApp ddl-auto-update-mode MAXIMUM_POOL_SIZE_OF_APP oauth2ResourceServer"
    assert list(filter(is_shared, [*tokens.split(), *names.split()])) == names.split()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text", "seen"),
    [
        ("A.kt", "val a = 1\nval b¦ = c\nval d = 3\n", [("val b = c", "val bhunter = c")]),
        ("A.kt", "val a = 1\nval ¦", [("val", "val hunter")]),
        ("A.kt", "/* a /* b */\n c ¦\n*/\n", []),
        ("a.js", "let a\nuse ¦ here\n*/\n", []),
        ("a.py", 'a = 1\nuse ¦ here\n"""\n', []),
    ],
)
def test_an_edit_is_shared_as_its_whole_file_is(name, text, seen, line_end):
    text = text.replace("\n", line_end)
    start = text.index("¦")
    edit = Edit(name, text.replace("¦", "hunter"), start, start + 6, "", language=language_of(name))
    assert [(it.old_lines, it.lines) for it in edits_seen_from("other", [edit])] == seen


def test_a_file_with_a_very_long_line_is_not_lexed():
    assert language_of("a.js").redacted('let a\nb = "' + '\\"' * 40_000 + "\n") == "\n\n"


def test_redaction_keeps_the_layout():
    text = 'class A {\n    // why\n    val b = f("c", 12) // so\n}\n'
    assert language_of("A.kt").redacted(text) == 'class A {\n\n    val b = f("", )\n}\n'
    assert language_of("a.properties").redacted("# why\ndb.password = hunter2\n") == "\ndb.password = \n"


def test_a_language_without_a_syntax_shares_nothing():
    assert language_of_document("notes.rb", "ruby").redacted("password = hunter2\nend\n") == "\n\n"


def test_a_known_suffix_wins_over_the_editors_id():
    assert language_of_document("a.json", "java").name == "JSON"
    assert language_of_document("SCHEMA.SQL", "plaintext").name == "SQL"
    assert language_of_document("Jenkinsfile", "groovy").name == "Groovy"


def test_which_files_hold_secrets():
    secret = (
        ".env app/.env.local prod.env .envrc tls/server.key id_rsa .npmrc /home/a/.aws/config secrets.yml "
        "application-secrets.yaml keystore.properties client_secret_1.json app/google-services.json "
        "secrets/db.yml secrets.yml.bak id_rsa~ cypress.env.json .yarnrc.yml app-firebase-adminsdk-x.json"
    )
    ordinary = "application.yml Secrets.java secrets.py environment.ts keyboard.xml secretary.json env.py"
    assert list(filter(may_hold_secrets, [*secret.split(), *ordinary.split()])) == secret.split()


def test_which_files_are_indexed():
    typed = (
        "package.json messages.properties messages_en.properties res/values/strings.xml app/lock.py "
        "res/values-night/colors.xml res/values-v21/styles.xml locales/en.json i18n/index.ts use-lock.js "
        "app_db.properties messages_ui.properties"
    )
    others = (
        "package-lock.json pnpm-lock.yaml static/app.min.js messages_de.properties messages_pt_BR.properties "
        "res/values-de/strings.xml res/values-b+sr+Latn/strings.xml locales/de.json locales/fr/app.json "
        "messages_zh-CN.properties _locales/de/messages.json vendor/lib.js api_pb2.py secrets.yml"
    )
    assert [it for it in (*typed.split(), *others.split()) if is_indexed(it, 1000)] == typed.split()
    assert not is_indexed("data.json", 100_000)
    assert not is_indexed("DATA.JSON", 100_000)
    assert not is_indexed("dump.sql", 1_000_000)


def test_generated_and_minified_texts_are_told():
    assert is_generated("// Code generated by protoc. DO NOT EDIT.\nlet a = 1\n")
    assert is_generated("-- MySQL dump 10.13\nCREATE TABLE a (b INT);\n")
    assert is_generated("var a=1;" * 1000)
    assert not is_generated(PLANTED["mail.js"].text)
