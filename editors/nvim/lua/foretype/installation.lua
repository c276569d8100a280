--- The plugin's own copy of the server, installed from the clone that the plugin is part of.
local M = {}

local PYTHONS = { "python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py" }
local IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))"
local CLONE = vim.fs.normalize(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)) .. "/../../../../..")
local FOLDER = vim.fs.joinpath(vim.fn.stdpath("data"), "foretype", "server")
local RECEIPT = vim.fs.joinpath(FOLDER, "installed-version.txt")
local MODEL_DECLINED = vim.fs.joinpath(vim.fs.dirname(FOLDER), "model-declined")

local is_installing = false

---@param path string
---@return string[]
local function lines_of(path)
  return vim.fn.filereadable(path) == 1 and vim.fn.readfile(path) or {}
end

---@return string?
local function version()
  return table.concat(lines_of(CLONE .. "/pyproject.toml"), "\n"):match('\nversion = "(.-)"')
end

---@param name string
local function program(name)
  return vim.fs.joinpath(FOLDER, vim.fn.has("win32") == 1 and ("Scripts/%s.exe"):format(name) or "bin/" .. name)
end

---@return string?
local function find_python()
  return vim.iter(PYTHONS):map(vim.fn.exepath):find(function(python)
    return python ~= "" and vim.system({ python, "-I", "-c", IS_RECENT }):wait().code == 0
  end)
end

--- Nil unless this version of the server was installed to the end.
---@return string?
function M.server()
  local is_current = version() and lines_of(RECEIPT)[1] == version()
  return is_current and program("foretype") or nil
end

--- Makes "off" the default of the setting `model`, in later sessions too.
function M.decline_model()
  vim.fn.mkdir(vim.fs.dirname(MODEL_DECLINED), "p")
  vim.fn.writefile({}, MODEL_DECLINED)
end

---@return boolean
function M.is_model_declined()
  return vim.fn.filereadable(MODEL_DECLINED) == 1
end

--- Installs in the background.
---@param on_success fun()
function M.install(on_success)
  if is_installing then
    return vim.notify("Foretype: the installation is still running")
  end
  local python = find_python()
  if not python then
    return vim.notify("Foretype: the server needs Python 3.11 or later, and none is on PATH", vim.log.levels.ERROR)
  end
  is_installing = true
  vim.fn.delete(RECEIPT)
  vim.notify("Foretype: installing the server into " .. FOLDER)
  local function finish(result)
    is_installing = false
    if result.code ~= 0 or result.signal ~= 0 then
      return vim.notify("Foretype: the installation failed.\n" .. vim.trim(result.stderr), vim.log.levels.ERROR)
    end
    vim.fn.writefile({ version() }, RECEIPT)
    vim.notify("Foretype: the server is installed")
    on_success()
  end
  vim.system(
    { python, "-I", CLONE .. "/scripts/install", "--into", FOLDER, "--may-replace" },
    { text = true },
    vim.schedule_wrap(finish)
  )
end

return M
