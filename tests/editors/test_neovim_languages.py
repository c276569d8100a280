"""Neovim in the other files of a project."""

import pytest

from benchmarks.files import write_files
from editors.keystrokes import INDENTED, OTHER_FILES, SERVED_BY_VSCODE, has_lines_of
from editors.neovim import INIT, neovim
from editors.scene import eventually

TYPED = OTHER_FILES | SERVED_BY_VSCODE
CLIENTS = "return #vim.lsp.get_clients({ name = 'foretype', bufnr = ..., _uninitialized = true })"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {".git/HEAD": "", "notes.md": "zorbleCount zorbleCount\n", "secrets/credentials.json": "{}\n"}
    return write_files(tmp_path_factory.mktemp("project"), files)


@pytest.fixture(scope="module")
def running(tmp_path_factory, project):
    with neovim(tmp_path_factory.mktemp("neovim"), INIT, project / "first.py") as editor:
        eventually(editor.statusline, "Foretype: paused")
        yield editor


@pytest.fixture
def editor(running):
    yield running
    assert running.nvim.vvars["errmsg"] == ""


@pytest.fixture(scope="module")
def plain(tmp_path_factory, project):
    with neovim(tmp_path_factory.mktemp("plain"), "", project / "first.py") as editor:
        yield editor


def open_attached(editor, file):
    editor.open(file)
    eventually(editor.statusline, "Foretype: paused")


@pytest.mark.parametrize("name", TYPED)
def test_a_file_is_typed_as_without_foretype(editor, plain, project, name):
    open_attached(editor, project / name)
    plain.open(project / name)
    for each in (editor, plain):
        each.type("i")
        for line in TYPED[name].split("\n"):
            each.type_singly(line.removesuffix("¦"))
            if each is editor:
                editor.wait_for_list() if line.endswith("¦") else editor.synchronise()
            each.type_singly("<CR>")
    assert has_lines_of(TYPED[name].replace("¦", ""), plain.text())
    assert editor.text() == plain.text()


@pytest.mark.parametrize("name", INDENTED)
def test_tab_at_too_small_an_indent_indents(editor, project, name):
    text, indent, line = INDENTED[name]
    open_attached(editor, write_files(project, {name: text + "\n"}) / name)
    editor.forget_edits()
    editor.type("Gi")
    eventually(lambda: "".join(editor.ghost())[: len(indent + line)], indent + line)
    editor.type("<Tab>")
    eventually(editor.text, f"{text}{indent}\n")


def test_a_language_is_switched_on_and_off(editor, project):
    defaults = editor.lua("return require('foretype.languages').current()")
    editor.open(project / "notes.md")
    assert editor.statusline() == ""
    editor.configure(languages=[*defaults, "markdown"])
    eventually(editor.statusline, "Foretype: paused")
    editor.type("ozor")
    assert editor.wait_for_list()[0] == "zorbleCount"
    editor.configure(languages=defaults)
    assert (editor.lua(CLIENTS, 0), editor.statusline()) == (0, "")


def test_the_status_is_that_of_the_file_in_view(editor, project):
    editor.open(project / "secrets" / "credentials.json")
    eventually(editor.statusline, "Foretype: off in this file")
    editor.nvim.command("Foretype status")
    eventually(lambda: "No suggestions in this file: " in editor.messages())
    open_attached(editor, project / "first.py")


def test_the_list_is_a_companions_only_in_the_language_of_the_other_server(editor, project):
    def listed(name):
        open_attached(editor, project / name)
        editor.type("ipetA petB petC petD petE pet")
        return editor.wait_for_list()

    open_attached(editor, project / "beside.py")
    editor.lua("""
        vim.lsp.start({ name = "pyright", cmd = function()
          local answers = { initialize = { capabilities = { completionProvider = {} } } }
          local function request(method, _, answer) answer(nil, answers[method]) return true, 1 end
          local function nothing() return false end
          return { request = request, notify = nothing, is_closing = nothing, terminate = nothing }
        end })
    """)
    sent = "workspace/didChangeConfiguration"
    eventually(lambda: editor.last_sent(sent)["settings"]["foretype"]["companion"], ["python"])
    assert len(listed("alone.kt")) >= 5
    editor.nvim.command("bwipeout! beside.py")
    eventually(lambda: editor.last_sent(sent)["settings"]["foretype"]["companion"], [])


def test_configuration_starts_a_server_only_in_a_build_and_joins_one_that_runs(tmp_path):
    write_files(tmp_path, {"web/.git/HEAD": "", "shop/pom.xml": "<project/>"})
    with neovim(tmp_path, INIT, tmp_path / "web" / "package.json") as editor:
        waiting = editor.nvim.current.buffer.number
        open_attached(editor, tmp_path / "shop" / "application.yaml")
        assert editor.lua(CLIENTS, waiting) == 0
        editor.open(tmp_path / "web" / "index.js")
        eventually(lambda: editor.lua(CLIENTS, waiting), 1)
