--- Tells the server where the cursor has come to rest, so that it reads the code there before the first key.
local server = require("foretype.server")

local M = {}

local REST_MS = 400

local timer = assert(vim.uv.new_timer())

local function report()
  local client = server.client()
  if client then
    ---@diagnostic disable-next-line: param-type-mismatch
    client:notify("foretype/cursor", vim.lsp.util.make_position_params(0, client.offset_encoding))
  end
end

local function wait_for_rest()
  timer:start(REST_MS, 0, vim.schedule_wrap(report))
end

---@param buffer integer
function M.attach(buffer)
  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "InsertEnter" }, {
    group = vim.api.nvim_create_augroup("foretype.cursor_rest." .. buffer, {}),
    buffer = buffer,
    callback = wait_for_rest,
  })
end

return M
