import contextlib
import json
import re
import shlex
import time
from pathlib import Path

import psutil
import pytest

from benchmarks.files import write_files
from editors.keystrokes import FILES, OTHER_FILES, WRAPPED_ROW, WRAPS, ends_in_word, has_lines_of
from editors.scene import (
    BLOCK,
    CALLER,
    CONSTRUCTOR_ROW,
    EMPTY_ROW,
    POM_WITH_MISSING_LIBRARY,
    READING_SECONDS,
    REPEATED_LINE,
    SETTINGS,
    eventually,
    program,
    stand_in,
    with_constructor,
    with_line,
    write_project,
)
from editors.vscode import packaged, vscode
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
    command = f"{recording([program('foretype')], home)} > >(tee {shlex.quote(str(answers))})"
    return write_script(home / "recorded-foretype", command)


@pytest.fixture(scope="module")
def running(home, recorded_server):
    """One window for all tests, as it is slow to open. Its workspace is untrusted, and names a server."""
    project = home / "project"
    file = write_project(project)
    write_files(project / "other", dict.fromkeys(OTHER_FILES, ""))
    write_script(project / "their-server", 'touch "$0.ran"; exit 1')
    theirs = {"foretype.serverPath": "./their-server", "foretype.checkpoint": "their-checkpoint"}
    theirs["foretype.model"] = "./their-model"
    (project / ".vscode").mkdir()
    (project / ".vscode" / "settings.json").write_text(json.dumps(theirs))
    settings = {f"foretype.{name}": value for name, value in SETTINGS.items()} | {
        "foretype.serverPath": recorded_server
    }
    neighbour = packaged(Path(__file__).with_name("neighbour"), home / "neighbour.vsix")
    with vscode(home, project, file, settings, trusted=False, more_extensions=[neighbour]) as editor:
        yield editor


@pytest.fixture
def editor(running):
    eventually(running.status, "Foretype: paused")
    reset(running).forget_edits()
    return running


def reset(editor):
    editor.press("Escape", "Escape")
    editor.go_to_end_of(0)
    editor.revert()
    eventually(editor.text, with_line(""))
    editor.go_to_end_of(EMPTY_ROW)
    return editor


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


def recording(server, home):
    """A shell command that runs the server, and keeps its process id and all that it is sent."""
    asked = shlex.quote(str(home / "questions.log"))
    return f'echo $$ >"$0.pid"; exec {shlex.join(server)} "$@" < <(tee {asked})'


def write_stand_in(home, name):
    return write_script(home / name, recording(stand_in(name), home))


@contextlib.contextmanager
def new_server(editor, home):
    """Waits for the server that the block starts. Until it has the file, the status may be the old one's."""
    asked = home / "questions.log"
    asked.unlink()
    yield
    eventually(lambda: asked.exists() and "textDocument/didOpen" in asked.read_text())
    eventually(editor.status, "Foretype: paused")


def switch_server(editor, home, script):
    with new_server(editor, home):
        editor.configure({"foretype.serverPath": script})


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


def type_file(editor, text, type_last_word):
    editor.press("Control+a", "Delete")
    for line in text.split("\n"):
        editor.tokenize()
        (type_last_word if ends_in_word(line) else editor.type)(line)
        editor.press("Enter")


def wrap(editor, keys):
    editor.go_to_end_of(WRAPPED_ROW)
    editor.tokenize()
    editor.press_vim(keys)


def closes_brackets(editor):
    """It does once VS Code has loaded its rules for the language, those of indentation too."""
    editor.press("(")
    is_closed = editor.settled_text().split("\n")[0].endswith("()")
    editor.press("Backspace")
    return is_closed


def type_other_file(editor, name, type_listed_word):
    editor.open(name)
    if not name.endswith((".kt", ".toml")):  # plain text has no rules to load
        eventually(lambda: closes_brackets(editor))
    for line in OTHER_FILES[name].split("\n"):
        editor.tokenize()
        (type_listed_word if line.endswith("¦") else editor.type)(line.removesuffix("¦"))
        editor.settled_text()
        editor.press("Enter")


