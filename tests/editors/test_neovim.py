import re
import time
from pathlib import Path

import psutil
import pytest

from editors.keystrokes import FILES, WRAPPED_ROW, WRAPS, ends_in_word, has_lines_of
from editors.neovim import INIT, ON_RUNTIMEPATH, neovim
from editors.scene import (
    BLOCK,
    CALLER,
    CONSTRUCTOR_ROW,
    EMPTY_ROW,
    POM_WITH_MISSING_LIBRARY,
    READING_SECONDS,
    REPEATED_LINE,
    REPOSITORY,
    SETTINGS,
    eventually,
    with_constructor,
    with_line,
    write_project,
)
from support.service import Service


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    home = tmp_path_factory.mktemp("neovim")
    with neovim(home, INIT, write_project(home / "project")) as editor:
        eventually(editor.statusline, "Foretype: paused")
        yield editor


@pytest.fixture
def editor(running):
    running.start_line()
    yield running
    assert running.nvim.vvars["errmsg"] == ""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Neovim without Foretype."""
    home = tmp_path_factory.mktemp("plain")
    with neovim(home, "", write_project(home / "project")) as editor:
        yield editor


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_typed_as_without_foretype(editor, plain, name):
    for each in (editor, plain):
        each.type_singly("<Esc>ggcG")
        for line in FILES[name].split("\n"):
            each.type_singly(line)
            if each is editor and ends_in_word(line):
                editor.wait_for_list()
            each.type_singly("<CR>")
    assert has_lines_of(FILES[name], plain.text())
    assert editor.text() == plain.text()


@pytest.mark.parametrize("name", WRAPS)
def test_code_is_wrapped_as_without_foretype(editor, plain, name):
    plain.type_singly("<Esc>")
    plain.nvim.current.buffer[:] = with_line("").splitlines()
    for each in (editor, plain):
        each.type_singly(f"<Esc>{WRAPPED_ROW + 1}GA{WRAPS[name]}")
    assert plain.text().count("(") == plain.text().count(")") > with_line("").count(")")
    assert editor.text() == plain.text()


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("return invoice|<Down>", "}¦"),
        ("return invoice|<Up><End>", "void onSunday(Ledger ledger, String invoice, int retryLimit) {¦"),
        ("return retryD|<Down><C-y>", "return retryDelay¦"),
    ],
)
def test_arrows_move_the_cursor_after_a_whole_word_and_select_after_half_of_one(editor, keys, line):
    word, arrows = keys.split("|")
    editor.type(word)
    editor.wait_for_list()
    editor.type(arrows)
    eventually(editor.line, line)


def test_letters_open_the_list_in_the_servers_order(editor):
    editor.type("int total = re")
    assert {"retryLimit", "retryDelay"} <= set(editor.wait_for_list())
    assert editor.line() == "int total = re¦"
    editor.choose("retryDelay")
    eventually(editor.text, with_line("int total = retryDelay"))


def test_the_list_follows_typing_and_backspace(editor):
    editor.type("int total = retryD")
    assert "retryLimit" not in editor.wait_for_list()
    editor.type("<BS>")
    eventually(lambda: "retryLimit" in editor.listed())


def test_humps_find_a_name(editor):
    editor.type("int total = rDe")
    editor.choose("retryDelay")
    eventually(editor.line, "int total = retryDelay¦")


@pytest.mark.parametrize(
    ("method", "line"), [("reconcile", "ledger.reconcile(¦)"), ("balance", "ledger.balance()¦")]
)
def test_a_method_gets_its_parentheses_once(editor, method, line):
    editor.type(f"ledger.{method[:3]}")
    editor.choose(method)
    eventually(editor.line, line)


@pytest.mark.parametrize(
    "arguments",
    ['"a", 1', '")", Math.abs(1)', "invoice, retryLimit", '"a",<CR>1', r"""'\n' + "\"", 'é' /* ' */"""],
)
def test_the_closer_of_an_accepted_call_is_stepped_over(editor, arguments):
    editor.type("ledger.rec")
    editor.choose("record")
    editor.type(f"{arguments});")
    eventually(editor.line, f"ledger.record({arguments});¦".split("<CR>")[-1])


def test_a_closer_is_not_stepped_over_once_the_cursor_has_left_it(editor):
    editor.type("ledger.rec")
    editor.choose("record")
    editor.type_singly("1<End><Left>)")
    assert editor.line() == "ledger.record(1)¦)"


def test_a_class_brings_its_import(editor):
    editor.type("Vouch")
    editor.choose("Voucher")
    eventually(
        editor.text, with_line("Voucher").replace("Ledger;\n", "Ledger;\nimport shop.books.Voucher;\n")
    )
    assert editor.line() == "Voucher¦"


@pytest.mark.parametrize(
    ("typed", "label", "line"),
    [
        ("int total = retryLimit;" + "<Left>" * 6 + "D", "retryDelay", "int total = retryDelay¦;"),
        ("ledger.record;" + "<Left>" * 3 + "n", "reconcile", "ledger.reconcile(¦);"),
        ("Object it = ledger;" + "<Left>" * 7 + "Vouch", "Voucher", "Object it = Voucher¦ledger;"),
    ],
)
def test_an_item_replaces_the_word_it_is_inside_but_not_one_it_was_begun_before(editor, typed, label, line):
    editor.type(typed)
    editor.choose(label)
    eventually(editor.line, line)


def test_ghost_text_goes_on_at_once_after_an_accepted_item(editor):
    editor.type("ledger.rec")
    editor.choose("record")
    eventually(editor.ghost, ["invoice, retryLimit", ";"])
    editor.type("i")
    editor.choose("invoice")
    eventually(editor.line, "ledger.record(invoice¦)")
    eventually(editor.ghost, [", retryLimit", ";"])


def test_a_late_answer_does_not_undo_the_selection(editor):
    editor.type("Vouc")
    assert editor.wait_for_list()[0] == "Voucher"
    # Selects the moment that the next request is sent, so that its answer comes afterwards.
    editor.lua("""
        vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
          if event.data.request.method == "textDocument/completion" then
            vim.api.nvim_feedkeys(vim.keycode("<C-n>"), "n", false)
            return true
          end
        end })
    """)
    editor.type("h")
    eventually(editor.line, "Voucher¦")
    editor.synchronise()  # answered after the earlier request
    editor.type("<C-y>")
    eventually(lambda: "import shop.books.Voucher;" in editor.text())


def test_enter_under_an_open_list_is_a_line_break(editor):
    editor.type("int total = re")
    editor.wait_for_list()
    editor.type("<CR>;")
    eventually(editor.line, ";¦")
    assert "int total = re\n" in editor.text()


def start_call(editor):
    editor.type("ledger.record(i")
    eventually(editor.ghost, ["nvoice, retryLimit);"])


def test_an_answer_that_keys_outran_does_not_count_as_passed_over(editor):
    editor.type("<Esc>")
    eventually(editor.mode, "n")
    editor.synchronise()
    editor.lua("""
        vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
          local request = event.data.request
          if request.method == "textDocument/inlineCompletion" and request.type == "complete" then
            vim.api.nvim_set_current_line("        ledger.record(i")
            vim.api.nvim_input("<End>")
            return true
          end
        end })
    """)
    editor.type("A")
    eventually(editor.ghost, ["nvoice, retryLimit);"])


def test_ghost_text_that_is_read_and_typed_by_hand_is_cut_back(editor):
    editor.type("ledger")
    eventually(editor.ghost, [".record(invoice, retryLimit);"])
    for key in ".record(":
        editor.synchronise()
        time.sleep(READING_SECONDS)
        editor.type_singly(key)
    eventually(lambda: editor.line() == "ledger.record(¦" and "retryLimit" not in "".join(editor.ghost()))


def test_invoked_ghost_text_stays_whole_while_it_is_read_and_typed(editor):
    editor.type("ledger")
    eventually(editor.ghost, [".record(invoice, retryLimit);"])
    editor.type("<M-Bslash>")
    eventually(lambda: editor.last_sent("textDocument/inlineCompletion")["context"]["triggerKind"], 1)
    for key in ".record(i":
        editor.synchronise()
        time.sleep(READING_SECONDS)
        editor.type_singly(key)
    eventually(editor.ghost, ["nvoice, retryLimit);"])


def test_tab_takes_all_the_ghost_text_while_the_list_is_open(editor):
    start_call(editor)
    editor.wait_for_list()
    editor.type("<Tab>")
    eventually(editor.text, with_line(REPEATED_LINE))
    assert (editor.line(), editor.ghost(), editor.listed()) == (REPEATED_LINE + "¦", [], [])


def test_ghost_text_is_accepted_a_word_at_a_time(editor):
    start_call(editor)
    editor.type("<C-l>")
    eventually(editor.line, "ledger.record(invoice¦")
    eventually(editor.ghost, [", retryLimit);"])


@pytest.mark.parametrize("accept", ["<Tab>", "<C-j><C-j><C-j>", "<C-l><C-j><C-l><C-l><Tab>"])
def test_a_block_is_accepted_whole_by_line_or_by_word(editor, accept):
    editor.type(f"<Esc>{CONSTRUCTOR_ROW + 1}GAthis.")
    eventually(editor.ghost, [BLOCK.removeprefix("this.")])
    editor.type(accept)
    eventually(editor.text, with_constructor(BLOCK))
    assert editor.line() == "this.isbn = isbn;¦"


def test_the_rest_of_a_block_stays_after_one_line(editor):
    editor.type(f"<Esc>{CONSTRUCTOR_ROW + 1}GAthis.")
    eventually(editor.ghost, [BLOCK.removeprefix("this.")])
    editor.type("<C-j>")
    eventually(editor.text, with_constructor("this.title = title;"))
    eventually(editor.ghost, [BLOCK.removeprefix("this.title = title;")])


@pytest.mark.parametrize("accept", ["<Tab>", "<C-l><C-l><C-l>"])
def test_ghost_text_leaves_one_closing_bracket(editor, accept):
    editor.type("ledger.record()<Left>inv")
    eventually(editor.ghost, ["oice, retryLimit", ";"])
    editor.type(accept)
    eventually(editor.line, REPEATED_LINE + "¦")


@pytest.mark.parametrize("typed", ["nvoice, re", "nv)<Left>oi"])
def test_fast_typing_then_accepting_inserts_only_the_rest(editor, typed):
    start_call(editor)
    editor.type(f"{typed}<Tab> // done")
    eventually(editor.text, with_line(REPEATED_LINE + " // done"))


def test_ghost_text_that_was_typed_past_is_not_accepted(editor):
    start_call(editor)
    editor.type("x<Tab>")
    eventually(editor.line, "ledger.record(ix\t¦")


def test_ghost_text_is_placed_after_wide_characters(editor):
    editor.type("/* é😀 */ ledger.record(inv")
    eventually(editor.ghost, ["oice, retryLimit);"])
    editor.type("<Tab>")
    eventually(editor.line, f"/* é😀 */ {REPEATED_LINE}¦")


def test_tab_at_too_small_an_indent_indents(editor):
    editor.type("<C-u>")
    eventually(lambda: editor.nvim.current.line == "" and "ledger" in "".join(editor.ghost()))
    editor.type("<Tab>")
    eventually(editor.text, with_line("¤").replace("        ¤", "\t"))


@pytest.mark.parametrize("typed", ["run();<CR>", 'run("Paid ', "// Pays ", "/**<CR>"])
def test_ghost_text_is_asked_for_everywhere_and_invoked_only_by_its_key(editor, typed):
    def last_asked():
        asked = editor.last_sent("textDocument/inlineCompletion")
        return asked["position"], asked["context"]["triggerKind"]

    editor.type_singly(typed)
    row, column = editor.nvim.current.window.cursor
    here = {"line": row - 1, "character": column}
    eventually(last_asked, (here, 2))
    editor.type("<M-Bslash>")
    eventually(last_asked, (here, 1))
    editor.type("x")
    eventually(last_asked, (here | {"character": column + 1}, 2))


def test_the_server_hears_where_the_cursor_has_come_to_rest(editor):
    editor.type("<Esc>3G4|")
    eventually(
        lambda: (editor.last_sent("foretype/cursor") or {}).get("position"), {"line": 2, "character": 3}
    )


def test_ghost_text_goes_with_insert_mode(editor):
    start_call(editor)
    editor.type("<C-c>")
    eventually(editor.ghost, [])


@pytest.fixture
def renamed(editor):
    """Renames Saturday's parameter. Gives the text without and with its use mended."""
    editor.type(f"<Esc>{EMPTY_ROW - 3}G0f,;iId")
    eventually(editor.next_edit, ["invoiceId"])
    text = editor.text()
    return text, "record(invoiceId".join(text.rsplit("record(invoice", 1))


