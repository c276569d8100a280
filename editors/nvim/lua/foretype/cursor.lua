--- A snapshot of the cursor and its line. Comparing two tells whether a response is out of date.
local M = {}

---@class foretype.CursorState
---@field buffer integer
---@field row integer From 0.
---@field before string The line up to the cursor.
---@field after string The rest of the line.
---@field inserting boolean
---@field selected string? The word selected in the built-in list.

--- The item selected in the built-in list.
---@return table?
function M.selected_item()
  return vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "selected", "completed" }).completed or nil
end

---@return foretype.CursorState
function M.state()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  return {
    buffer = vim.api.nvim_get_current_buf(),
    row = row - 1,
    before = line:sub(1, column),
    after = line:sub(column + 1),
    inserting = vim.startswith(vim.api.nvim_get_mode().mode, "i"),
    selected = (M.selected_item() or {}).word,
  }
end

--- The part of a name that is typed so far.
---@param state foretype.CursorState
---@return string
function M.typed_word(state)
  return state.before:reverse():match("^[%w_$\128-\255]*"):reverse()
end

--- The part of that name which follows the cursor.
---@param state foretype.CursorState
---@return string
function M.word_tail(state)
  return state.after:match("^[%w_$\128-\255]*")
end

---@param state foretype.CursorState?
---@return boolean
function M.is_unchanged(state)
  return vim.deep_equal(state, M.state())
end

return M
