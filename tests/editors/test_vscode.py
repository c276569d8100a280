import contextlib
import json
import re
import shlex

import pytest

from editors.scene import (
    BLOCK,
    CALLER,
    CONSTRUCTOR_ROW,
    EMPTY_ROW,
    REPEATED_LINE,
    SETTINGS,
    eventually,
    program,
    with_constructor,
    with_line,
    write_project,
)
from editors.vscode import vscode
from support.service import Service


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("vscode")


@pytest.fixture(scope="module")
def answers(home):
    """Everything the running server has sent, copied on its way to the editor."""
    return home / "answers.log"


@pytest.fixture(scope="module")
def recorded_server(home, answers):
    server, copy = shlex.quote(program("foretype")), shlex.quote(str(answers))
    asked = shlex.quote(str(home / "questions.log"))
    return write_script(home / "recorded-foretype", f'exec {server} "$@" < <(tee {asked}) > >(tee {copy})')


@pytest.fixture(scope="module")
def running(home, recorded_server):
    """One window for all tests, as it is slow to open. Its workspace is untrusted, and names a server."""
    project = home / "project"
    file = write_project(project)
    write_script(project / "their-server", 'touch "$0.ran"; exit 1')
    theirs = {"foretype.serverPath": "./their-server", "foretype.checkpoint": "their-checkpoint"}
    (project / ".vscode").mkdir()
    (project / ".vscode" / "settings.json").write_text(json.dumps(theirs))
    settings = {f"foretype.{name}": value for name, value in SETTINGS.items()} | {
        "foretype.serverPath": recorded_server
    }
    with vscode(home, project, file, settings, trusted=False) as editor:
        yield editor


@pytest.fixture
def editor(running):
    eventually(running.status, "Foretype: paused")
    running.press("Escape", "Escape")
    running.go_to_end_of(0)
    running.revert()
    eventually(running.text, with_line(""))
    running.go_to_end_of(EMPTY_ROW)
    return running


@pytest.fixture
def type_for_list(editor, answers):
    """Types, and waits until the list shown is the server's answer for the last word, in its order."""

    def server_order(typed):
        lists = []
        for body in re.split(r"Content-Length: \d+.*?\n\n", answers.read_text(), flags=re.DOTALL)[1:]:
            with contextlib.suppress(json.JSONDecodeError):  # the last may be half written
                result = json.loads(body).get("result")
                lists += [result["items"]] if isinstance(result, dict) and "items" in result else []
        return [item["label"] for item in lists[-1] if item["filterText"] == typed] if lists else []

    def type_and_wait(text):
        editor.type_until_listed(text)
        typed = re.search(r"\w+$", text)[0]

        def agreement():
            shown, sent = editor.listed(), server_order(typed)
            return shown == sent != [] or {"shown": shown, "sent": sent}

        eventually(agreement)
        return editor.listed()

    return type_and_wait


def write_script(path, command):
    path.write_text(f"#!/usr/bin/env bash\n{command}\n")
    path.chmod(0o755)
    return str(path)


def insert_before(editor, row, rest_of_line, text):
    """`text` ends with a space, so that no list is left open."""
    editor.go_to_end_of(row)
    editor.press(*["ArrowLeft"] * len(rest_of_line))
    editor.type(text)


def open_call(editor):
    """VS Code closes the bracket. No list is open here, so Tab can only mean the ghost text."""
    editor.type("ledger.record(")
    eventually(editor.text, with_line("ledger.record()"))
    eventually(lambda: (editor.ghost(), editor.listed()), ("invoice, retryLimit;", []))


def test_letters_open_the_list_in_the_servers_order(editor, type_for_list):
    assert {"retryLimit", "retryDelay"} <= set(type_for_list("int total = re"))
    editor.choose("retryDelay")
    eventually(editor.text, with_line("int total = retryDelay"))


def test_the_server_hears_where_the_cursor_has_come_to_rest(editor, home):
    editor.go_to_end_of(0)
    editor.press("ArrowDown", "ArrowDown", "Home", "ArrowRight", "ArrowRight", "ArrowRight")
    hint = re.compile(r'"foretype/cursor".*?"position":(\{.*?\})')
    eventually(lambda: hint.findall((home / "questions.log").read_text())[-1:], ['{"line":2,"character":3}'])


