"""VS Code in the other files of a project, and with the pretrained model."""

import contextlib

import pytest

from benchmarks.files import write_files
from editors.keystrokes import INDENTED
from editors.scene import LOOP_REST, LOOP_START, ask_until, eventually, program
from editors.vscode import vscode

ENTITY = """\
package shop;

@Entity
public class Owner {
    private String firstName;
    private String lastName;
    
    void retry(int retryLimit) {
        
    }
}
"""  # noqa: W293
FILES = {
    "package.json": '{"name": "shop"}\n',
    "credentials.json": "{}\n",
    "notes.md": "zorbleCount zorbleCount\n",
    "emmet.html": "<ul>\n" + "<li>listed</li>\n" * 5 + "\n</ul>\n",
    "src/main/java/shop/Owner.java": ENTITY,
    "src/main/resources/schema.sql": """\
CREATE TABLE owners (
  first_name VARCHAR(30),
  last_name VARCHAR(30),
);
""",
    "src/main/resources/messages.properties": "owner.firstName=First name\nowner.lastName=Last name\n",
    "src/main/resources/templates/owner.html": """\
<tr><th th:text="#{owner.firstName}"></th><td th:text="${owner.firstName}"></td></tr>
<tr><th th:text="#{owner.lastName}"></th><td th:text="${owner.lastName}"></td></tr>
<tr><th th:text="#{}"></th><td th:text="${}"></td></tr>
""",
} | {name: text for name, (text, *_) in INDENTED.items()}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("vscode")


@pytest.fixture(scope="module")
def editor(home):
    """One window, in a project that has no build. The tests follow each other as a user's first hour does."""
    project = write_files(home / "project", FILES)
    settings = {"foretype.install.python": str(home / "no-python")}
    with vscode(home, project, project / "package.json", settings) as editor:
        yield editor


def test_only_a_file_of_code_brings_the_offer_to_install_which_can_decline_the_model(editor, home):
    editor.command("Foretype: Show Status")  # so the extension is active
    editor.page.get_by_role("button", name="OK", exact=True).click()
    assert (editor.status(), editor.notifications()) == ("", "")

    editor.open("Owner.java")
    offer = editor.page.locator(".notification-list-item", has_text="724 MB")
    offer.get_by_role("button", name="Install Without the Model").click()
    eventually(lambda: "is not a program" in editor.notifications())
    assert '"foretype.model": "off"' in (home / "data" / "Machine" / "settings.json").read_text()


@pytest.fixture(scope="module")
def served(editor):
    editor.configure({"foretype.serverPath": program("foretype"), "foretype.learn": False})
    editor.open("Owner.java")
    eventually(editor.status, "Foretype: paused")
    editor.command("Notifications: Clear All Notifications")
    return editor


def test_the_status_is_that_of_the_file_in_view_and_switches_a_language_on(served):
    served.open("credentials.json")
    eventually(served.status, "Foretype: off in this file")
    served.open("notes.md")
    eventually(served.status, "Foretype: off for markdown")
    served.page.locator('[id="foretype.foretype.status"]').click()
    served.page.locator(".quick-input-list .monaco-list-row", has_text="Switch On for markdown").click()
    eventually(served.status, "Foretype: paused")
    served.go_to_end_of(1)
    served.type("zor")
    served.press("Control+Space")
    eventually(lambda: served.listed()[:1], ["zorbleCount"])
    served.close()


@pytest.mark.parametrize("name", INDENTED)
def test_tab_at_too_small_an_indent_indents(served, name):
    text, indent, line = INDENTED[name]
    served.open(name)
    served.press("Control+End", "Space", "Backspace")
    eventually(lambda: served.ghost().lstrip().startswith(line))
    served.press("Tab")
    eventually(served.text, text + indent)
    served.close()


def test_tab_expands_emmets_abbreviation(served):
    served.open("emmet.html")
    served.go_to_end_of(6)
    served.type_until_listed("li")
    eventually(served.focused, ["li"])
    served.press("Tab")
    eventually(lambda: served.text().split("\n")[6], "<li></li>")
    served.close()


def take(editor, typed, label, then=""):
    """In a string only a trigger character opens the list, and letters then narrow it."""

    def is_offered():
        editor.type_until_listed(typed)
        editor.type(then)
        with contextlib.suppress(AssertionError):
            eventually(editor.focused, [label], seconds=5)
            return True
        editor.press("Escape", *["Backspace"] * len(typed + then))  # its file was not indexed yet
        return False

    eventually(is_offered)
    editor.press("Tab")


def test_a_field_is_added_to_an_entity_its_column_its_message_and_its_template(served):
    def go_to(name, row):
        served.open(name)
        served.go_to_end_of(row)

    def save_with(text):
        eventually(lambda: text in served.text() or served.text())
        served.press("Escape", "Control+s")
        eventually(served.page.locator(".tab.dirty").count, 0)

    go_to("Owner.java", 6)
    served.type("private String phoneNumber;")
    save_with("    private String phoneNumber;")

    go_to("schema.sql", 2)
    served.type("\n")
    take(served, "ph", "phone_number")
    served.type(" VARCHAR(30)")
    save_with("  phone_number VARCHAR(30)")

    go_to("messages.properties", 2)
    served.type("owner.phoneNumber=Phone")
    save_with("owner.phoneNumber=Phone")

    go_to("owner.html", 2)
    served.press(*["ArrowLeft"] * len('}"></td></tr>'))
    take(served, "owner.", "phoneNumber", then="ph")
    eventually(lambda: "${owner.phoneNumber}" in served.text())
    served.press("Escape", "Home", *["ArrowRight"] * len('<tr><th th:text="#{'))
    take(served, "owner.", "owner.phoneNumber", then="ph")
    save_with('<tr><th th:text="#{owner.phoneNumber}"></th><td th:text="${owner.phoneNumber}"></td></tr>')


def test_the_model_is_loaded_and_writes_a_line(served, home, small_model):
    served.open("Owner.java")
    served.configure({"foretype.model": str(home / "no model")})
    eventually(served.status, "Foretype: paused, model failed")
    served.configure({"foretype.model": small_model})
    eventually(lambda: f"{small_model}, ready" in served.status_details())
    served.go_to_end_of(8)
    served.type(LOOP_START)

    def invoke():
        served.press("Escape")  # or a text that came unasked would be seen, and then hidden before Tab
        eventually(served.ghost, "")
        served.press("Alt+Backslash")

    ask_until(invoke, lambda: served.ghost()[: len(LOOP_REST)], LOOP_REST)
    served.press("Tab")
    eventually(lambda: f"{LOOP_START}{LOOP_REST})" in served.text())
