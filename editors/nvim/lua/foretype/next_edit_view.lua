--- Draws a next edit as a small diff in place, or beside the cursor if its place is out of sight.
local M = {}

local namespace = vim.api.nvim_create_namespace("foretype.next_edit")

--- The edit's lines before and after its range.
---@param edit foretype.NextEdit
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return string, string
local function around(edit, encoding)
  local first, last = edit.oldLines[1], edit.oldLines[#edit.oldLines]
  return first:sub(1, vim.str_byteindex(first, encoding, edit.range.start.character, false)),
    last:sub(vim.str_byteindex(last, encoding, edit.range["end"].character, false) + 1)
end

---@param edit foretype.NextEdit
---@param encoding "utf-8"|"utf-16"|"utf-32"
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

---@param edit foretype.NextEdit
---@param encoding "utf-8"|"utf-16"|"utf-32"
local function draw_summary(edit, encoding)
  local before, after = around(edit, encoding)
  local deletes_lines = edit.newText == "" and #edit.oldLines > 1
  local result = deletes_lines and edit.oldLines[1] or before .. edit.newText .. after
  local place = ("  %s:%d "):format(vim.fs.basename(vim.uri_to_fname(edit.uri)), edit.range.start.line + 1)
  vim.api.nvim_buf_set_extmark(0, namespace, vim.fn.line(".") - 1, 0, {
    virt_text = {
      { place, "ForetypeGhost" },
      { vim.trim((result:gsub("%s+", " "))), deletes_lines and "ForetypeRemoved" or "ForetypeAdded" },
    },
  })
end

---@param buffer integer
function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

--- Draws in the current buffer.
---@param edit foretype.NextEdit
---@param encoding "utf-8"|"utf-16"|"utf-32"
function M.draw(edit, encoding)
  local line, is_here = edit.range.start.line + 1, edit.uri == vim.uri_from_bufnr(0)
  if is_here then
    draw_in_place(edit, encoding)
  end
  if not is_here or line < vim.fn.line("w0") or line > vim.fn.line("w$") or vim.fn.foldclosed(line) ~= -1 then
    draw_summary(edit, encoding)
  end
end

return M
