--- Finds the program that serves, and passes over one that no longer runs.
local M = {}

local MODEL_NOTICE = "\nIt then downloads a language model from Hugging Face: 724 MB, or 269 MB on a smaller machine."
  .. " To decline that, run :Foretype install-without-model"

---@type table<string, boolean?> Whether each program ran when it was tried.
local runs = {}

--- Neovim started from a desktop often lacks the folder of pipx and uv on its PATH.
---@return string[]
local function candidates()
  local usual = { "foretype", vim.fs.normalize("~/.local/bin/foretype") }
  local found = vim.tbl_filter(function(program)
    return vim.fn.executable(program) == 1
  end, usual)
  return vim.list_extend(found, { require("foretype.installation").server() })
end

--- The first that has not failed.
---@return string?
function M.server()
  return vim.iter(candidates()):find(function(program)
    return runs[program] ~= false
  end)
end

local function would_download_model()
  local chosen = require("foretype.settings").chosen(vim.lsp.config.foretype --[[@as vim.lsp.ClientConfig]])
  return (chosen.model or "auto") == "auto" and chosen.learn ~= false and chosen.ghostText ~= false
end

--- Why there is no server, and what to do about it.
---@return string
function M.problem()
  local broken = candidates()[1]
  local problem = broken and (", `%s`, no longer starts, as happens after an upgrade of Python"):format(broken)
    or " is not installed"
  return ("Foretype's server%s. Run :Foretype install"):format(problem)
    .. (would_download_model() and MODEL_NOTICE or "")
end

--- Tries the programs in the background, until one runs.
---@param on_done fun(found: boolean)
function M.check(on_done)
  local program = M.server()
  if not program or runs[program] then
    return on_done(program ~= nil)
  end
  local finish = vim.schedule_wrap(function(result)
    runs[program] = result.code == 0
    M.check(on_done)
  end)
  -- This throws if the Python of the program's first line is gone.
  if not pcall(vim.system, { program, "--version" }, {}, finish) then
    finish({})
  end
end

function M.forget()
  runs = {}
end

return M