def test_a_next_edit_is_applied_by_one_key_and_taken_back_by_one_undo(editor, renamed):
    editor.type("<Tab>")
    eventually(editor.text, renamed[1])
    assert editor.line() == "ledger.record(invoiceId¦, retryLimit);"
    editor.type("<Esc>u")
    eventually(editor.text, renamed[0])


def test_a_next_edit_is_dismissed(editor, renamed):
    editor.type("<C-]><Tab>")
    eventually(editor.text, renamed[0].replace("invoiceId", "invoiceId\t"))


def test_a_next_edit_is_not_applied_after_more_typing(editor, renamed):
    editor.type("s<Tab>")
    eventually(editor.text, renamed[0].replace("invoiceId", "invoiceIds\t"))


@pytest.mark.parametrize("is_changed_meanwhile", [False, True])
def test_a_new_parameter_leads_to_a_caller_in_another_file(editor, is_changed_meanwhile):
    file = Path(editor.nvim.current.buffer.name).with_name("Week.java")
    editor.type(f"<Esc>{EMPTY_ROW}G0f)i, int days")
    preview = 'Week.java:5 - checkout.onSunday(null, "", 3); + checkout.onSunday(null, "", 3, 0);'
    eventually(lambda: [it.split() for it in editor.next_edit()], [preview.split()])
    if is_changed_meanwhile:
        file.write_text(CALLER.replace("3", "4"))
        editor.type("<Tab>")
        eventually(lambda: "that place has changed" in editor.messages())
        file.write_text(CALLER)
    else:
        editor.type("<Tab>")
        eventually(lambda: (editor.text(), editor.mode()), (CALLER.replace("3", "3, 0"), "s"))
        editor.type("7")
        eventually(editor.text, CALLER.replace("3", "3, 7"))
    editor.nvim.command("buffer Checkout.java | bwipeout! Week.java")


