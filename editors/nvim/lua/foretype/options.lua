--- What the user has chosen, through `setup()` and the commands.
local M = {}

---@class foretype.Options
---@field cmd? string[] Starts the server. By default `foretype serve`.
---@field list? boolean|"auto" Open the built-in list while typing; "auto" yields to a completion plugin.
---@field service? boolean Use the service of `foretype serve --http`, if it runs.
---@field settings? table<string, any> The server's settings.

---@type foretype.Options
M.current = { list = "auto", service = false, settings = {} }

---@param changes foretype.Options
function M.update(changes)
  vim.validate("options", changes, "table")
  for name in pairs(changes) do
    if not vim.list_contains({ "cmd", "list", "service", "settings" }, name) then
      error(("Foretype has no option %q. The server's settings go under `settings`."):format(name), 0)
    end
  end
  vim.validate("cmd", changes.cmd, vim.islist, true, "a list of strings")
  vim.validate("list", changes.list, function(value)
    return value == "auto" or type(value) == "boolean"
  end, true, 'true, false or "auto"')
  vim.validate("service", changes.service, "boolean", true)
  vim.validate("settings", changes.settings, "table", true)
  vim.validate("languages", vim.tbl_get(changes, "settings", "languages"), vim.islist, true, "a list of filetypes")
  M.current = vim.tbl_deep_extend("force", M.current, changes)
end

--- The command that starts the server.
---@return string[]
function M.command()
  local command = M.current.cmd or { require("foretype.programs").server() or "foretype", "serve" }
  if not M.current.service then
    return command
  end
  local without_mode = vim.tbl_filter(function(argument)
    return argument ~= "--stdio"
  end, command)
  return vim.list_extend(without_mode, { "--connect" })
end

return M