@pytest.fixture(scope="module")
def without_foretype(running, home):
    """What the keys of each file and each wrapping edit leave in a window that has no extensions."""
    results, project = {}, home / "project"
    eventually(running.status, "Foretype: paused")  # two windows that start at once are slow
    with running.without_extensions(project / "shop" / "Checkout.java", project) as plain:
        plain.go_to_end_of(0)
        eventually(lambda: closes_brackets(plain))
        for name, text in FILES.items():
            type_file(plain, text, plain.type)
            results[name] = plain.settled_text()
            assert has_lines_of(text, results[name])
        for name, keys in WRAPS.items():
            wrap(reset(plain), keys)
            results[name] = plain.settled_text()
            assert results[name].count("(") == results[name].count(")") > with_line("").count(")")
        assert reset(plain).status() == ""
        for name in OTHER_FILES:
            type_other_file(plain, name, plain.type)
            results[name] = plain.settled_text()
            assert results[name].count("\n") > OTHER_FILES[name].count("\n")
            plain.close()
    return results


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_typed_as_without_foretype(without_foretype, editor, type_for_list, name):
    type_file(editor, FILES[name], type_for_list)
    eventually(editor.text, without_foretype[name])


@pytest.mark.parametrize("name", OTHER_FILES)
def test_a_file_of_another_language_is_typed_as_without_foretype(
    without_foretype, editor, type_for_list, name
):
    type_other_file(editor, name, type_for_list)
    try:
        eventually(editor.text, without_foretype[name])
    finally:
        editor.close()


@pytest.mark.parametrize("name", WRAPS)
def test_code_is_wrapped_as_without_foretype(without_foretype, editor, name):
    wrap(editor, WRAPS[name])
    eventually(editor.text, without_foretype[name])


@pytest.mark.parametrize(
    ("typed", "key", "change"), [("d", "o", '"text":"o"'), ("dou", "Backspace", '"text":""')]
)
def test_enter_breaks_the_line_while_the_list_is_still_that_of_half_a_word(
    editor, type_for_list, home, typed, key, change
):
    type_for_list(typed)
    asked = len((home / "questions.log").read_text())
    server = psutil.Process(int((home / "recorded-foretype.pid").read_text()))
    server.suspend()
    try:
        editor.press(key)
        eventually(lambda: change in (home / "questions.log").read_text()[asked:])
        assert editor.listed()
        editor.press("Enter")
    finally:
        server.resume()
    eventually(editor.text, with_line("do\n        "))


def test_an_arrow_moves_the_cursor_when_the_list_holds_only_the_word(editor, type_for_list):
    assert type_for_list("ledger.reconcile") == ["reconcile"]
    editor.press("ArrowDown")
    eventually(lambda: editor.text_before_cursor().count("\n"), EMPTY_ROW + 1)


def test_enter_takes_the_item_for_half_a_word(editor, type_for_list):
    type_for_list("switch ((Object) invoice) { case String text wh")
    editor.press("Enter")
    eventually(editor.text, with_line("switch ((Object) invoice) { case String text when}"))


def test_letters_open_the_list_in_the_servers_order(editor, type_for_list):
    assert {"retryLimit", "retryDelay"} <= set(type_for_list("int total = re"))
    editor.choose("retryDelay")
    eventually(editor.text, with_line("int total = retryDelay"))


def test_the_server_hears_where_the_cursor_has_come_to_rest(editor, home):
    editor.go_to_end_of(0)
    editor.press("ArrowDown", "ArrowDown", "Home", "ArrowRight", "ArrowRight", "ArrowRight")
    hint = re.compile(r'"foretype/cursor".*?"position":(\{.*?\})')
    eventually(lambda: hint.findall((home / "questions.log").read_text())[-1:], ['{"line":2,"character":3}'])


def ghost_requests(home):
    """The place and the trigger's kind of each."""
    request = r'inlineCompletion".*?"position":\{"line":(\d+),"character":(\d+)\}.*?"triggerKind":(\d)'
    return [tuple(map(int, it)) for it in re.findall(request, (home / "questions.log").read_text())]