def test_next_edits_are_counted_and_all_made_as_one_undo(editor):
    editor.type("retryDelay++;<CR>retryDelay--;<CR>retryDelay = 0;")
    editor.synchronise()  # so that the server hears of these lines apart from the rename
    editor.type("<Esc>6G$iMs")
    eventually(lambda: sorted(editor.next_edit()), ["1 of 3 · :Foretype all", "retryDelayMs"])
    editor.type("<Tab>")
    eventually(lambda: sorted(editor.next_edit()), ["2 of 3 · :Foretype all", "retryDelayMs"])
    after_one = editor.text()
    editor.type("<Cmd>Foretype all<CR>")
    eventually(lambda: editor.text().count("retryDelayMs"), 4)
    editor.type("<Esc>u")
    eventually(editor.text, after_one)


def test_a_use_that_cannot_be_mended_is_named(editor):
    editor.type("run(this::onFriday);<Esc>19G0f)i, int days")
    eventually(editor.next_edit, [f"1 use to mend by hand: Checkout.java:{EMPTY_ROW + 1}"])
    editor.type("<C-]>")
    eventually(editor.next_edit, [])


def test_settings_apply_without_a_restart(editor):
    editor.configure(topK=2)
    editor.type("ledger.")
    shown = editor.wait_for_list()
    editor.configure(topK=10)
    assert len(shown) == 2


