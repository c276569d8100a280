--- Which buffers Foretype attaches to, and the project that each belongs to.
local M = {}

local CODE = {
  "java",
  "kotlin",
  "groovy",
  "html",
  "htmldjango",
  "sql",
  "mysql",
  "plsql",
  "python",
  "javascript",
  "javascriptreact",
  "typescript",
  "typescriptreact",
}
local CONFIGURATION = { "xml", "ant", "jproperties", "yaml", "json", "jsonc", "toml" }
local BUILD_FILES = { "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts" }
-- The whole build comes before the module, so that one server learns all of it.
local ROOT_MARKERS = {
  { ".git", "mvnw", "gradlew", "settings.gradle", "settings.gradle.kts" },
  BUILD_FILES,
  { "pyproject.toml", "package.json" },
}

---@return string[]
function M.defaults()
  return vim.iter({ CODE, CONFIGURATION }):flatten():totable()
end

--- The filetypes that are switched on.
---@return string[]
function M.current()
  return vim.lsp.config.foretype.filetypes or {}
end

---@param buffer integer
---@return string?
function M.project_root(buffer)
  for _, markers in ipairs(ROOT_MARKERS) do
    local root = vim.fs.root(buffer, { markers })
    if root and root ~= vim.fs.normalize("~") then -- a repository of dotfiles is no project
      return root
    end
  end
end

--- Configuration is everywhere, so it is worth a server only in a Maven or Gradle project.
---@param buffer integer
---@return boolean
function M.starts_server(buffer)
  return not vim.list_contains(CONFIGURATION, vim.bo[buffer].filetype) or vim.fs.root(buffer, { BUILD_FILES }) ~= nil
end

return M