@pytest.mark.parametrize("typed", ["run();\n", 'run("Paid ', "// Pays "])
def test_ghost_text_is_asked_for_everywhere_and_invoked_by_its_key(editor, home, typed):
    editor.type(typed)
    row, column = (EMPTY_ROW + 1, 8) if typed.endswith("\n") else (EMPTY_ROW, 8 + len(typed))
    eventually(lambda: ghost_requests(home)[-1:], [(row, column, 2)])
    editor.press("Alt+Backslash")
    eventually(lambda: ghost_requests(home)[-1:], [(row, column, 1)])


def test_neither_the_mouse_nor_accepting_invokes_ghost_text(editor, home):
    earlier = len(ghost_requests(home))
    open_call(editor)
    editor.page.locator(".view-lines .ghost-text-decoration").first.hover(force=True)
    editor.page.wait_for_selector(".inlineSuggestionsHints")
    editor.page.mouse.move(0, 0)
    editor.press("Control+ArrowRight")
    eventually(
        lambda: (editor.text(), editor.ghost()), (with_line("ledger.record(invoice)"), ", retryLimit;")
    )
    editor.press("Tab", "Enter")
    eventually(lambda: ghost_requests(home)[-1][0], EMPTY_ROW + 1)
    assert {kind for *_, kind in ghost_requests(home)[earlier:]} == {2}


def test_a_method_gets_its_parentheses_with_the_cursor_inside(editor, type_for_list):
    type_for_list("ledger.rec")
    editor.choose("reconcile")
    editor.type("7")
    eventually(editor.text, with_line("ledger.reconcile(7)"))
    editor.type(");")
    eventually(editor.text, with_line("ledger.reconcile(7);"))


@pytest.mark.parametrize(
    ("before", "after"),
    [("", '")", Math.abs(1));'), ("run(() -> ", '"", 1));')],
    ids=["literal and call inside", "VS Code's bracket outside"],
)
def test_only_the_closer_of_an_accepted_call_is_stepped_over(editor, type_for_list, before, after):
    type_for_list(f"{before}ledger.rec")
    editor.choose("record")
    editor.type(after)
    eventually(editor.text, with_line(f"{before}ledger.record({after}"))
    assert editor.text_before_cursor().endswith(";")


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


def test_ghost_text_counts_as_read_after_a_pause_and_a_key_but_not_after_an_accept(editor, home):
    def readings():
        return len(re.findall(r'"lastWasRead": ?true', (home / "questions.log").read_text()))

    def wait_for_request(typed):
        eventually(lambda: ghost_requests(home)[-1][:2], (EMPTY_ROW, 8 + len(typed)))

    open_call(editor)
    wait_for_request("ledger.record(")
    earlier = readings()
    time.sleep(READING_SECONDS)
    editor.press("Control+ArrowRight")
    wait_for_request("ledger.record(invoice")
    eventually(editor.ghost, ", retryLimit;")
    assert readings() == earlier

    typed = "ledger.record(invoice"
    for seconds, key in enumerate(", retry"):  # a busy editor is slow to take an answer in
        time.sleep(READING_SECONDS + seconds)
        editor.type(key)
        wait_for_request(typed := typed + key)
        if readings() > earlier:
            break
    assert readings() > earlier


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
def reciting_server(editor, home, recorded_server):
    switch_server(editor, home, write_stand_in(home, "reciting_server"))
    yield
    switch_server(editor, home, recorded_server)


@pytest.mark.usefixtures("reciting_server")
def test_ghost_text_that_ends_in_a_brace_is_accepted_by_word_and_then_closed(editor):
    editor.type("while (")
    eventually(editor.ghost, "retryDelay < retryLimit {")
    editor.press("Control+ArrowRight")
    eventually(editor.text, with_line("while (retryDelay)"))
    editor.press("Tab")
    eventually(editor.text, with_line("while (retryDelay < retryLimit) {}"))
    editor.type("break;}")
    eventually(editor.text, with_line("while (retryDelay < retryLimit) {break;}"))


