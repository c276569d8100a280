--- Shows the server's continuation of the line, and inserts it.
---
--- `vim.lsp.inline_completion` is not used: it accepts after keys that were typed later, applies answers to
--- a line that has since changed, and cannot accept a word.
local moment = require("foretype.moment")
local remainder = require("foretype.remainder")
local server = require("foretype.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("foretype.ghost")

---@type foretype.Offer?
local offer
---@type foretype.Moment?
local last_asked
---@type { client: vim.lsp.Client, id: integer? }?
local in_flight

---@return foretype.Remainder?
local function current()
  return offer and remainder.of(offer, moment.now())
end

---@param buffer integer
local function draw(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local left = current()
  for _, piece in ipairs(left and left.pieces or {}) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, assert(offer).row, piece.column, {
      virt_text = { { piece.text, "ForetypeGhost" } },
      virt_text_pos = "inline",
      hl_mode = "combine",
    })
  end
end

---@param client vim.lsp.Client
---@param now foretype.Moment
---@return lsp.InlineCompletionParams
local function params_at(client, now)
  local function position(column)
    return { line = now.row, character = vim.str_utfindex(now.before, client.offset_encoding, column) }
  end
  local word_start = #now.before - #moment.word(now)
  -- A selected `size()` that is already in the line needs no mention.
  local selected = not vim.endswith(now.before, "()") and now.selected or nil
  return {
    textDocument = { uri = vim.uri_from_bufnr(now.buffer) },
    position = position(#now.before),
    context = {
      triggerKind = vim.lsp.protocol.InlineCompletionTriggerKind.Automatic,
      selectedCompletionInfo = selected
        and { text = selected, range = { start = position(word_start), ["end"] = position(#now.before) } },
    },
  }
end

--- One request is in flight at a time; its answer asks again if the user has typed on.
local function ask()
  local client, now = server.client(), moment.now()
  local waiting = in_flight and not in_flight.client:is_stopped() and in_flight.client.requests[in_flight.id]
  if not client or not now.inserting or waiting or moment.is_now(last_asked) then
    return
  end
  last_asked = now
  local _, id = client:request("textDocument/inlineCompletion", params_at(client, now), function(_, result)
    in_flight = nil
    if last_asked == now and moment.is_now(now) then
      local item = result and (result.items or result)[1]
      offer = item and remainder.offer(item, now, client.offset_encoding)
      draw(now.buffer)
    else
      last_asked = nil
      ask()
    end
  end, now.buffer)
  in_flight = { client = client, id = id }
end

--- Runs from the typeahead queue: see `accept`.
---@param extent "line"|"word"
function M.insert(extent)
  local left, client, now = current(), server.client(), moment.now()
  if not (left and client) then
    return
  end
  local text, covered = left.text, left.covered
  if extent == "word" then
    text, covered = remainder.first_word(left, #now.before)
  end
  local selected = vim.tbl_get(moment.selected_item() or {}, "user_data", "nvim", "lsp") or {}
  local command = text == left.text and assert(offer).command
  local column = #now.before
  if vim.fn.pumvisible() == 1 then
    vim.fn.complete(column + 1, {}) -- closes the list and keeps the line as it is
  end
  vim.api.nvim_buf_set_text(now.buffer, now.row, column, now.row, column + covered, { text })
  vim.api.nvim_win_set_cursor(0, { now.row + 1, column + #text })
  local imports = selected.completion_item and selected.completion_item.additionalTextEdits
  local source = imports and vim.lsp.get_client_by_id(selected.client_id)
  if source then
    vim.lsp.util.apply_text_edits(imports, now.buffer, source.offset_encoding)
  end
  if command then
    client:exec_cmd(command, { bufnr = now.buffer })
  end
  draw(now.buffer)
end

--- Queues the insertion ahead of keys already typed, which also makes this safe in an <expr> mapping.
---@param extent "line"|"word"
---@return boolean shown
function M.accept(extent)
  if not current() then
    return false
  end
  local keys = ("<Cmd>lua require('foretype.ghost').insert('%s')<CR>"):format(extent)
  vim.api.nvim_feedkeys(vim.keycode(keys), "in", false)
  return true
end

---@return string?
function M.text()
  local left = current()
  return left and left.text
end

---@param buffer integer
function M.attach(buffer)
  local group = vim.api.nvim_create_augroup("foretype.ghost." .. buffer, {})
  vim.api.nvim_create_autocmd({ "InsertEnter", "CursorMovedI", "TextChangedI", "TextChangedP", "CompleteChanged" }, {
    group = group,
    buffer = buffer,
    callback = function()
      draw(buffer)
      vim.schedule(ask) -- Insert mode has not begun during InsertEnter
    end,
  })
  -- Unlike InsertLeave, ModeChanged also fires for CTRL-C.
  vim.api.nvim_create_autocmd({ "ModeChanged", "BufLeave", "LspDetach" }, {
    group = group,
    buffer = buffer,
    callback = function(event)
      if event.event ~= "ModeChanged" or not moment.now().inserting then
        offer, last_asked = nil, nil
        draw(buffer)
      end
    end,
  })
end

return M
