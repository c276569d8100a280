--- Asks for the next edit when the user pauses, and applies or dismisses it.
local cursor = require("foretype.cursor")
local server = require("foretype.server")
local view = require("foretype.next_edit_view")

local M = {}

local PAUSE_MS = 300

---@class foretype.NextEdit: lsp.TextEdit
---@field uri string
---@field oldLines string[] The lines of `range` as the server saw them.
---@field additionalTextEdits lsp.TextEdit[]

---@type { edit: foretype.NextEdit, client: vim.lsp.Client, buffer: integer, changedtick: integer }?
local shown
local generation = 0 -- grows whenever a timer or a response becomes out of date

local function hide()
  generation = generation + 1
  if shown and vim.api.nvim_buf_is_valid(shown.buffer) then
    view.clear(shown.buffer)
  end
  shown = nil
end

local function is_shown()
  return shown ~= nil and shown.buffer == vim.api.nvim_get_current_buf() and shown.changedtick == vim.b.changedtick
end

local function request()
  local client, now, asked = server.client(), cursor.state(), generation
  -- On a blank line in Insert mode, the key that accepts may be wanted for indenting.
  local is_indenting = now.inserting and not (now.before .. now.after):find("%S")
  if not client or is_indenting or not (now.inserting or vim.api.nvim_get_mode().mode == "n") then
    return
  end
  local changedtick = vim.b.changedtick
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("foretype/nextEdit", vim.lsp.util.make_position_params(0, client.offset_encoding), function(_, result)
    local edit = result and result.edits[1]
    if edit and asked == generation and cursor.is_unchanged(now) and changedtick == vim.b.changedtick then
      shown = { edit = edit, client = client, buffer = now.buffer, changedtick = changedtick }
      view.draw(edit, client.offset_encoding)
    end
  end, now.buffer)
end

local function request_after_pause()
  hide()
  local asked = generation
  vim.defer_fn(function()
    if asked == generation then
      request()
    end
  end, PAUSE_MS)
end

--- Goes to the edit and makes it, unless its lines have changed. It runs from the typeahead queue.
function M.apply()
  local offer = is_shown() and shown
  hide()
  if not offer then
    return
  end
  local edit, encoding = offer.edit, offer.client.offset_encoding
  local buffer, start = vim.uri_to_bufnr(edit.uri), edit.range.start
  vim.fn.bufload(buffer)
  if
    not vim.deep_equal(
      vim.api.nvim_buf_get_lines(buffer, start.line, start.line + #edit.oldLines, false),
      edit.oldLines
    )
  then
    return vim.notify("Foretype: that place has changed, so the edit was not made", vim.log.levels.WARN)
  end
  if vim.fn.pumvisible() == 1 then
    vim.fn.complete(vim.fn.col("."), {}) -- closes the list and keeps the line as it is
  end
  vim.lsp.util.show_document({ uri = edit.uri, range = edit.range }, encoding, { reuse_win = buffer ~= offer.buffer })
  local column = vim.str_byteindex(edit.oldLines[1], encoding, start.character, false)
  local lines = vim.split(edit.newText:gsub("\r\n?", "\n"), "\n")
  vim.bo.undolevels = vim.bo.undolevels -- starts a new undo step, in Insert mode too
  vim.lsp.util.apply_text_edits({ edit }, buffer, encoding)
  vim.api.nvim_win_set_cursor(0, { start.line + #lines, (#lines == 1 and column or 0) + #lines[#lines] })
  vim.lsp.util.apply_text_edits(edit.additionalTextEdits, buffer, encoding)
end

--- Queues the edit ahead of keys already typed, which also makes this safe in an <expr> mapping.
---@return boolean shown
function M.accept()
  if is_shown() then
    vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('foretype.next_edit').apply()<CR>"), "in", false)
  end
  return is_shown()
end

---@return boolean shown
function M.dismiss()
  local offer = is_shown() and shown
  if offer then
    ---@diagnostic disable-next-line: param-type-mismatch
    offer.client:notify("foretype/dismissEdit", vim.empty_dict())
    hide()
  end
  return offer ~= false
end

---@param buffer integer
function M.attach(buffer)
  local group = vim.api.nvim_create_augroup("foretype.next_edit." .. buffer, {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ "TextChanged", "TextChangedI", "TextChangedP", "CursorMoved", "CursorMovedI", "BufEnter" }, request_after_pause)
  on("InsertLeave", function()
    if not is_shown() then
      request_after_pause()
    end
  end)
  on({ "BufLeave", "LspDetach" }, hide)
  if buffer == vim.api.nvim_get_current_buf() then
    request_after_pause()
  end
end

return M
