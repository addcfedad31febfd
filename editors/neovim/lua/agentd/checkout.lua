-- Git checkouts, and which copy of a file is an agent's own.
local M = {}

---@param path string
---@return string
function M.real(path)
  local parent = vim.fs.dirname(path)
  -- A file that has not been saved yet has only its folder on disk.
  return vim.uv.fs_realpath(path) or parent ~= path and vim.fs.joinpath(M.real(parent), vim.fs.basename(path)) or path
end

local function first_line(path)
  local read, lines = pcall(vim.fn.readfile, path, "", 1)
  return read and lines[1] or ""
end

local function resolve(folder, path)
  return M.real(vim.startswith(path, "/") and path or vim.fs.joinpath(folder, path))
end

--- Returns the root of the innermost checkout that holds a path.
---@param path string
---@return string?
function M.root(path)
  return vim.fs.root(M.real(path), ".git")
end

--- Returns the git folder that a checkout shares with the other checkouts of its repository.
---@param root string
---@return string folder
---@return boolean linked Whether the checkout is a linked worktree.
function M.repository(root)
  local git_dir = resolve(root, first_line(vim.fs.joinpath(root, ".git")):match("^gitdir: (.-)%s*$") or ".git")
  local common = vim.trim(first_line(vim.fs.joinpath(git_dir, "commondir")))
  return common == "" and git_dir or resolve(git_dir, common), common ~= ""
end

--- Returns the root of a local agent's checkout, or else its directory.
---@param agent agentd.Agent
---@return string?
local function home_of(agent)
  local cwd = not agent.host and agent.cwd
  return cwd and M.real(agent.checkout or M.root(cwd) or cwd) or nil
end

--- Returns the agent's copy of a local file: that of its own checkout, where the file is in another
--- of the same repository, and otherwise the file itself.
---@param agent agentd.Agent
---@param file string
---@return string
function M.copy_for(agent, file)
  local home = home_of(agent)
  local repository = home and M.repository(home)
  file = M.real(file)
  -- The file may be in a submodule, so the checkouts round that count too.
  for folder in vim.fs.parents(file) do
    if home and M.repository(folder) == repository then
      return vim.fs.joinpath(home, vim.fs.relpath(folder, file))
    end
  end
  return file
end

--- Reports whether a file is in the agent's own checkout.
---@param agent agentd.Agent
---@param file string
---@return boolean
function M.holds(agent, file)
  local home = home_of(agent)
  return home ~= nil and vim.fs.relpath(home, M.real(file)) ~= nil and M.copy_for(agent, file) == M.real(file)
end

return M
