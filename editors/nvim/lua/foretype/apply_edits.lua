--- Makes next edits, unless their lines have changed since the server saw them.
local M = {}

---@alias foretype.Encoding "utf-8"|"utf-16"|"utf-32"

--- Whether all the edits' lines are as the server saw them. If not, it tells the user.
---@param edits foretype.NextEdit[]
local function are_unchanged(edits)
  for _, edit in ipairs(edits) do
    local buffer, first = vim.uri_to_bufnr(edit.uri), edit.range.start.line
    vim.fn.bufload(buffer)
    if not vim.deep_equal(vim.api.nvim_buf_get_lines(buffer, first, first + #edit.oldLines, false), edit.oldLines) then
      vim.notify("Foretype: that place has changed, so the edit was not made", vim.log.levels.WARN)
      return false
    end
  end
  return true
end

--- Closes the list and any snippet, and keeps the text as it is.
local function settle()
  vim.snippet.stop()
  if vim.fn.pumvisible() == 1 then
    vim.fn.complete(vim.fn.col("."), {})
  end
end

---@param buffer integer
local function start_undo_step(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.bo.undolevels = vim.bo.undolevels -- this works in Insert mode too
  end)
end

--- Makes a part of one line a snippet's placeholder, which typing replaces and <Tab> keeps.
---@param row integer
---@param range lsp.Range
---@param encoding foretype.Encoding
local function select(row, range, encoding)
  local line = vim.api.nvim_buf_get_lines(0, row, row + 1, true)[1]
  local first = vim.str_byteindex(line, encoding, range.start.character, false)
  local last = vim.str_byteindex(line, encoding, range["end"].character, false)
  vim.api.nvim_buf_set_text(0, row, first, row, last, {})
  local virtualedit = vim.wo.virtualedit
  vim.wo.virtualedit = "onemore" -- in Normal mode the cursor could not stand at the line's end
  vim.api.nvim_win_set_cursor(0, { row + 1, first })
  vim.snippet.expand(("${1:%s}"):format(line:sub(first + 1, last):gsub("[$}\\]", "\\%0")))
  vim.wo.virtualedit = virtualedit
end

--- Goes to the edit and makes it.
---@param edit foretype.NextEdit
---@param encoding foretype.Encoding
function M.one(edit, encoding)
  if not are_unchanged({ edit }) then
    return
  end
  local buffer, start = vim.uri_to_bufnr(edit.uri), edit.range.start
  settle()
  local is_elsewhere = buffer ~= vim.api.nvim_get_current_buf()
  vim.lsp.util.show_document({ uri = edit.uri, range = edit.range }, encoding, { reuse_win = is_elsewhere })
  local column = vim.str_byteindex(edit.oldLines[1], encoding, start.character, false)
  local lines = vim.split(edit.newText:gsub("\r\n?", "\n"), "\n")
  start_undo_step(buffer)
  vim.lsp.util.apply_text_edits({ edit }, buffer, encoding)
  vim.api.nvim_win_set_cursor(0, { start.line + #lines, (#lines == 1 and column or 0) + #lines[#lines] })
  local line_count, selection = vim.api.nvim_buf_line_count(buffer), edit.selection
  vim.lsp.util.apply_text_edits(edit.additionalTextEdits, buffer, encoding)
  if selection and selection.start.line == selection["end"].line then
    select(selection.start.line + vim.api.nvim_buf_line_count(buffer) - line_count, selection, encoding)
  end
end

--- Makes all the edits, as one step of undo in each buffer, or none of them.
---@param edits foretype.NextEdit[]
---@param encoding foretype.Encoding
function M.all(edits, encoding)
  if not are_unchanged(edits) then
    return
  end
  local by_buffer = {}
  for _, edit in ipairs(edits) do
    local buffer = vim.uri_to_bufnr(edit.uri)
    by_buffer[buffer] = vim.list_extend(by_buffer[buffer] or {}, { edit, unpack(edit.additionalTextEdits) })
  end
  settle()
  for buffer, its_edits in pairs(by_buffer) do
    start_undo_step(buffer)
    vim.lsp.util.apply_text_edits(its_edits, buffer, encoding)
  end
  local files = vim.tbl_count(by_buffer)
  if files > 1 then
    vim.notify(("Foretype: made %d edits in %d files, which are not saved"):format(#edits, files))
  end
end

return M
