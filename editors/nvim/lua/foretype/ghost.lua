--- Requests ghost text while the user types, and inserts it whole, by line or by word.
---
--- `vim.lsp.inline_completion` is not used: it accepts after keys that were typed later, applies responses to
--- a line that has since changed, and cannot accept a part.
local cursor = require("foretype.cursor")
local remainder = require("foretype.remainder")
local server = require("foretype.server")
local view = require("foretype.ghost_view")

local M = {}

local READING_MS = 1000

---@type foretype.Suggestion?
local suggestion
---@type foretype.CursorState?
local last_asked
---@type foretype.CursorState? Where the last accepted item or ghost text ended.
local last_accepted
---@type { client: vim.lsp.Client, id: integer? }?
local in_flight
---@type integer? When the answer to `last_asked` came, if ghost text showed then.
local shown_at
--- Whether the user has read the ghost text and typed on by hand.
local is_passed_over = false
--- Whether the user asked for the ghost text. It then stays for as long as it is followed.
local is_wanted = false

---@return foretype.Remainder?
local function current()
  return suggestion and remainder.of(suggestion, cursor.state())
end

---@param buffer integer
local function draw(buffer)
  view.clear(buffer)
  local left = current()
  if left then
    view.draw(left, cursor.state())
  end
end

--- The word before the cursor if the user chose it, so that the server takes it as certain and finished.
---@param now foretype.CursorState
---@return string?
local function chosen_word(now)
  local word = cursor.typed_word(now)
  return word ~= "" and (now.selected or cursor.is_unchanged(last_accepted) and word) or nil
end

--- Whether ghost text showed long enough to be read, and one key was typed then.
---@param now foretype.CursorState
---@return boolean
local function was_read(now)
  if not (shown_at and last_asked) then
    return false
  end
  return vim.uv.now() - shown_at >= READING_MS and vim.fn.slice(now.before, 0, -1) == last_asked.before
end

