--- Keeps each server's settings in step with the options and with the Java servers beside it.
local options = require("foretype.options")

local M = {}

---@param buffer integer
---@return vim.lsp.Client?
function M.java_server(buffer)
  return vim.iter(vim.lsp.get_clients({ bufnr = buffer, method = "textDocument/completion" })):find(function(client)
    local name = client.name:lower()
    return not client:is_stopped() and (name:find("jdt") or name:find("^java")) ~= nil
  end)
end

---@param client vim.lsp.Client
function M.send(client)
  local companion = vim.iter(vim.tbl_keys(client.attached_buffers)):any(M.java_server)
  local configured = client.config.settings and client.config.settings.foretype or {}
  local settings = vim.tbl_extend("force", { companion = companion }, configured, options.current.settings)
  client:notify("workspace/didChangeConfiguration", { settings = { foretype = settings } })
end

function M.send_to_all()
  vim.iter(vim.lsp.get_clients({ name = "foretype" })):each(M.send)
end

return M
