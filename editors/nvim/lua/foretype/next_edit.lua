--- Asks for the next edit when the user pauses, and applies or dismisses it.
local apply_edits = require("foretype.apply_edits")
local cursor = require("foretype.cursor")
local server = require("foretype.server")
local view = require("foretype.next_edit_view")

local M = {}

local PAUSE_MS = 300

---@class foretype.NextEdit: lsp.TextEdit
---@field uri string
---@field oldLines string[] The lines of `range` as the server saw them.
---@field additionalTextEdits lsp.TextEdit[]
---@field selection lsp.Range? What to select once the edit is made, if its imports were not.

---@class foretype.NextEditAnswer
---@field edits foretype.NextEdit[]
---@field position integer?
---@field total integer?
---@field unmended lsp.Location[]? The uses that stay broken, and get no offer.

---@type { edit: foretype.NextEdit?, client: vim.lsp.Client, buffer: integer, changedtick: integer }?
local shown
---@type foretype.CursorState? Where the last edit left the cursor.
local arrival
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

local function is_offered()
  return is_shown() and assert(shown).edit ~= nil
end

--- Sends a request about the cursor's place, and drops the answer if the text has changed since.
---@param client vim.lsp.Client
---@param method string
---@param on_answer fun(answer: foretype.NextEditAnswer)
local function ask(client, method, on_answer)
  local buffer, changedtick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request(method, vim.lsp.util.make_position_params(0, client.offset_encoding), function(_, answer)
    if answer and buffer == vim.api.nvim_get_current_buf() and changedtick == vim.b.changedtick then
      on_answer(answer)
    end
  end, buffer)
end

local function request()
  local client, now, asked = server.client(), cursor.state(), generation
  -- In front of a line's code, the key that accepts may be wanted for indenting.
  local is_indenting = now.inserting and not now.before:find("%S") and not cursor.is_unchanged(arrival)
  if not client or is_indenting or not (now.inserting or vim.api.nvim_get_mode().mode == "n") then
    return
  end
  ask(client, "foretype/nextEdit", function(answer)
    if (answer.edits[1] or (answer.unmended or {})[1]) and asked == generation and cursor.is_unchanged(now) then
      shown = { edit = answer.edits[1], client = client, buffer = now.buffer, changedtick = vim.b.changedtick }
      view.draw(answer, client.offset_encoding)
    end
  end)
end

local function request_after_pause()
  hide()
  local asked = generation
  vim.defer_fn(function()
    if asked == generation then
      request()
    end
  end, cursor.is_unchanged(arrival) and 0 or PAUSE_MS)
end

--- It runs from the typeahead queue: see `accept`.
function M.apply()
  local offer = is_offered() and shown
  hide()
  if offer then
    apply_edits.one(offer.edit, offer.client.offset_encoding)
    arrival = cursor.state()
  end
end

--- Queues the edit ahead of keys already typed, which also makes this safe in an <expr> mapping.
---@return boolean offered
function M.accept()
  if is_offered() then
    vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('foretype.next_edit').apply()<CR>"), "in", false)
  end
  return is_offered()
end

---@return boolean offered
function M.accept_all()
  local client = is_offered() and assert(shown).client
  if client then
    ask(client, "foretype/allEdits", function(answer)
      apply_edits.all(answer.edits, client.offset_encoding)
      request_after_pause()
    end)
  end
  return client ~= false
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
  on("ModeChanged", function()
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