@pytest.fixture
def java_server(editor, tmp_path):
    """A second Foretype under jdtls's name, since any language server will do and jdtls is heavy."""
    command = ["sh", "-c", 'echo $$ >"$0"; exec foretype serve', str(tmp_path / "pid")]
    config = {"name": "jdtls", "cmd": command, "init_options": SETTINGS}
    attached = "return #vim.lsp.get_clients({ bufnr = 0 })"
    editor.lua("vim.lsp.start(...)", config)
    eventually(lambda: editor.lua(attached), 2)
    process = psutil.Process(int((tmp_path / "pid").read_text()))
    yield process
    process.resume()
    editor.lua("vim.lsp.get_clients({ name = 'jdtls' })[1]:stop()")
    eventually(lambda: editor.lua(attached), 1)


def test_a_few_items_lead_a_java_servers_and_do_not_wait_for_it(editor, java_server):
    java_server.suspend()
    editor.type("ledger.")
    ours = editor.wait_for_list()
    assert len(ours) <= 3
    java_server.resume()
    eventually(lambda: len(editor.listed()) > 3)
    assert editor.listed()[: len(ours)] == ours


def test_commands(editor):
    editor.nvim.command("Foretype resume")
    eventually(editor.statusline, "Foretype: ready")
    editor.nvim.command("Foretype pause")
    eventually(editor.statusline, "Foretype: paused")
    editor.nvim.command("Foretype! forget")
    eventually(lambda: "forgot this project" in editor.messages())

    client = "return vim.lsp.get_clients({ name = 'foretype' })[1].id"
    before = editor.lua(client)
    editor.nvim.command("Foretype restart")
    eventually(editor.statusline, "Foretype: paused")
    assert editor.lua(client) != before
    editor.nvim.command("Foretype status")
    eventually(lambda: "4 files, 0 tokens learned\nJDK: " in editor.messages())
    editor.type("ledger.")
    assert "record" in editor.wait_for_list()


