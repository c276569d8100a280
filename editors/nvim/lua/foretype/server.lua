--- Starts and restarts the server on Neovim's built-in client.
local languages = require("foretype.languages")
local options = require("foretype.options")
local programs = require("foretype.programs")
local settings = require("foretype.settings")
local status = require("foretype.status")

local M = {}

local STOP_TIMEOUT_MS = 5000
local SERVICE_LOST = 75 -- the exit status of `foretype serve --connect`
local MOST_RECONNECTIONS = 5 -- until :Foretype restart

local reconnections = 0
---@type table<integer, fun(root: string?)> Buffers of configuration, and how to attach each once its project has a server.
local waiting = {}

---@param root string?
local function has_server(root)
  return vim.iter(vim.lsp.get_clients({ name = "foretype" })):any(function(client)
    return client.root_dir == root and not client:is_stopped()
  end)
end

local function attach_waiting()
  for buffer, start in pairs(waiting) do
    if not (vim.api.nvim_buf_is_loaded(buffer) and vim.list_contains(languages.current(), vim.bo[buffer].filetype)) then
      waiting[buffer] = nil
    elseif has_server(languages.project_root(buffer)) then
      waiting[buffer] = nil
      start(languages.project_root(buffer))
    end
  end
end

---@param buffer integer
---@param start fun(root: string?)
local function start_if_due(buffer, start)
  local root, program = languages.project_root(buffer), options.command()[1]
  if not (languages.starts_server(buffer) or has_server(root)) then
    waiting[buffer] = start
  elseif not options.current.cmd then
    programs.check(function(found)
      if not found then
        vim.notify_once(programs.problem(), vim.log.levels.WARN)
      elseif vim.api.nvim_buf_is_valid(buffer) then
        start(root)
      end
    end)
  elseif vim.fn.executable(program) == 1 then
    start(root)
  else
    vim.notify_once(("Foretype cannot find `%s`. See :checkhealth foretype"):format(program), vim.log.levels.WARN)
  end
end

local function watch_other_servers()
  vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
    group = vim.api.nvim_create_augroup("foretype.companion", {}),
    -- Scheduled, because a client still counts as attached during LspDetach.
    callback = vim.schedule_wrap(settings.send_to_all),
  })
end

---@return vim.lsp.Config
function M.lsp_config()
  return {
    filetypes = languages.defaults(),
    cmd = function(dispatchers, config)
      return vim.lsp.rpc.start(options.command(), dispatchers, { env = config.cmd_env })
    end,
    root_dir = start_if_due,
    -- Sent with `initialize`, so that nothing is learned before `learn = false` arrives.
    before_init = function(params, config)
      local chosen = settings.chosen(config)
      params.initializationOptions = vim.tbl_extend("force", config.init_options or {}, chosen)
    end,
    handlers = {
      ["foretype/statusChanged"] = function(_, changed, context)
        status.record(context.client_id, changed)
      end,
    },
    on_init = function(client)
      watch_other_servers()
      status.refresh(client)
      vim.schedule(attach_waiting)
    end,
    on_attach = function(client, buffer)
      settings.send(client)
      status.attach(client, buffer)
      require("foretype.cursor_rest").attach(buffer)
      require("foretype.list").attach(buffer)
      require("foretype.closers").attach(buffer)
      require("foretype.ghost").attach(buffer)
      require("foretype.next_edit").attach(buffer)
    end,
    on_exit = vim.schedule_wrap(function(code, _, client_id)
      status.record(client_id, nil)
      if code == SERVICE_LOST and reconnections < MOST_RECONNECTIONS then
        reconnections = reconnections + 1
        -- Scheduled, because Neovim has yet to detach the old client.
        vim.schedule(function()
          vim.lsp.enable("foretype")
        end)
      end
    end),
  }
end

--- The server of the current buffer.
---@return vim.lsp.Client?
function M.client()
  return vim.lsp.get_clients({ name = "foretype", bufnr = 0 })[1]
end

function M.restart()
  reconnections = 0
  programs.forget()
  local function running()
    return vim.lsp.get_clients({ name = "foretype" })
  end
  for _, client in ipairs(running()) do
    client:stop(STOP_TIMEOUT_MS)
  end
  -- The old server saves what it learned as it exits, and the new one should read that.
  vim.wait(2 * STOP_TIMEOUT_MS, function()
    return #running() == 0
  end)
  vim.lsp.enable("foretype")
end

return M
