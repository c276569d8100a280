--- Keeps each server's settings in step with the options and with the language servers beside it.
local installation = require("foretype.installation")
local languages = require("foretype.languages")
local options = require("foretype.options")

local M = {}

-- These add a few items in many languages, and are no language's own server.
local GENERAL_SERVERS = vim.regex([[\v\c^(foretype|null-ls|efm|emmet|tailwind|htmx|copilot)|snippet]])

--- The language server that gives this buffer's list, if any.
---@param buffer integer
---@return vim.lsp.Client?
function M.other_server(buffer)
  return vim.iter(vim.lsp.get_clients({ bufnr = buffer, method = "textDocument/completion" })):find(function(client)
    return not client:is_stopped() and not GENERAL_SERVERS:match_str(client.name)
  end)
end

--- Plugins copy a project's own files into `vim.lsp.config`, so the model is taken out of it.
---@param configured table?
local function drop_model(configured)
  if configured and configured.model ~= nil then
    configured.model = nil
    vim.notify_once('Foretype takes `model` only from require("foretype").setup()', vim.log.levels.WARN)
  end
end

---@param config vim.lsp.ClientConfig
---@return table<string, any>
function M.chosen(config)
  local configured = config.settings and config.settings.foretype --[[@as table?]]
  drop_model(configured)
  drop_model(config.settings)
  drop_model(config.init_options)
  local implied = { languages = languages.current(), model = installation.is_model_declined() and "off" or nil }
  return vim.tbl_extend("force", configured or {}, implied, options.current.settings)
end

---@param client vim.lsp.Client
function M.send(client)
  local accompanied = vim.iter(vim.tbl_keys(client.attached_buffers)):filter(M.other_server):map(function(buffer)
    return vim.bo[buffer].filetype
  end)
  local companion = vim.list.unique(accompanied:totable())
  local settings = vim.tbl_extend("force", { companion = companion }, M.chosen(client.config))
  client:notify("workspace/didChangeConfiguration", { settings = { foretype = settings } })
end

function M.send_to_all()
  vim.iter(vim.lsp.get_clients({ name = "foretype" })):each(M.send)
end

return M
