--- Opens Neovim's own completion list while typing, in the server's order.
local cursor = require("foretype.cursor")
local list_requests = require("foretype.list_requests")
local options = require("foretype.options")
local server = require("foretype.server")

local M = {}

local COMPLETION_PLUGINS = {
  ["blink.cmp"] = "blink.cmp",
  ["cmp"] = "nvim-cmp",
  ["coq"] = "coq_nvim",
  ["mini.completion"] = "mini.completion",
}

local MOVES = vim.tbl_map(vim.keycode, { "<Up>", "<Down>", "<PageUp>", "<PageDown>" })

---@type foretype.CursorState?
local last_asked
---@type integer[]? The buffer, row and column.
local begun_in_front

--- The plugin or option that shows the list in Foretype's place, if any.
--- Checked at each keystroke, because such plugins load lazily.
---@return string?
function M.other_owner()
  for module, name in pairs(COMPLETION_PLUGINS) do
    if package.loaded[module] then
      return name
    end
  end
  return vim.o.autocomplete and "'autocomplete'" or nil
end

local function is_enabled()
  local choice = options.current.list
  return choice == true or (choice == "auto" and not M.other_owner())
end

--- Sorts Foretype's items first, and keeps each server's order.
local function in_order(first, second)
  local function key(entry)
    local source = vim.tbl_get(entry, "user_data", "nvim", "lsp")
    if not source then
      return "2" .. entry.word
    end
    local client = vim.lsp.get_client_by_id(source.client_id)
    local item = source.completion_item
    return (client and client.name == "foretype" and "0" or "1") .. (item.sortText or "") .. "\0" .. item.label
  end
  return key(first) < key(second)
end

--- Previews a method by its name.
--- Neovim would preview a snippet as its `filterText` when the typed word is no prefix of it, as with camelCase humps.
---@param item lsp.CompletionItem
local function preview_by_name(item)
  local name = item.insertTextFormat == vim.lsp.protocol.InsertTextFormat.Snippet
    and item.textEdit
    and item.textEdit.newText:match("^([%w_\128-\255]+)%(")
  return { word = name or nil }
end

---@param buffer integer
---@param clients vim.lsp.Client[]
local function enable_completion(buffer, clients)
  local ids = vim.tbl_map(function(client)
    return client.id
  end, clients)
  if vim.deep_equal(vim.b[buffer].foretype_list_clients, ids) then
    return
  end
  vim.b[buffer].foretype_list_clients = ids
  -- Only a buffer's first `enable` can set the order, so start afresh.
  for _, id in ipairs(ids) do
    vim.lsp.completion.enable(false, id, buffer)
  end
  for _, id in ipairs(ids) do
    vim.lsp.completion.enable(true, id, buffer, { cmp = in_order, convert = preview_by_name })
  end
  -- A list that opens by itself must never insert by itself.
  local flags = vim.tbl_filter(function(flag)
    return not vim.list_contains({ "longest", "preinsert", "menuone", "noselect", "nosort" }, flag)
  end, vim.split(vim.o.completeopt, ",", { trimempty = true }))
  vim.bo[buffer].completeopt = table.concat(vim.list_extend(flags, { "menuone", "noselect", "nosort" }), ",")
end

--- How the list is being asked for; nil where it should stay shut.
---@param client vim.lsp.Client
---@param now foretype.CursorState
---@return lsp.CompletionContext?
local function trigger_at(client, now)
  local kinds, character = vim.lsp.protocol.CompletionTriggerKind, now.before:sub(-1)
  local triggers = vim.tbl_get(client.server_capabilities, "completionProvider", "triggerCharacters") or {}
  if cursor.typed_word(now):find("^%D") then
    return { triggerKind = kinds.Invoked }
  end
  return vim.list_contains(triggers, character)
      and { triggerKind = kinds.TriggerCharacter, triggerCharacter = character }
    or nil
end

--- Notes where a word is begun directly in front of another, as when an argument is wrapped in a call.
local function note_word_start()
  local now = cursor.state()
  if cursor.typed_word(now) == "" then
    begun_in_front = cursor.word_tail(now) ~= "" and { now.buffer, now.row, #now.before } or nil
  end
end

--- Deletes the rest of the word that an accepted item replaces. Neovim itself replaces only up to the cursor.
local function delete_word_tail()
  local now = cursor.state()
  local column, start = #now.before, #now.before - #vim.tbl_get(vim.v.event, "complete_word")
  local client_id = vim.tbl_get(vim.v.completed_item, "user_data", "nvim", "lsp", "client_id")
  local client = server.client()
  if client and client.id == client_id and not vim.deep_equal(begun_in_front, { now.buffer, now.row, start }) then
    vim.api.nvim_buf_set_text(now.buffer, now.row, column, now.row, column + #cursor.word_tail(now), {})
  end
end

local function open()
  local client, now = server.client(), cursor.state()
  local trigger = client and is_enabled() and now.inserting and not now.selected and trigger_at(client, now)
  if trigger then
    local clients = vim.lsp.get_clients({ bufnr = now.buffer, method = "textDocument/completion" })
    enable_completion(now.buffer, clients)
    last_asked = now
    list_requests.send(clients, now, trigger)
  end
end

--- Whether the user is deleting from the word that the list was opened for. Backspace closes Neovim's list.
local function is_backspacing()
  local now = cursor.state()
  return last_asked ~= nil
    and last_asked.buffer == now.buffer
    and last_asked.row == now.row
    and #now.before < #last_asked.before
    and vim.startswith(last_asked.before, now.before)
end

--- After a whole word, the keys that would select in the list close it and move the cursor.
---@param key string
local function let_cursor_move(key)
  if not (last_asked and vim.list_contains(MOVES, key) and vim.fn.pumvisible() == 1) then
    return
  end
  local list = vim.fn.complete_info({ "mode", "selected" })
  local is_ours = list.mode == "eval" and last_asked.buffer == vim.api.nvim_get_current_buf()
  if is_ours and list.selected == -1 and not list_requests.is_for_half_word() then
    last_asked = nil
    vim.api.nvim_feedkeys(vim.keycode("<Cmd>call complete(col('.'), [])<CR>") .. key, "in", false)
    return ""
  end
end

---@param buffer integer
function M.attach(buffer)
  local group = vim.api.nvim_create_augroup("foretype.list." .. buffer, {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  local typed = false
  vim.b[buffer].foretype_list_clients = nil
  vim.on_key(let_cursor_move, vim.api.nvim_create_namespace("foretype.list"))
  on("InsertCharPre", function()
    typed = true
    note_word_start()
  end)
  on("InsertEnter", function()
    begun_in_front = nil
  end)
  on("CompleteDone", function()
    if vim.v.event.reason == "accept" then
      delete_word_tail()
    end
  end)
  on({ "InsertEnter", "CompleteDone" }, function()
    if vim.v.event.reason ~= "discard" then
      typed, last_asked = false, nil
    end
  end)
  on({ "TextChangedI", "TextChangedP" }, function()
    if typed or is_backspacing() then
      typed = false
      open()
    end
  end)
end

return M
