"""Neovim's plugin installs the server, on a machine that has none."""

import os
import shutil
import subprocess
from pathlib import Path

from editors.neovim import neovim
from editors.scene import REPOSITORY, eventually, write_project

CHOSEN_MODEL = "return require('foretype.settings').chosen({}).model"


def test_the_plugin_offers_to_install_the_server_and_then_starts_it(tmp_path):
    folders = [it for it in os.get_exec_path() if not shutil.which("foretype", path=it)]
    init = f"""
        vim.env.PATH, vim.env.PYTHONPATH = [[{os.pathsep.join(folders)}]], nil
        vim.opt.runtimepath:append([[{REPOSITORY / "editors" / "nvim"}]])
    """
    with neovim(tmp_path, init, write_project(tmp_path / "project")) as editor:
        eventually(lambda: "Run :Foretype install" in editor.messages())
        assert "724 MB" in editor.messages()
        editor.configure(learn=False)
        editor.nvim.command("Foretype install-without-model")
        eventually(lambda: "is installed" in editor.messages() or "failed" in editor.messages(), seconds=400)
        eventually(editor.statusline, "Foretype: paused")
        assert editor.lua(CHOSEN_MODEL) == "off"
        server = Path(editor.lua("return require('foretype.options').command()[1]"))
        assert tmp_path in server.parents
        assert sum(it.lstat().st_size for it in server.parents[1].rglob("*")) < 350e6
        example = [server, "complete", REPOSITORY / "docs" / "Example.java", "--at", "9:28"]
        assert "println" in subprocess.run(example, capture_output=True, text=True).stdout
        editor.start_line()
        editor.type("int total = retryD")
        assert "retryDelay" in editor.wait_for_list()

        # An upgrade of Python takes away the one that the environment was made with.
        server.write_text(f"#!{tmp_path / 'python3.11'}\n")
        editor.nvim.command("Foretype restart")
        eventually(lambda: "no longer starts, as happens after an upgrade of Python" in editor.messages())
        assert editor.statusline() == "Foretype: off"
