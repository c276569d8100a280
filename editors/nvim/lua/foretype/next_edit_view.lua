--- Draws a next edit as a small diff in place, or below the cursor if its place is out of sight.
local M = {}

local namespace = vim.api.nvim_create_namespace("foretype.next_edit")
local MOST_LINES_SHOWN = 3 -- of the old text, and of the new

--- The edit's lines before and after its range.
---@param edit foretype.NextEdit
---@param encoding foretype.Encoding
---@return string, string
local function around(edit, encoding)
  local first, last = edit.oldLines[1], edit.oldLines[#edit.oldLines]
  return first:sub(1, vim.str_byteindex(first, encoding, edit.range.start.character, false)),
    last:sub(vim.str_byteindex(last, encoding, edit.range["end"].character, false) + 1)
end

---@param edit foretype.NextEdit
---@param encoding foretype.Encoding
local function draw_in_place(edit, encoding)
  local before, after = around(edit, encoding)
  local end_row, end_column = edit.range["end"].line, #edit.oldLines[#edit.oldLines] - #after
  local removed = { end_row = end_row, end_col = end_column, hl_group = "ForetypeRemoved" }
  vim.api.nvim_buf_set_extmark(0, namespace, edit.range.start.line, #before, removed)
  local lines = vim.tbl_map(function(line)
    return { { line, "ForetypeAdded" } }
  end, vim.split(edit.newText:gsub("\r\n?", "\n"):gsub("\t", (" "):rep(vim.bo.tabstop)), "\n"))
  local added = { virt_text = table.remove(lines, 1), virt_text_pos = "inline", virt_lines = lines }
  vim.api.nvim_buf_set_extmark(0, namespace, end_row, end_column, added)
end

---@param place lsp.Location|foretype.NextEdit
local function name_of(place)
  return ("%s:%d"):format(vim.fs.basename(vim.uri_to_fname(place.uri)), place.range.start.line + 1)
end

--- The edit's old lines and its new ones, as a diff.
---@param edit foretype.NextEdit
---@param encoding foretype.Encoding
---@return [string, string][][]
local function preview(edit, encoding)
  local before, after = around(edit, encoding)
  local indent, lines = (" "):rep(vim.fn.indent(".")), {}
  local function add(sign, text, highlight)
    for line in vim.iter(vim.gsplit(text, "[\r\n]+", { trimempty = true })):take(MOST_LINES_SHOWN) do
      table.insert(lines, { { indent, "ForetypeGhost" }, { sign .. vim.trim(line), highlight } })
    end
  end
  -- The line after one that is deleted or inserted whole is not part of the change.
  local kept = edit.range["end"].character == 0 and (edit.newText == "" or edit.newText:find("\n$")) and #after or 0
  add("- ", table.concat(edit.oldLines, "\n"):sub(1, -kept - 1), "ForetypeRemoved")
  add("+ ", (before .. edit.newText .. after):sub(1, -kept - 1), "ForetypeAdded")
  return lines
end

--- How far the change has got, and what will be left of it.
---@param answer foretype.NextEditAnswer
---@return string[]
local function notes_of(answer)
  local notes, unmended, position, total = {}, answer.unmended or {}, answer.position, answer.total
  if answer.edits[1] and position and total and total > 1 then
    table.insert(notes, ("%d of %d"):format(position, total))
  end
  if answer.edits[1] and position and total and position < total then
    table.insert(notes, ":Foretype all")
  end
  if unmended[1] then
    local count = #unmended > 1 and #unmended .. " uses to mend by hand, from " or "1 use to mend by hand: "
    table.insert(notes, count .. name_of(unmended[1]))
  end
  return notes
end

---@param line integer
local function is_in_sight(line)
  return line >= vim.fn.line("w0") and line <= vim.fn.line("w$") and vim.fn.foldclosed(line) == -1
end

---@param buffer integer
function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

--- Draws in the current buffer.
---@param answer foretype.NextEditAnswer
---@param encoding foretype.Encoding
function M.draw(answer, encoding)
  local edit, line, notes, diff = answer.edits[1], vim.fn.line("."), notes_of(answer), nil
  if edit then
    local its_line, is_here = edit.range.start.line + 1, edit.uri == vim.uri_from_bufnr(0)
    if is_here then
      draw_in_place(edit, encoding)
    end
    if is_here and is_in_sight(its_line) then
      line = its_line
    else
      diff = preview(edit, encoding)
      table.insert(notes, 1, name_of(edit))
    end
  end
  local hint = table.concat(notes, " · ")
  if diff then -- after a long line it would be out of sight
    table.insert(diff, 1, { { (" "):rep(vim.fn.indent(".")) .. hint, "ForetypeGhost" } })
    vim.api.nvim_buf_set_extmark(0, namespace, line - 1, 0, { virt_lines = diff })
  elseif notes[1] then
    vim.api.nvim_buf_set_extmark(0, namespace, line - 1, 0, { virt_text = { { "  " .. hint, "ForetypeGhost" } } })
  end
end

return M
