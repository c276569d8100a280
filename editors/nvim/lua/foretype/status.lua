--- Keeps the last status that each server reported, and puts it into words.
local M = {}

---@class foretype.Status
---@field indexing boolean
---@field learning boolean
---@field paused boolean
---@field files integer
---@field tokensLearned integer
---@field warning string|vim.NIL|nil A few words on what is missing.
---@field details string[]? The JDK, the libraries and any problem.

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

---@param client vim.lsp.Client
---@return string?
function M.warning(client)
  local warning = (by_client[client.id] or {}).warning
  return type(warning) == "string" and warning or nil
end

--- "off", "indexing", "learning", "paused" or "ready". What is missing is added, and takes the place of "ready".
---@param client vim.lsp.Client?
---@return string
function M.state(client)
  if not client then
    return "off"
  end
  local status = by_client[client.id]
  if not status or status.indexing then
    return "indexing"
  end
  local activity, warning = status.paused and "paused" or status.learning and "learning", M.warning(client)
  return activity and warning and ("%s, %s"):format(activity, warning) or activity or warning or "ready"
end

--- The state, then a line each on the JDK, the libraries and any problem.
---@param client vim.lsp.Client
---@return string[]
function M.describe(client)
  local status = by_client[client.id] or { files = 0, tokensLearned = 0 }
  local project = client.root_dir and vim.fn.fnamemodify(client.root_dir, ":~") or "no project"
  local counts = ("%d files, %d tokens learned"):format(status.files, status.tokensLearned)
  return { ("%s (%s): %s"):format(M.state(client), project, counts), unpack(status.details or {}) }
end

return M
