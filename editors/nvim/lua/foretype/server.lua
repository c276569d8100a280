--- Starts and restarts the server on Neovim's built-in client.
local options = require("foretype.options")
local programs = require("foretype.programs")
local settings = require("foretype.settings")
local status = require("foretype.status")

local M = {}

-- The whole build comes before the module, so that one server learns all of it.
local ROOT_MARKERS = {
  { ".git", "mvnw", "gradlew", "settings.gradle", "settings.gradle.kts" },
  { "pom.xml", "build.gradle", "build.gradle.kts" },
}
local STOP_TIMEOUT_MS = 5000
local SERVICE_LOST = 75 -- the exit status of `foretype serve --connect`
local MOST_RECONNECTIONS = 5 -- until :Foretype restart

local reconnections = 0

---@param buffer integer
---@return string?
local function project_root(buffer)
  for _, markers in ipairs(ROOT_MARKERS) do
    local root = vim.fs.root(buffer, { markers })
    if root and root ~= vim.fs.normalize("~") then -- a repository of dotfiles is no project
      return root
    end
  end
end

local function watch_java_servers()
  vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
    group = vim.api.nvim_create_augroup("foretype.companion", {}),
    -- Scheduled, because a client still counts as attached during LspDetach.
    callback = vim.schedule_wrap(settings.send_to_all),
  })
end

---@return vim.lsp.Config
function M.lsp_config()
  return {
    filetypes = { "java" },
    cmd = function(dispatchers, config)
      return vim.lsp.rpc.start(options.command(), dispatchers, { env = config.cmd_env })
    end,
    root_dir = function(buffer, start)
      local program = options.command()[1]
      if not options.current.cmd then
        programs.check(function(found)
          if not found then
            vim.notify_once(programs.problem(), vim.log.levels.WARN)
          elseif vim.api.nvim_buf_is_valid(buffer) then
            start(project_root(buffer))
          end
        end)
      elseif vim.fn.executable(program) == 1 then
        start(project_root(buffer))
      else
        vim.notify_once(("Foretype cannot find `%s`. See :checkhealth foretype"):format(program), vim.log.levels.WARN)
      end
    end,
    -- Sent with `initialize`, so that nothing is learned before `learn = false` arrives.
    before_init = function(params, config)
      local configured = config.settings and config.settings.foretype or {}
      params.initializationOptions =
        vim.tbl_extend("force", vim.empty_dict(), config.init_options or {}, configured, options.current.settings)
    end,
    handlers = {
      ["foretype/statusChanged"] = function(_, changed, context)
        status.record(context.client_id, changed)
      end,
    },
    on_init = function(client)
      watch_java_servers()
      status.refresh(client)
    end,
    on_attach = function(client, buffer)
      settings.send(client)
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
