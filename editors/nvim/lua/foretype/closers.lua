--- Steps over the `)` of an accepted call when the user types it, and over no other.
local cursor = require("foretype.cursor")
local server = require("foretype.server")

local M = {}

--- Each mark spans a pair of brackets that the cursor is in.
local namespace = vim.api.nvim_create_namespace("foretype.closers")

local LITERALS_AND_COMMENTS = [[\v"""\_.{-}"""|"%(\\.|[^"\\])*"|'%(\\.|[^'\\])*'|/\*\_.{-}\*/|//.{-}\n]]

--- Whether a `)` after this text would be in no literal or comment, and would close no bracket of the text.
---@param text string
local function is_balanced(text)
  local code = vim.fn.substitute(text, LITERALS_AND_COMMENTS, "", "g")
  return not code:gsub("%b()", ""):find("[\"'(]") and not code:find("/[/*]")
end

--- The pairs around the cursor. It forgets those that the cursor has left.
---@return { id: integer, inside: string, is_at_closer: boolean }[]
local function pairs_around()
  local now, found = cursor.state(), {}
  local column = #now.before
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
    local id, row, opener, details = mark[1], mark[2], mark[3], assert(mark[4])
    local is_after_opener = row < now.row or (row == now.row and opener < column)
    if is_after_opener and (now.row < details.end_row or (now.row == details.end_row and column < details.end_col)) then
      table.insert(found, {
        id = id,
        inside = table.concat(vim.api.nvim_buf_get_text(0, row, opener + 1, now.row, column, {}), "\n"),
        is_at_closer = now.row == details.end_row and column == details.end_col - 1 and now.after:sub(1, 1) == ")",
      })
    else
      vim.api.nvim_buf_del_extmark(0, namespace, id)
    end
  end
  return found
end

local function step_over()
  for _, pair in ipairs(vim.v.char == ")" and pairs_around() or {}) do
    if pair.is_at_closer and is_balanced(pair.inside) then
      vim.v.char = ""
      vim.api.nvim_buf_del_extmark(0, namespace, pair.id)
      return vim.api.nvim_feedkeys(vim.keycode("<C-g>U<Right>"), "in", false)
    end
  end
end

--- Marks the brackets that an item has just put around the cursor. It runs from the typeahead queue.
function M.mark()
  local now = cursor.state()
  if vim.endswith(now.before, "(") and vim.startswith(now.after, ")") then
    vim.api.nvim_buf_set_extmark(0, namespace, now.row, #now.before - 1, { end_col = #now.before + 1 })
  end
end

--- Queued, so that it comes after the item's brackets and ahead of the keys already typed.
---@param client_id integer?
local function on_accept(client_id)
  local client = server.client()
  if client and client.id == client_id then
    vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('foretype.closers').mark()<CR>"), "in", false)
  end
end

---@param buffer integer
function M.attach(buffer)
  local group = vim.api.nvim_create_augroup("foretype.closers." .. buffer, {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on("InsertCharPre", step_over)
  on("CursorMovedI", function()
    pairs_around()
  end)
  on("InsertEnter", function()
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end)
  on("CompleteDone", function()
    if vim.v.event.reason == "accept" then
      on_accept(vim.tbl_get(vim.v.completed_item, "user_data", "nvim", "lsp", "client_id"))
    end
  end)
  vim.api.nvim_create_autocmd("User", {
    group = vim.api.nvim_create_augroup("foretype.closers", {}),
    pattern = "BlinkCmpAccept",
    callback = function(event)
      on_accept(event.data.item.client_id)
    end,
  })
end

return M