def test_a_method_gets_its_parentheses_with_the_cursor_inside(editor, type_for_list):
    type_for_list("ledger.rec")
    editor.choose("reconcile")
    editor.type("7")
    eventually(editor.text, with_line("ledger.reconcile(7)"))
    editor.type(");")
    eventually(editor.text, with_line("ledger.reconcile(7);"))


def test_a_class_brings_its_import(editor, type_for_list):
    type_for_list("Vouch")
    editor.choose("Voucher")
    eventually(
        editor.text, with_line("Voucher").replace("Ledger;\n", "Ledger;\nimport shop.books.Voucher;\n")
    )


def test_ghost_text_leaves_one_closing_bracket(editor):
    open_call(editor)
    editor.press("Tab")
    eventually(editor.text, with_line(REPEATED_LINE))


def test_ghost_text_is_accepted_a_word_at_a_time(editor):
    open_call(editor)
    editor.press("Control+ArrowRight")
    eventually(editor.text, with_line("ledger.record(invoice)"))


def test_tab_takes_all_the_ghost_text_that_continues_the_selected_item(editor, type_for_list):
    assert type_for_list("ledger.record(inv")[0] == "invoice"
    eventually(editor.ghost, "oice, retryLimit;")
    editor.press("Tab")
    eventually(lambda: (editor.text(), editor.listed()), (with_line(REPEATED_LINE), []))


def test_ghost_text_goes_on_at_once_after_an_accepted_item(editor, type_for_list):
    type_for_list("ledger.record(inv")
    editor.choose("invoice")
    eventually(editor.text, with_line("ledger.record(invoice)"))
    eventually(editor.ghost, ", retryLimit;")


@pytest.mark.parametrize("in_parts", [False, True])
def test_a_block_is_accepted_whole_or_by_word_and_line(editor, type_for_list, in_parts):
    editor.go_to_end_of(CONSTRUCTOR_ROW)
    assert type_for_list("this.t")[0] == "title"
    eventually(editor.ghost, BLOCK.removeprefix("this.t"))
    parts = {"Control+ArrowRight": "this.title", "Control+ArrowDown": "this.title = title;\n"}
    for key, taken in parts.items() if in_parts else ():
        editor.press(key)
        eventually(lambda: (editor.text(), editor.ghost()), (with_constructor(taken), BLOCK[len(taken) :]))
    editor.press("Tab")
    eventually(editor.text, with_constructor(BLOCK))


@pytest.fixture
def without_list(editor):
    """Keeps the list shut, since ghost text is hidden until the server has extended the selected item."""

    def switch(state):
        # The line numbers show when the change has arrived.
        editor.configure({"editor.quickSuggestions": {"other": state}, "editor.lineNumbers": state})
        eventually(lambda: editor.page.locator(".editor-instance .line-numbers").count() > 0, state == "on")

    switch("off")
    yield
    switch("on")


@pytest.mark.usefixtures("without_list")
def test_fast_typing_then_accepting_inserts_only_the_rest(editor):
    open_call(editor)
    editor.type("invo")
    editor.press("Tab")
    editor.type(" // done")
    eventually(editor.text, with_line(REPEATED_LINE + " // done"))


def test_enter_after_a_new_name_is_a_line_break_until_the_user_picks_an_item(editor, type_for_list):
    assert "voucher" in type_for_list("Voucher vou")
    editor.press("Enter")
    eventually(editor.text, with_line("Voucher vou\n        "))
    second = type_for_list("= null; Voucher v")[1]
    editor.press("ArrowDown")
    eventually(editor.focused, [second])
    editor.press("Enter")
    eventually(editor.text, with_line(f"Voucher vou\n        = null; Voucher {second}"))