def test_tab_at_too_small_an_indent_indents(editor):
    editor.press("Backspace")
    eventually(lambda: "ledger" in editor.ghost())
    editor.press("Tab")
    eventually(editor.text, with_line(""))


def test_tab_in_the_list_leaves_another_extensions_ghost_text(editor, type_for_list):
    type_for_list("/* neighbour */ ledger.reconc")
    eventually(lambda: editor.ghost().endswith(".theirs()"))
    editor.press("Tab")
    eventually(editor.text, with_line("/* neighbour */ ledger.reconcile()"))


def test_tab_leaves_another_extensions_ghost_text_that_came_before_our_answer(editor, type_for_list, home):
    first, second, *_ = type_for_list("/* neighbour */ ledger.record(i")
    assert (first, second[0]) == ("invoice", "i")
    eventually(editor.ghost, "nvoice, retryLimit;")
    server = psutil.Process(int((home / "recorded-foretype.pid").read_text()))
    server.suspend()
    try:
        editor.press("ArrowDown")
        eventually(lambda: editor.ghost().endswith(".theirs()"))
        editor.press("Tab")
    finally:
        server.resume()
    eventually(editor.text, with_line(f"/* neighbour */ ledger.record({second})"))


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
    editor.press("End")
    editor.page.wait_for_timeout(1000)  # time for the offer to come back, if it wrongly would
    assert editor.next_edit() == []
    assert "record(invoice, retryLimitNow)" not in editor.text()


def rename_saturdays_parameter(editor):
    insert_before(editor, EMPTY_ROW - 4, ", int retryLimit) {", "Id ")
    eventually(editor.next_edit, ["invoiceId", "Tab"])
    return editor.text()


@pytest.mark.parametrize("keys", [["Home"], ["Control+Shift+ArrowUp"]], ids=["indent", "two cursors"])
def test_tab_is_not_for_a_next_edit_where_it_has_other_work(editor, keys):
    renamed = rename_saturdays_parameter(editor)
    editor.press(*keys)
    editor.page.wait_for_timeout(1000)  # time for an offer to come, if it wrongly would
    editor.press("Tab")
    eventually(lambda: editor.text() != renamed)
    assert "record(invoiceId" not in editor.text()


def test_escape_is_left_to_a_vim_extension(editor):
    editor.command("Neighbour: Enter Insert Mode")
    rename_saturdays_parameter(editor)
    editor.press("Escape")
    eventually(lambda: "Normal mode" in editor.notifications())
    editor.press("Shift+Escape")
    eventually(editor.next_edit, [])


def test_a_new_parameter_leads_to_a_caller_in_another_file_where_typing_replaces_the_argument(editor):
    insert_before(editor, EMPTY_ROW - 1, ") {", ", int days ")
    eventually(editor.next_edit, ['Tab: Week.java:5  …nday(null, "", 3);  →  …nday(null, "", 3, 0);'])
    editor.press("Tab")
    eventually(editor.text, CALLER.replace("3", "3, 0"))
    eventually(lambda: "(1 selected)" in editor.selection())
    editor.type("7")
    eventually(editor.text, CALLER.replace("3", "3, 7"))
    editor.command("View: Revert and Close Editor")


def test_next_edits_are_counted_and_all_made_as_one_undo(editor):
    editor.type("retryDelay++;\nretryDelay--;\nretryDelay = 0;")
    insert_before(editor, 5, ";", "Ms ")
    eventually(editor.next_edit, ["retryDelayMs", "Tab · 1 of 3 · Ctrl+Alt+Enter: all"])
    editor.press("Tab")
    eventually(editor.next_edit, ["retryDelayMs", "Tab · 2 of 3 · Ctrl+Alt+Enter: all"])
    after_one = editor.text()
    editor.press("Control+Alt+Enter")
    eventually(lambda: editor.text().count("retryDelayMs"), 4)
    editor.press("Control+z")
    eventually(editor.text, after_one)