def test_the_status_names_a_missing_library_and_a_folder_that_cannot_be_read(tmp_path):
    file = write_project(tmp_path / "project")
    (tmp_path / "project" / "pom.xml").write_text(POM_WITH_MISSING_LIBRARY)
    with neovim(tmp_path, INIT, file) as editor:
        eventually(editor.statusline, "Foretype: paused, 1 library missing")
        editor.lua("vim.lsp.get_clients()[1]:_add_workspace_folder(...)", str(tmp_path / "gone"))
        eventually(editor.statusline, "Foretype: paused, has a problem")
        editor.nvim.command("checkhealth foretype")
        wanted = ("WARNING Running", "JDK: ", "shop:tills:1.0", "mvn ", str(tmp_path / "gone"))
        eventually(lambda: [it for it in wanted if it not in editor.text()], [])


def test_works_unconfigured_and_maps_no_keys(tmp_path):
    with neovim(tmp_path, ON_RUNTIMEPATH, write_project(tmp_path / "project")) as editor:
        eventually(lambda: editor.statusline() in ("Foretype: ready", "Foretype: learning"))
        editor.start_line()
        editor.type("int total = retryD")
        eventually(lambda: editor.listed()[:1], ["retryDelay"])
        maps = editor.nvim.api.get_keymap("") + editor.nvim.api.get_keymap("i")
        ours = [it["lhs"] for it in maps if "Foretype" in it.get("desc", "")]
        assert set(ours) == {
            f"<Plug>(foretype-{it})" for it in ("accept", "accept-line", "accept-word", "suggest", "dismiss")
        }
        assert editor.nvim.current.buffer.api.get_keymap("i") == []
        editor.type("<Esc>:checkhealth foretype<CR>")
        eventually(lambda: "OK Running" in editor.text())


def test_the_service_counts_what_is_accepted_and_its_death_is_survived(tmp_path):
    init = INIT.replace("setup({", "setup({ service = true,")
    file = write_project(tmp_path / "project")
    with Service(tmp_path / "learned") as service, neovim(tmp_path, init, file) as editor:
        eventually(editor.statusline, "Foretype: paused")
        editor.start_line()
        editor.type("int total = retryD")
        editor.choose("retryDelay")
        eventually(lambda: service.taken("list")[0], 1)
        editor.start_line()
        editor.type("ledger.record(")
        eventually(editor.ghost, ["invoice, retryLimit);"])
        editor.type("<Tab>")
        eventually(lambda: (service.taken("list")[0], service.taken("ghost")[0]), (1, 1))

        service.process.kill()
        eventually(lambda: "runs a server of its own" in editor.messages())
        editor.type("<CR>")  # the messages wait for a key
        eventually(editor.statusline, "Foretype: paused")
        editor.start_line()
        editor.type("ledger.")
        assert "record" in editor.wait_for_list()


def test_a_missing_server_is_explained(tmp_path):
    init = ON_RUNTIMEPATH + "require('foretype').setup({ cmd = { 'no-such-foretype', 'serve' } })"
    with neovim(tmp_path, init, write_project(tmp_path / "project")) as editor:
        eventually(lambda: "cannot find `no-such-foretype`" in editor.messages())
        assert editor.statusline() == "Foretype: off"
        editor.nvim.command("checkhealth foretype")
        eventually(lambda: "ERROR Cannot find `no-such-foretype`" in editor.text())


def test_the_manuals_configuration_works_without_the_plugin(tmp_path):
    manual = (REPOSITORY / "docs" / "editors.md").read_text()
    init = re.search(r"### Without the plugin.*?```lua\n(.*?)```", manual, re.DOTALL)[1]
    with neovim(tmp_path, init, write_project(tmp_path / "project")) as editor:
        eventually(lambda: editor.lua("return #vim.lsp.get_clients({ bufnr = 0 })"), 1)
        editor.start_line()
        editor.type("int total = retryD")
        eventually(lambda: editor.listed()[:1], ["retryDelay"])
        editor.type("<C-n><C-y>")
        eventually(editor.text, with_line("int total = retryDelay"))
