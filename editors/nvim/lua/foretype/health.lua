--- :checkhealth foretype
local options = require("foretype.options")
local programs = require("foretype.programs")
local status = require("foretype.status")

local M = {}

local function check_program()
  local program = options.command()[1]
  if not options.current.cmd and not programs.server() then
    vim.health.error(programs.problem())
  elseif vim.fn.executable(program) == 1 then
    vim.health.ok("Server: " .. vim.fn.exepath(program))
  else
    vim.health.error(("Cannot find `%s`"):format(program), {
      "Run :Foretype install",
      'Or say where it is: require("foretype").setup({ cmd = { "/path/to/foretype", "serve" } })',
    })
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = "foretype" })
  if #clients == 0 then
    vim.health.warn("Not running", { "Open a file of code", "If one is open, read " .. vim.lsp.log.get_filename() })
  end
  for _, client in ipairs(clients) do
    local lines = status.describe(client)
    local report = status.warning(client) and vim.health.warn or vim.health.ok
    report("Running, " .. table.remove(lines, 1))
    vim.iter(lines):each(vim.health.info)
    local other = vim.iter(vim.tbl_keys(client.attached_buffers)):map(require("foretype.settings").other_server):next()
    if other then
      vim.health.info("Beside " .. other.name)
    end
  end
end

local function check_list()
  local choice, owner = options.current.list, require("foretype.list").other_owner()
  if choice == true and owner then
    vim.health.warn("Both Foretype and " .. owner .. " open a list", { 'Set `list` to "auto"' })
  elseif choice == false or owner then
    vim.health.ok("The list is left to " .. (owner or "your configuration"))
  else
    vim.health.ok("The built-in list opens while typing")
  end
end

function M.check()
  vim.health.start("Foretype")
  if vim.fn.has("nvim-0.12") == 0 then
    vim.health.error("Foretype needs Neovim 0.12 or later")
    return
  end
  check_program()
  check_clients()
  check_list()
  vim.health.info("Ghost text is accepted by a key that you map: see :help foretype-keys")
end

return M
