--- Works out what is left to insert of a ghost text after the user has typed on or accepted part of it.
local M = {}

--- The text as the server would have it, from the start of `row` to the end of that line.
---@class foretype.Suggestion
---@field buffer integer
---@field row integer
---@field column integer Where the cursor was.
---@field before string Up to where the cursor will be. It may hold several lines.
---@field after string What stays after the cursor.
---@field command lsp.Command?

---@class foretype.Remainder
---@field text string Goes in at the cursor.
---@field covered integer Bytes after the cursor that `text` repeats, and so replaces.
---@field pieces { column: integer, text: string }[] `text` without those bytes.

---@param item lsp.InlineCompletionItem
---@param asked foretype.CursorState
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return foretype.Suggestion
function M.suggestion(item, asked, encoding)
  local line = asked.before .. asked.after
  local function column(side)
    return item.range and vim.str_byteindex(line, encoding, item.range[side].character, false) or #asked.before
  end
  local text = item.insertText --[[@as string]]
  return {
    buffer = asked.buffer,
    row = asked.row,
    column = #asked.before,
    before = line:sub(1, column("start")) .. text:gsub("\r\n?", "\n"),
    after = line:sub(column("end") + 1),
    command = item.command,
  }
end

--- Splits `text` around the closers that are already in the line; nil if it lacks one of them.
---@param text string
---@param closers string
---@param column integer
local function split_around(text, closers, column)
  local pieces = {}
  for index = #closers, 1, -1 do
    local closer = vim.pesc(closers:sub(index, index))
    local head, tail = text:match("^([^\n]*)" .. closer .. "(.*)$")
    if not head then
      head, tail = text:match("^(.*)" .. closer .. "(.*)$")
    end
    if head then
      text = head
      table.insert(pieces, 1, { column = column + index, text = tail })
    elseif closer ~= " " then
      return nil
    end
  end
  table.insert(pieces, 1, { column = column, text = text })
  return vim.tbl_filter(function(piece)
    return piece.text ~= ""
  end, pieces)
end

--- What is left of a suggestion; nil once the buffer no longer agrees with it.
---@param suggestion foretype.Suggestion
---@param now foretype.CursorState
---@return foretype.Remainder?
function M.of(suggestion, now)
  local _, line_breaks = suggestion.before:gsub("\n", "")
  local is_within = now.row >= suggestion.row and now.row <= suggestion.row + line_breaks
  if not (now.inserting and now.buffer == suggestion.buffer and is_within) then
    return nil
  end
  local lines = vim.api.nvim_buf_get_lines(now.buffer, suggestion.row, now.row, true)
  local typed = table.concat(vim.list_extend(lines, { now.before }), "\n")
  local agrees = #typed >= suggestion.column
    and vim.startswith(suggestion.before, typed)
    and vim.endswith(now.after, suggestion.after)
  if not agrees then
    return nil
  end
  local text, covered = suggestion.before:sub(#typed + 1), #now.after - #suggestion.after
  local pieces = split_around(text, now.after:sub(1, covered), #now.before)
  return pieces and #pieces > 0 and { text = text, covered = covered, pieces = pieces } or nil
end

---@alias foretype.Extent "all"|"line"|"word"

local EXTENT_PATTERNS = {
  all = ".*",
  line = "^%s*[^\n]*",
  word = "^[^%w_$\128-\255]*[%w_$\128-\255]+", -- with the punctuation before it
}

--- The start of a remainder, and how many bytes after the cursor it replaces.
---@param left foretype.Remainder
---@param extent foretype.Extent
---@param column integer The cursor's.
---@return string, integer
function M.take(left, extent, column)
  local taken = left.text:match(EXTENT_PATTERNS[extent]) or left.text
  if taken == left.text then
    return taken, left.covered
  end
  local inserted = 0
  for _, piece in ipairs(left.pieces) do
    local passed = piece.column - column
    if inserted + passed + #piece.text >= #taken then
      return taken, math.min(passed, #taken - inserted)
    end
    inserted = inserted + #piece.text
  end
  return taken, #taken - inserted
end

return M
