--- Works out what is left to insert of a ghost text after the user has typed on.
local M = {}

--- The line as the server would have it: `before` ends at the new cursor, and `after` stays as it is.
---@class foretype.Offer
---@field buffer integer
---@field row integer
---@field column integer Where the cursor was.
---@field before string
---@field after string
---@field command lsp.Command?

---@class foretype.Remainder
---@field text string Goes in at the cursor.
---@field covered integer Bytes after the cursor that `text` repeats, and so replaces.
---@field pieces { column: integer, text: string }[] `text` without those bytes, for display.

---@param item lsp.InlineCompletionItem
---@param asked foretype.Moment
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return foretype.Offer
function M.offer(item, asked, encoding)
  local line = asked.before .. asked.after
  local function column(side)
    return item.range and vim.str_byteindex(line, encoding, item.range[side].character, false) or #asked.before
  end
  return {
    buffer = asked.buffer,
    row = asked.row,
    column = #asked.before,
    before = line:sub(1, column("start")) .. item.insertText,
    after = line:sub(column("end") + 1),
    command = item.command,
  }
end

--- Splits `text` around the closers that are already in the line; nil if it lacks one of them.
---@param text string
---@param closers string
---@param column integer
local function around(text, closers, column)
  local pieces = {}
  for index = #closers, 1, -1 do
    local head, tail = text:match("^(.*)" .. vim.pesc(closers:sub(index, index)) .. "(.*)$")
    if head then
      text = head
      table.insert(pieces, 1, { column = column + index, text = tail })
    elseif closers:sub(index, index) ~= " " then
      return nil
    end
  end
  table.insert(pieces, 1, { column = column, text = text })
  return vim.tbl_filter(function(piece)
    return piece.text ~= ""
  end, pieces)
end

--- nil once the line no longer agrees with the offer.
---@param offer foretype.Offer
---@param now foretype.Moment
---@return foretype.Remainder?
function M.of(offer, now)
  local agrees = now.inserting
    and now.buffer == offer.buffer
    and now.row == offer.row
    and #now.before >= offer.column
    and vim.startswith(offer.before, now.before)
    and vim.endswith(now.after, offer.after)
  if not agrees then
    return nil
  end
  local text, covered = offer.before:sub(#now.before + 1), #now.after - #offer.after
  local pieces = around(text, now.after:sub(1, covered), #now.before)
  return pieces and #pieces > 0 and { text = text, covered = covered, pieces = pieces } or nil
end

--- The next word with the punctuation before it, and how many bytes after the cursor that replaces.
---@param left foretype.Remainder
---@param column integer The cursor's.
---@return string, integer
function M.first_word(left, column)
  local word = left.text:match("^[^%w_$\128-\255]*[%w_$\128-\255]+") or left.text
  local inserted = 0
  for _, piece in ipairs(left.pieces) do
    inserted = inserted + #piece.text
    local passed = piece.column - column
    if inserted + passed >= #word then
      return word, passed
    end
  end
  return left.text, left.covered
end

return M
