--- Keeps the last status that each server reported, and puts it into words.
local M = {}

---@class foretype.Status
---@field indexing boolean
---@field learning boolean
---@field paused boolean
---@field files integer
---@field tokensLearned integer

---@type table<integer, foretype.Status?>
local by_client = {}

---@param client_id integer
---@param status foretype.Status? nil once the server has exited
function M.record(client_id, status)
  by_client[client_id] = status
  vim.api.nvim_exec_autocmds("User", { pattern = "ForetypeStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

---@param client vim.lsp.Client
---@param on_answer? fun()
function M.refresh(client, on_answer)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("foretype/status", nil, function(_, status)
    M.record(client.id, status)
    if on_answer then
      on_answer()
    end
  end)
end

---@param client vim.lsp.Client?
---@return "off"|"indexing"|"paused"|"learning"|"ready"
function M.state(client)
  if not client then
    return "off"
  end
  local status = by_client[client.id]
  if not status or status.indexing then
    return "indexing"
  end
  return status.paused and "paused" or status.learning and "learning" or "ready"
end

---@param client vim.lsp.Client
---@return string
function M.describe(client)
  local status = by_client[client.id] or { files = 0, tokensLearned = 0 }
  local project = client.root_dir and vim.fn.fnamemodify(client.root_dir, ":~") or "no project"
  return ("%s (%s): %d files, %d tokens learned"):format(M.state(client), project, status.files, status.tokensLearned)
end

return M
