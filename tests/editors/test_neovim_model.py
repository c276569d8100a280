"""Neovim and the pretrained model."""

import json

from editors.neovim import INIT, neovim
from editors.scene import LOOP_REST, LOOP_START, ask_until, eventually, stand_in, write_project


def test_the_model_counts_only_from_setup_and_then_writes_a_line(tmp_path, small_model):
    theirs = {"settings": {"foretype": {"model": str(tmp_path / "theirs")}}}
    init = f"{INIT}vim.lsp.config('foretype', vim.json.decode([[{json.dumps(theirs)}]]))"
    with neovim(tmp_path, init, write_project(tmp_path / "project")) as editor:

        def details():
            return editor.lua("return require('foretype.status').describe(vim.lsp.get_clients()[1])")

        eventually(editor.statusline, "Foretype: paused")
        assert not any("Pretrained model" in it for it in details())
        assert "takes `model` only from" in editor.messages()

        editor.configure(model=str(tmp_path / "no model"))
        eventually(editor.statusline, "Foretype: paused, model failed")
        editor.configure(model=small_model)
        eventually(lambda: f"Pretrained model: {small_model}, ready." in details())
        assert editor.statusline() == "Foretype: paused"
        editor.start_line()
        editor.type(LOOP_START)
        ask_until(
            lambda: editor.type("<M-Bslash>"), lambda: "".join(editor.ghost())[: len(LOOP_REST)], LOOP_REST
        )
        editor.type("<C-j>")
        eventually(lambda: editor.line().startswith(LOOP_START + LOOP_REST))


def test_the_status_shows_a_download_and_that_code_leaves_the_machine(tmp_path):
    command = json.dumps([*stand_in("hosting_server"), "serve"])
    init = f"{INIT}require('foretype').setup({{ cmd = vim.json.decode([=[{command}]=]) }})"
    with neovim(tmp_path, init, write_project(tmp_path / "project")) as editor:
        eventually(editor.statusline, "Foretype: paused, fetching the model 42%, code leaves this machine")
