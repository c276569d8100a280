--- The public functions. See :help foretype.
local M = {}

--- Optional. May be called again at any time: settings apply at once.
---@param changes? foretype.Options
function M.setup(changes)
  local options = require("foretype.options")
  local used_service = options.current.service
  options.update(changes or {})
  local filetypes = vim.tbl_get(changes or {}, "settings", "languages")
  if filetypes then
    vim.lsp.config("foretype", { filetypes = filetypes })
  end
  require("foretype.settings").send_to_all()
  -- A plugin manager that only extends 'runtimepath' has not sourced this.
  vim.cmd.runtime("plugin/foretype.lua")
  if options.current.service ~= used_service then
    require("foretype.server").restart()
  elseif filetypes or changes and changes.cmd then
    vim.lsp.enable("foretype") -- attaches and detaches the open buffers
  end
end

--- Accepts the ghost text, or else the next edit. Returns false if neither shows, so that a mapping can fall back.
--- It is meant for <Tab>, so it also returns false while the line has yet to be indented.
---@return boolean
function M.accept()
  local ghost = require("foretype.ghost")
  return not ghost.starts_with_indent() and (ghost.accept("all") or require("foretype.next_edit").accept())
end

--- Asks for the best ghost text, however unsure. For Insert mode.
function M.suggest()
  require("foretype.ghost").invoke()
end

--- Makes the next edit and all that would follow it. Returns false if none shows.
---@return boolean
function M.accept_all()
  return require("foretype.next_edit").accept_all()
end

--- Accepts the next line of the ghost text. Returns false if there is none.
---@return boolean
function M.accept_line()
  return require("foretype.ghost").accept("line")
end

--- Accepts the next word of the ghost text. Returns false if there is none.
---@return boolean
function M.accept_word()
  return require("foretype.ghost").accept("word")
end

--- Hides the next edit, and stops offers from the edits made so far. Returns false if none shows.
---@return boolean
function M.dismiss()
  return require("foretype.next_edit").dismiss()
end

--- The ghost text that `accept()` would insert.
---@return string?
function M.ghost_text()
  return require("foretype.ghost").text()
end

--- "Foretype: ready" and the like in the buffers of its languages, and "" in others.
---@return string
function M.statusline()
  if not vim.list_contains(require("foretype.languages").current(), vim.bo.filetype) then
    return ""
  end
  local status, client = require("foretype.status"), require("foretype.server").client()
  return "Foretype: " .. (client and status.refusal() and "off in this file" or status.state(client))
end

return M