def test_a_use_that_cannot_be_mended_is_named(editor):
    editor.type("run(this::onFriday);")
    editor.forget_edits()  # a line that was just typed may be meant for the new signature
    insert_before(editor, EMPTY_ROW - 7, ") {", ", int days ")
    eventually(editor.next_edit, [f"1 use to mend by hand: Checkout.java:{EMPTY_ROW + 1}"])
    editor.press("Escape")
    eventually(editor.next_edit, [])


def test_the_status_names_a_missing_library_and_how_to_fetch_it(editor, home):
    pom = home / "project" / "pom.xml"
    plain = pom.read_text()
    pom.write_text(POM_WITH_MISSING_LIBRARY)
    try:
        eventually(editor.status, "Foretype: paused, 1 library missing")
        editor.command("Foretype: Show Status")
        details = editor.page.locator(".dialog-message-detail").inner_text()
        editor.page.get_by_role("button", name="OK", exact=True).click()
    finally:
        pom.write_text(plain)
    assert all(it in details for it in ("JDK: ", "shop:tills:1.0", "mvn "))


def test_the_walkthrough_shows_the_keys(editor):
    editor.command("Foretype: Show Keys")
    step = editor.page.locator(".getting-started-step", has_text="Repeat an edit")
    step.wait_for()
    text = step.text_content()
    editor.page.locator(".tab.active .codicon-close").click()
    assert "Ctrl+Alt+Enter makes them all" in text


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


def test_commands(editor, home):
    editor.command("Foretype: Resume Learning")
    eventually(lambda: editor.status() in ("Foretype: ready", "Foretype: learning"))
    editor.command("Foretype: Pause Learning")
    eventually(editor.status, "Foretype: paused")
    editor.command("Foretype: Forget This Project")
    editor.page.get_by_role("button", name="Erase").click()
    eventually(lambda: "Foretype forgot this project." in editor.notifications())
    with new_server(editor, home):
        editor.command("Foretype: Restart Server")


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
    with new_server(editor, home):
        editor.configure({"foretype.service": False})


def test_the_status_shows_a_download_and_that_code_leaves_the_machine(editor, home, recorded_server):
    editor.configure({"foretype.serverPath": write_stand_in(home, "hosting_server")})
    eventually(editor.status, "Foretype: paused, fetching the model 42%, code leaves this machine")
    switch_server(editor, home, recorded_server)


def test_a_missing_server_is_offered_and_a_failed_installation_explained(editor, home, recorded_server):
    old_python = write_script(home / "old-python", "exit 1")
    editor.configure({"foretype.serverPath": "", "foretype.install.python": old_python})
    offer = editor.page.locator(".notification-list-item", has_text="is not installed")
    offer.locator(".codicon-error").wait_for()  # any other notification goes after some seconds
    offer.get_by_role("button", name="Install", exact=True).click()
    eventually(lambda: f"needs Python 3.11 or later, and {old_python} is not" in editor.notifications())
    assert editor.status() == "Foretype: off"
    switch_server(editor, home, recorded_server)


def test_a_server_whose_python_is_gone_is_offered_again(editor, home, recorded_server):
    broken = home / ".local" / "bin" / "foretype"
    broken.parent.mkdir(parents=True, exist_ok=True)
    broken.write_text(f"#!{home / 'python3.11'}\n")
    broken.chmod(0o755)
    editor.configure({"foretype.serverPath": ""})
    offer = editor.page.locator(".notification-list-item", has_text="no longer starts")
    offer.get_by_role("button", name="Reinstall").wait_for()
    broken.unlink()
    switch_server(editor, home, recorded_server)
    editor.command("Notifications: Clear All Notifications")


def test_only_a_trusted_workspace_chooses_the_server(editor, home, answers):
    """Last, because trust cannot be taken back without reloading the window."""
    ran = home / "project" / "their-server.ran"
    assert not ran.exists()
    assert "their-model" not in (home / "questions.log").read_text()
    assert "their-checkpoint" not in answers.read_text()  # the server would have complained of it
    editor.command("Workspaces: Manage Workspace Trust")
    editor.page.locator(".workspace-trust-editor .monaco-button", has_text=re.compile("^Trust")).first.click()
    eventually(ran.exists)
    eventually(lambda: "their-server does not run" in editor.notifications())
