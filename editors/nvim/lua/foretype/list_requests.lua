--- Requests the completion list from every server, and hands the responses to Neovim's built-in completion.
---
--- Left to ask by itself, Neovim shows nothing until the slowest server has answered, which takes jdtls seconds
--- on a busy machine. It then shows that answer however late it is, and drops what the user has selected.
local cursor = require("foretype.cursor")

local M = {}

-- Long enough for a quick server to join the first list, so that the list does not jump at each key.
local WAIT_FOR_ALL_MS = 150

---@type table<vim.lsp.Client, integer?>
local pending = {}
---@type foretype.CursorState? Where the list was shown last, unless that was for a whole word.
local half_word_at

--- Shows the responses in the built-in list.
--- `vim.lsp.completion` takes no ready responses, so the clients' `request` is replaced for the length of one call.
---@param clients vim.lsp.Client[]
---@param responses table<vim.lsp.Client, lsp.CompletionList?>
local function show(clients, responses)
  local originals = {}
  for _, client in ipairs(clients) do
    originals[client] = rawget(client, "request")
    rawset(client, "request", function(self, method, params, handler, ...)
      if method ~= "textDocument/completion" then
        return (originals[client] or getmetatable(client).request)(self, method, params, handler, ...)
      end
      handler(nil, responses[client])
      return true
    end)
  end
  local succeeded, failure = pcall(vim.lsp.completion.get)
  for _, client in ipairs(clients) do
    rawset(client, "request", originals[client])
  end
  assert(succeeded, failure)
end

--- Marks a list as incomplete, or Neovim would let no later response into the open list.
---@param result lsp.CompletionList|lsp.CompletionItem[]|nil
---@return lsp.CompletionList
local function as_incomplete_list(result)
  result = result or {}
  return { isIncomplete = true, items = result.items or result, itemDefaults = result.itemDefaults }
end

--- Whether the list is for the text at the cursor, and that is no whole word.
---@return boolean
function M.is_for_half_word()
  return cursor.is_unchanged(half_word_at)
end

---@param clients vim.lsp.Client[]
---@param asked foretype.CursorState
---@param trigger lsp.CompletionContext
function M.send(clients, asked, trigger)
  for client, id in pairs(pending) do
    if client.requests[id] and not client:is_stopped() then
      client:cancel_request(id)
    end
  end
  local responses, waiting, waits_for_all, is_whole = {}, {}, true, false
  pending = waiting

  local function show_if_due()
    if
      pending == waiting
      and next(responses)
      and not (waits_for_all and next(waiting))
      and cursor.is_unchanged(asked)
    then
      half_word_at = not is_whole and asked or nil
      show(clients, responses)
    end
  end
  for _, client in ipairs(clients) do
    local params = vim.lsp.util.make_position_params(0, client.offset_encoding) --[[@as lsp.CompletionParams]]
    params.context = trigger
    local _, id = client:request("textDocument/completion", params, function(_, result)
      waiting[client], responses[client] = nil, as_incomplete_list(result)
      is_whole = is_whole or vim.tbl_get(result or {}, "wholeWord") == true
      show_if_due()
    end, asked.buffer)
    waiting[client] = not responses[client] and id or nil
  end
  vim.defer_fn(function()
    waits_for_all = false
    if next(waiting) then
      show_if_due()
    end
  end, WAIT_FOR_ALL_MS)
end

return M
