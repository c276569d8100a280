--- The subcommands of :Foretype.
local options = require("foretype.options")
local server = require("foretype.server")
local settings = require("foretype.settings")
local status = require("foretype.status")

local M = {}

local function say(message, level)
  vim.notify("Foretype: " .. message, level)
end

---@param action fun(client: vim.lsp.Client, forced: boolean)
local function with_client(action)
  return function(forced)
    local client = server.client()
    if client then
      action(client, forced)
    else
      say("off in this buffer. See :checkhealth foretype", vim.log.levels.WARN)
    end
  end
end

local function set_learning(learn)
  options.update({ settings = { learn = learn } })
  settings.send_to_all()
  say(learn and "learning resumed" or "learning paused")
end

local subcommands = {
  status = with_client(function(client)
    status.refresh(client, function()
      local refusal = status.refusal() and "No suggestions in this file: " .. status.refusal()
      say(table.concat(vim.list_extend(status.describe(client), { refusal }), "\n"))
    end)
  end),
  all = function()
    if not require("foretype.next_edit").accept_all() then
      say("no next edit is offered", vim.log.levels.WARN)
    end
  end,
  pause = function()
    set_learning(false)
  end,
  resume = function()
    set_learning(true)
  end,
  forget = with_client(function(client, forced)
    if forced or vim.fn.confirm("Erase what Foretype has learned of this project?", "&Erase\n&Keep", 2) == 1 then
      ---@diagnostic disable-next-line: param-type-mismatch
      client:request("foretype/forget", nil, function(failure)
        say(failure and failure.message or "forgot this project", failure and vim.log.levels.ERROR)
      end)
    end
  end),
  restart = server.restart,
  install = function()
    require("foretype.installation").install(server.restart)
  end,
  ["install-without-model"] = function()
    require("foretype.installation").decline_model()
    require("foretype.installation").install(server.restart)
  end,
}

---@param typed string
---@return string[]
function M.starting_with(typed)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, vim.tbl_keys(subcommands))
  table.sort(names)
  return names
end

---@param name string
---@param forced boolean
function M.run(name, forced)
  if subcommands[name] then
    subcommands[name](forced)
  else
    say(("no command %q. Use one of: %s"):format(name, table.concat(M.starting_with(""), ", ")), vim.log.levels.ERROR)
  end
end

return M
