-- Where Neovim stands, and how paths read to an agent.
local M = {}

local function real(path)
  return vim.uv.fs_realpath(path) or path
end

local function first_line(path)
  local read, lines = pcall(vim.fn.readfile, path, "", 1)
  return read and lines[1] or ""
end

local function resolve(folder, path)
  return real(vim.startswith(path, "/") and path or vim.fs.joinpath(folder, path))
end

local function checkout()
  local cwd = real(vim.fn.getcwd())
  return vim.fs.root(cwd, ".git") or cwd
end

--- Returns the current directory's project as the daemon names it: the root of the repository,
--- which its worktrees share, or else the directory itself.
---@return string
function M.current()
  local root = checkout()
  local git_dir = first_line(vim.fs.joinpath(root, ".git")):match("^gitdir: (.-)%s*$")
  if not git_dir then
    return root
  end
  git_dir = resolve(root, git_dir)
  local common = vim.trim(first_line(vim.fs.joinpath(git_dir, "commondir")))
  if common == "" then
    return root
  end
  common = resolve(git_dir, common)
  return vim.fs.basename(common) == ".git" and vim.fs.dirname(common) or common
end

---@param agent agentd.Agent
---@param project string
---@return boolean
function M.has(project, agent)
  return not agent.host and (agent.project or agent.cwd) == project
end

--- Returns a local path as an agent should read it. One on another machine gets it from the root
--- of the checkout, which is all that the two can have in common.
---@param agent agentd.Agent
---@param path string
---@return string
function M.path_for(agent, path)
  local base = agent.host and checkout() or agent.cwd
  return base and (vim.fs.relpath(base, path) or vim.fs.relpath(real(base), real(path))) or path
end

--- Sorts agents: this project's first, and then by `rank`. Equals keep their order.
---@param agents agentd.Agent[]
---@param rank fun(agent: agentd.Agent): integer From 1 to 9.
---@return agentd.Agent[]
function M.sorted(agents, rank)
  local project, keys = M.current(), {}
  for index, agent in ipairs(agents) do
    keys[agent] = ((M.has(project, agent) and 0 or 10) + rank(agent)) * #agents + index
  end
  local sorted = vim.list_slice(agents)
  table.sort(sorted, function(a, b)
    return keys[a] < keys[b]
  end)
  return sorted
end

return M