---@param client vim.lsp.Client
---@param now foretype.CursorState
---@param is_invoked boolean?
---@return lsp.InlineCompletionParams
local function params_at(client, now, is_invoked)
  local function position(column)
    return { line = now.row, character = vim.str_utfindex(now.before, client.offset_encoding, column) }
  end
  local chosen, kinds = chosen_word(now), vim.lsp.protocol.InlineCompletionTriggerKind
  -- An item may be more than a word, as a property's key is.
  local word_start = #now.before - #(chosen and vim.endswith(now.before, chosen) and chosen or cursor.typed_word(now))
  return {
    textDocument = { uri = vim.uri_from_bufnr(now.buffer) },
    position = position(#now.before),
    context = {
      triggerKind = is_invoked and kinds.Invoked or kinds.Automatic,
      lastWasRead = was_read(now),
      selectedCompletionInfo = chosen
        and { text = chosen, range = { start = position(word_start), ["end"] = position(#now.before) } },
    },
  }
end

--- Shows a new suggestion, unless that would take away ghost text that the user is following unread.
---@param new foretype.Suggestion?
local function replace_suggestion(new)
  local shown, offered = current(), new and remainder.of(new, cursor.state())
  local is_longer = shown and offered and #offered.text > #shown.text and vim.startswith(offered.text, shown.text)
  if not shown or is_longer or is_passed_over then
    suggestion = new
  end
end

local function cancel()
  if in_flight and not in_flight.client:is_stopped() and in_flight.client.requests[in_flight.id] then
    in_flight.client:cancel_request(in_flight.id)
  end
  in_flight = nil
end

--- Requests ghost text in place of any earlier request, which the pretrained model may still be working on.
---@param is_invoked boolean?
local function request(is_invoked)
  local client, now = server.client(), cursor.state()
  if not client or not now.inserting or (cursor.is_unchanged(last_asked) and not is_invoked) then
    return
  end
  cancel()
  local params = params_at(client, now, is_invoked)
  is_wanted = is_wanted and current() ~= nil
  is_passed_over = current() ~= nil and not is_wanted and (is_passed_over or was_read(now))
  last_asked, shown_at = now, nil
  local _, id = client:request("textDocument/inlineCompletion", params, function(_, result)
    if last_asked == now and cursor.is_unchanged(now) then
      local item = result and (result.items or result)[1]
      if is_invoked and item then
        suggestion, is_wanted, is_passed_over = nil, true, false
      end
      replace_suggestion(item and remainder.suggestion(item, now, client.offset_encoding))
      shown_at = current() and vim.uv.now()
      draw(now.buffer)
    elseif last_asked == now then
      last_asked = nil
      request()
    end
  end, now.buffer)
  in_flight = { client = client, id = id }
end

--- Asks for the best text, however unsure. Scheduled, which makes it safe in an <expr> mapping.
M.invoke = vim.schedule_wrap(function()
  request(true)
end)

--- Inserts ghost text. It runs from the typeahead queue: see `accept`.
---@param extent foretype.Extent
function M.insert(extent)
  local left, client, now = current(), server.client(), cursor.state()
  if not (left and client) then
    return
  end
  local column = #now.before
  local text, covered = remainder.take(left, extent, column)
  local lines = vim.split(text, "\n")
  local selected = vim.tbl_get(cursor.selected_item() or {}, "user_data", "nvim", "lsp") or {}
  local command = text == left.text and assert(suggestion).command
  if vim.fn.pumvisible() == 1 then
    vim.fn.complete(column + 1, {}) -- closes the list and keeps the line as it is
  end
  vim.api.nvim_buf_set_text(now.buffer, now.row, column, now.row, column + covered, lines)
  vim.api.nvim_win_set_cursor(0, { now.row + #lines, (#lines == 1 and column or 0) + #lines[#lines] })
  local imports = selected.completion_item and selected.completion_item.additionalTextEdits
  local source = imports and vim.lsp.get_client_by_id(selected.client_id)
  if source then
    local line_count = vim.api.nvim_buf_line_count(now.buffer)
    vim.lsp.util.apply_text_edits(imports, now.buffer, source.offset_encoding)
    assert(suggestion).row = assert(suggestion).row + vim.api.nvim_buf_line_count(now.buffer) - line_count
  end
  if command then
    client:exec_cmd(command, { bufnr = now.buffer })
  end
  last_accepted, shown_at, is_passed_over = cursor.state(), nil, false
  draw(now.buffer)
end

--- Queues the insertion ahead of keys already typed, which also makes this safe in an <expr> mapping.
---@param extent foretype.Extent
---@return boolean shown
function M.accept(extent)
  if not current() then
    return false
  end
  local keys = ("<Cmd>lua require('foretype.ghost').insert('%s')<CR>"):format(extent)
  vim.api.nvim_feedkeys(vim.keycode(keys), "in", false)
  return true
end

--- Whether the ghost text starts by adding a level of indentation to the line.
---@return boolean
function M.starts_with_indent()
  local left = current()
  return left ~= nil
    and not cursor.state().before:find("%S")
    and vim.fn.strdisplaywidth(left.text:match("^[ \t]*")) >= vim.fn.shiftwidth()
end

---@return string?
function M.text()
  local left = current()
  return left and left.text
end

---@param buffer integer
function M.attach(buffer)
  local group = vim.api.nvim_create_augroup("foretype.ghost." .. buffer, {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ "InsertEnter", "CursorMovedI", "TextChangedI", "TextChangedP", "CompleteChanged" }, function()
    draw(buffer)
    vim.schedule(request) -- Insert mode has not begun during InsertEnter
  end)
  on("CompleteDone", function()
    if vim.v.event.reason == "accept" then
      -- Scheduled, because the item's import and parentheses have yet to arrive.
      vim.schedule(function()
        last_accepted, last_asked = cursor.state(), nil
        request()
      end)
    end
  end)
  -- Unlike InsertLeave, ModeChanged also fires for CTRL-C.
  on({ "ModeChanged", "BufLeave", "LspDetach" }, function(event)
    if event.event ~= "ModeChanged" or not cursor.state().inserting then
      cancel()
      suggestion, last_asked, last_accepted = nil, nil, nil
      draw(buffer)
    end
  end)
end

return M