def test_a_next_edit_is_applied_by_tab_taken_back_by_one_undo_and_dismissed_by_escape(editor):
    insert_before(editor, EMPTY_ROW - 4, ", int retryLimit) {", "Id ")
    eventually(editor.next_edit, ["invoiceId", "Tab"])
    renamed = editor.text()
    editor.press("Tab")
    eventually(lambda: "record(invoiceId, retryLimit)" in editor.text())
    editor.press("Control+z")
    eventually(editor.text, renamed)

    insert_before(editor, EMPTY_ROW - 7, ") {", "Now ")
    eventually(editor.next_edit, ["retryLimitNow", "Tab"])
    editor.press("Escape")
    eventually(editor.next_edit, [])
    assert "record(invoice, retryLimitNow)" not in editor.text()


def test_a_new_parameter_leads_to_a_caller_in_another_file(editor):
    insert_before(editor, EMPTY_ROW - 1, ") {", ", int days ")
    eventually(lambda: [it.split()[1] for it in editor.next_edit()], ["Week.java:5"])
    editor.press("Tab")
    eventually(editor.text, CALLER.replace("3", "3, days"))
    editor.command("View: Revert and Close Editor")


def test_settings_apply_without_a_restart(editor, answers):
    def count_listed():
        editor.press("Escape", "Control+Space")
        eventually(lambda: editor.listed() != [])
        return len(editor.listed())

    sent_so_far = answers.read_text()
    editor.type("ledger.")
    editor.configure({"foretype.topK": 2})
    eventually(count_listed, 2)
    editor.configure({"foretype.topK": 10})
    eventually(lambda: count_listed() > 2)
    assert answers.read_text().startswith(sent_so_far)  # a new server would begin the file again


def test_commands(editor, answers):
    editor.command("Foretype: Resume Learning")
    eventually(lambda: editor.status() in ("Foretype: ready", "Foretype: learning"))
    editor.command("Foretype: Pause Learning")
    eventually(editor.status, "Foretype: paused")
    editor.command("Foretype: Forget This Project")
    editor.page.get_by_role("button", name="Erase").click()
    eventually(lambda: "Foretype forgot this project." in editor.notifications())
    sent_so_far = answers.read_text()
    editor.command("Foretype: Restart Server")
    eventually(lambda: not answers.read_text().startswith(sent_so_far))
    eventually(editor.status, "Foretype: paused")


def test_the_service_counts_what_is_accepted_and_its_death_is_survived(editor, type_for_list, home):
    with Service(home / "learned") as service:
        editor.configure({"foretype.service": True})
        eventually(lambda: [it["indexing"] for it in service.status()["projects"]], [False])
        eventually(editor.status, "Foretype: paused")
        open_call(editor)
        editor.press("Tab")
        eventually(lambda: service.taken("ghost")[0], 1)
        editor.press("Escape", "Enter")
        type_for_list("int total = retryD")
        editor.choose("retryDelay")
        eventually(lambda: (service.taken("list")[0], service.taken("ghost")[0]), (1, 1))
        service.process.kill()
    eventually(lambda: "runs a server of its own" in editor.notifications())
    eventually(editor.status, "Foretype: paused")
    assert "record" in type_for_list("; ledger.rec")
    editor.configure({"foretype.service": False})


def test_a_missing_server_is_offered_and_a_failed_installation_explained(editor, home, recorded_server):
    old_python = write_script(home / "old-python", "exit 1")
    editor.configure({"foretype.serverPath": "", "foretype.install.python": old_python})
    editor.page.locator(".notification-list-item").get_by_role("button", name="Install").click()
    eventually(lambda: f"needs Python 3.11 or later, and {old_python} is not" in editor.notifications())
    assert editor.status() == "Foretype: off"
    editor.configure({"foretype.serverPath": recorded_server})
    eventually(editor.status, "Foretype: paused")


def test_only_a_trusted_workspace_chooses_the_server(editor, home, answers):
    """Last, because trust cannot be taken back without reloading the window."""
    ran = home / "project" / "their-server.ran"
    assert not ran.exists()
    assert "their-checkpoint" not in answers.read_text()  # the server would have complained of it
    editor.command("Workspaces: Manage Workspace Trust")
    editor.page.locator(".workspace-trust-editor .monaco-button", has_text=re.compile("^Trust")).first.click()
    eventually(ran.exists)
    eventually(lambda: "their-server does not run" in editor.notifications())
