"""Types into a real headless Neovim."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pynvim

from editors.keystrokes import keys_of
from editors.scene import EMPTY_ROW, REPOSITORY, SETTINGS, eventually, program, search_path, with_line

ON_RUNTIMEPATH = f"vim.opt.runtimepath:append({json.dumps(str(REPOSITORY / 'editors' / 'nvim'))})\n"
INIT = f"""{ON_RUNTIMEPATH}
vim.o.lines = 50
require("foretype").setup({{ settings = vim.json.decode([[{json.dumps(SETTINGS)}]]) }})
vim.keymap.set("i", "<Tab>", function()
  return require("foretype").accept() and "" or "<Tab>"
end, {{ expr = true }})
vim.keymap.set("i", "<M-Bslash>", "<Plug>(foretype-suggest)")
vim.keymap.set("i", "<C-l>", "<Plug>(foretype-accept-word)")
vim.keymap.set("i", "<C-j>", "<Plug>(foretype-accept-line)")
vim.keymap.set("i", "<C-]>", "<Plug>(foretype-dismiss)")
"""
_SYNCHRONISE = """
vim.lsp.get_clients({ name = "foretype" })[1]:request_sync("foretype/status", nil, 60000, 0)
"""
_LAST_LIST = """
local last = requests["textDocument/completion"]
local is_current = last and last.result and last.line == vim.api.nvim_get_current_line()
return is_current and vim.tbl_map(function(item) return item.label end, last.result.items) or nil
"""
_FORGET_EDITS = (
    'vim.lsp.get_clients({ name = "foretype" })[1]:notify("foretype/dismissEdit", vim.empty_dict())'
)
_VIRTUAL_TEXT = """
local namespace = vim.api.nvim_create_namespace(...)
local marks = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })
marks = vim.tbl_filter(function(mark) return mark[4].virt_text or mark[4].virt_lines end, marks)
return vim.tbl_map(function(mark)
  local lines = vim.list_extend({ mark[4].virt_text }, mark[4].virt_lines or {})
  local function text_of(line) return vim.iter(line):map(function(chunk) return chunk[1] end):join("") end
  return vim.iter(lines):map(text_of):join("\\n")
end, marks)
"""


class Neovim:
    def __init__(self, nvim: pynvim.Nvim) -> None:
        self.nvim = nvim

    def lua(self, code: str, *arguments: object) -> Any:
        return self.nvim.exec_lua(code, *arguments)

    def type(self, keys: str) -> None:
        """All at once, as the fastest typist would."""
        self.nvim.input(keys)

    def type_singly(self, keys: str) -> None:
        """One key at a time, each after Neovim has dealt with the last."""
        for key in keys_of(keys):
            self.nvim.input("<lt>" if key == "<" else key)
            if not self.nvim.api.get_mode()["blocking"]:
                self.nvim.eval("0")

    def configure(self, **settings: object) -> None:
        self.lua("require('foretype').setup({ settings = ... })", settings)

    def open(self, file: Path) -> None:
        self.type("<Esc>")
        eventually(self.mode, "n")
        self.nvim.command(f"edit! {file}")

    def mode(self) -> str:
        return self.nvim.api.get_mode()["mode"]

    def forget_edits(self) -> None:
        self.synchronise()
        self.lua(_FORGET_EDITS)

    def start_line(self) -> None:
        self.type("<Esc>")
        eventually(self.mode, "n")
        self.nvim.current.buffer[:] = with_line("").splitlines()
        self.forget_edits()
        self.type(f"{EMPTY_ROW + 1}GA")

    def text(self) -> str:
        return "\n".join(self.nvim.current.buffer[:]) + "\n"

    def line(self) -> str:
        """The cursor's line, with `¦` at the cursor."""
        line, column = self.lua("return { vim.api.nvim_get_current_line(), vim.fn.charcol('.') - 1 }")
        return f"{line[:column]}¦{line[column:]}".strip()

    def listed(self) -> list[str]:
        info = self.nvim.call("complete_info", ["pum_visible", "matches"])
        shown = info.get("matches", []) if info["pum_visible"] else []
        return [entry["user_data"]["nvim"]["lsp"]["completion_item"]["label"] for entry in shown]

    def synchronise(self) -> None:
        """Sends the changes that Neovim has held back, and waits until the server has caught up."""
        self.lua(_SYNCHRONISE)

    def last_sent(self, method: str) -> Any:
        return self.lua("return vim.tbl_get(requests, ..., 'params')", method)

    def wait_for_list(self) -> list[str]:
        """Waits until the list shown is the server's answer for this line, in its order."""

        def agreement() -> object:
            shown, sent = self.listed(), self.lua(_LAST_LIST)
            return shown == sent != [] or {"shown": shown, "sent": sent}

        eventually(agreement)
        return self.listed()

    def choose(self, label: str) -> None:
        self.type("<C-n>" * (self.wait_for_list().index(label) + 1) + "<C-y>")

    def ghost(self) -> list[str]:
        return self.lua(_VIRTUAL_TEXT, "foretype.ghost")

    def next_edit(self) -> list[str]:
        return [it.strip() for it in self.lua(_VIRTUAL_TEXT, "foretype.next_edit")]

    def statusline(self) -> str:
        return self.lua("return require('foretype').statusline()")

    def messages(self) -> str:
        return self.nvim.command_output("messages")


@contextlib.contextmanager
def neovim(home: Path, init: str, file: Path) -> Iterator[Neovim]:
    (home / "init.lua").write_text(init)
    folders = [f"XDG_{kind}_HOME={home / kind}" for kind in ("CONFIG", "DATA", "STATE", "CACHE")]
    environment = ["env", f"PATH={search_path()}", f"FORETYPE_STATE_DIR={home / 'learned'}", *folders]
    command = [program("nvim"), "--embed", "--headless", "-n", "-u", str(home / "init.lua"), str(file)]
    command += ["--cmd", f"luafile {Path(__file__).with_name('neovim_requests.lua')}"]
    nvim = pynvim.attach("child", argv=environment + command)
    try:
        yield Neovim(nvim)
    finally:
        with contextlib.suppress(EOFError, OSError):  # it closes the channel as it quits
            nvim.input("<Esc>")
            nvim.command("qall!")
        nvim.close()
