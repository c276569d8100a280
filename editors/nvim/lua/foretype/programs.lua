--- Finds the program that serves, and passes over one that no longer runs.
local M = {}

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

--- Why there is no server, and what to do about it.
---@return string
function M.problem()
  local broken = candidates()[1]
  return broken
      and ("Foretype's server, `%s`, no longer starts, as happens after an upgrade of Python. Run :Foretype install"):format(
        broken
      )
    or "Foretype's server is not installed. Run :Foretype install"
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
