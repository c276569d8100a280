--- Keeps the last status that each server reported, and puts it into words.
local M = {}

---@class foretype.Status
---@field indexing boolean
---@field learning boolean
---@field paused boolean
---@field files integer
---@field tokensLearned integer
---@field warning string|vim.NIL|nil A few words on what is missing.
---@field details string[]? The JDK, the libraries, the model and any problem.
---@field loading boolean?
---@field model { state: string, progress: number|vim.NIL, leavesMachine: boolean }?

---@type table<integer, foretype.Status?>
local by_client = {}

local function announce()
  vim.api.nvim_exec_autocmds("User", { pattern = "ForetypeStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

---@param client_id integer
---@param status foretype.Status? nil once the server has exited
function M.record(client_id, status)
  by_client[client_id] = status
  announce()
end

--- Follows whether the server gives suggestions in this buffer.
---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  local function ask()
    ---@diagnostic disable-next-line: param-type-mismatch
    client:request("foretype/status", { textDocument = { uri = vim.uri_from_bufnr(buffer) } }, function(_, status)
      local reason = vim.tbl_get(status or {}, "off")
      if vim.api.nvim_buf_is_valid(buffer) then
        vim.b[buffer].foretype_refusal = type(reason) == "string" and reason or nil
        announce()
      end
    end, buffer)
  end
  local group = vim.api.nvim_create_augroup("foretype.status." .. buffer, {})
  vim.api.nvim_create_autocmd({ "BufEnter", "BufWritePost" }, { group = group, buffer = buffer, callback = ask })
  ask()
end

--- Why the server gives no suggestions in the current buffer, if it gives none.
---@return string?
function M.refusal()
  return vim.b.foretype_refusal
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
  local status = by_client[client.id] or {}
  local warnings = { not status.indexing and type(status.warning) == "string" and status.warning or nil }
  if status.model and status.model.state == "failed" then
    table.insert(warnings, "model failed")
  end
  return warnings[1] and table.concat(warnings, ", ")
end

---@param status foretype.Status
local function loading(status)
  local model = status.model or {}
  local percent = type(model.progress) == "number" and (" %d%%"):format(100 * model.progress) or ""
  return model.state == "fetching" and "fetching the model" .. percent or "loading the model"
end

--- "off", "indexing", "learning", "paused" or "ready". What is missing or still on its way takes the place of "ready".
---@param client vim.lsp.Client?
---@return string
function M.state(client)
  local status = client and by_client[client.id]
  if not (client and status) then
    return client and "indexing" or "off"
  end
  local words = {
    status.indexing and "indexing" or status.paused and "paused" or status.learning and "learning" or nil,
  }
  vim.list_extend(words, { status.loading and loading(status) or nil })
  vim.list_extend(words, { M.warning(client) })
  local state = words[1] and table.concat(words, ", ") or "ready"
  return state .. (status.model and status.model.leavesMachine and ", code leaves this machine" or "")
end

--- The state, then a line each on the JDK, the libraries, the model and any problem.
---@param client vim.lsp.Client
---@return string[]
function M.describe(client)
  local status = by_client[client.id] or { files = 0, tokensLearned = 0 }
  local project = client.root_dir and vim.fn.fnamemodify(client.root_dir, ":~") or "no project"
  local counts = ("%d files, %d tokens learned"):format(status.files, status.tokensLearned)
  return { ("%s (%s): %s"):format(M.state(client), project, counts), unpack(status.details or {}) }
end

return M
