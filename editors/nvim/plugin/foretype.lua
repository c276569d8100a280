if vim.g.loaded_foretype then
  return
end
vim.g.loaded_foretype = true

if vim.fn.has("nvim-0.12") == 0 then
  vim.notify("Foretype needs Neovim 0.12 or later.", vim.log.levels.WARN)
  return
end

vim.api.nvim_set_hl(0, "ForetypeGhost", { link = "ComplHint", default = true })
vim.api.nvim_set_hl(0, "ForetypeRemoved", { link = "DiffDelete", default = true })
vim.api.nvim_set_hl(0, "ForetypeAdded", { link = "DiffAdd", default = true })

vim.api.nvim_create_user_command("Foretype", function(call)
  require("foretype.commands").run(call.fargs[1] or "status", call.bang)
end, {
  nargs = "?",
  bang = true,
  complete = function(typed)
    return require("foretype.commands").starting_with(typed)
  end,
  desc = "Show Foretype's status, make all next edits, pause or resume learning, forget the project, restart or install",
})

vim.keymap.set({ "i", "n" }, "<Plug>(foretype-accept)", function()
  if not require("foretype.ghost").accept("all") then
    require("foretype.next_edit").accept()
  end
end, { desc = "Accept Foretype's ghost text or next edit" })

vim.keymap.set({ "i", "n" }, "<Plug>(foretype-dismiss)", function()
  require("foretype").dismiss()
end, { desc = "Dismiss Foretype's next edit" })

vim.keymap.set("i", "<Plug>(foretype-accept-line)", function()
  require("foretype").accept_line()
end, { desc = "Accept one line of Foretype's ghost text" })

vim.keymap.set("i", "<Plug>(foretype-accept-word)", function()
  require("foretype").accept_word()
end, { desc = "Accept one word of Foretype's ghost text" })

vim.keymap.set("i", "<Plug>(foretype-suggest)", function()
  require("foretype").suggest()
end, { desc = "Ask Foretype for its best ghost text" })

vim.lsp.enable("foretype")
