"""Neovim's plugin installs the server, on a machine that has none."""

import os
import shutil
from pathlib import Path

from editors.neovim import neovim
from editors.scene import REPOSITORY, eventually, write_project


def test_the_plugin_offers_to_install_the_server_and_then_starts_it(tmp_path):
    folders = [it for it in os.get_exec_path() if not shutil.which("foretype", path=it)]
    init = f"""
        vim.env.PATH, vim.env.PYTHONPATH = [[{os.pathsep.join(folders)}]], nil
        vim.opt.runtimepath:append([[{REPOSITORY / "editors" / "nvim"}]])
        require("foretype").setup({{ settings = {{ learn = false }} }})
    """
    with neovim(tmp_path, init, write_project(tmp_path / "project")) as editor:
        eventually(lambda: "Run :Foretype install" in editor.messages())
        editor.nvim.command("Foretype install")
        eventually(lambda: "is installed" in editor.messages() or "failed" in editor.messages())
        eventually(editor.statusline, "Foretype: paused")
        assert tmp_path in Path(editor.lua("return require('foretype.options').command()[1]")).parents
        editor.start_line()
        editor.type("int total = retryD")
        assert "retryDelay" in editor.wait_for_list()

        # An upgrade of Python takes away the one that the environment was made with.
        server = Path(editor.lua("return require('foretype.options').command()[1]"))
        server.write_text(f"#!{tmp_path / 'python3.11'}\n")
        editor.nvim.command("Foretype restart")
        eventually(lambda: "no longer starts, as happens after an upgrade of Python" in editor.messages())
        assert editor.statusline() == "Foretype: off"
