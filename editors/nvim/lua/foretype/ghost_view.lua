--- Draws ghost text, of one line or several.
local M = {}

local HIGHLIGHT = "ForetypeGhost"
local namespace = vim.api.nvim_create_namespace("foretype.ghost")

---@param left foretype.Remainder
---@param now foretype.CursorState
local function draw_block(left, now)
  local lines = vim.split(left.text:gsub("\t", (" "):rep(vim.bo[now.buffer].tabstop)), "\n")
  local first = table.remove(lines, 1)
  local below = vim.tbl_map(function(line)
    return { { line, HIGHLIGHT } }
  end, lines)
  -- The code after the cursor will end the last line, so it is shown there and painted over here.
  table.insert(below[#below], { now.after:sub(left.covered + 1) })
  local padding = (" "):rep(vim.fn.strdisplaywidth(now.after) - vim.fn.strdisplaywidth(first))
  vim.api.nvim_buf_set_extmark(now.buffer, namespace, now.row, #now.before, {
    virt_text = { { first .. padding, HIGHLIGHT } },
    virt_text_pos = "overlay",
    virt_lines = below,
  })
end

---@param buffer integer
function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

---@param left foretype.Remainder
---@param now foretype.CursorState
function M.draw(left, now)
  if left.text:find("\n") then
    return draw_block(left, now)
  end
  for _, piece in ipairs(left.pieces) do
    vim.api.nvim_buf_set_extmark(now.buffer, namespace, now.row, piece.column, {
      virt_text = { { piece.text, HIGHLIGHT } },
      virt_text_pos = "inline",
      hl_mode = "combine",
    })
  end
end

return M
