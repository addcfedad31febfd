-- Which project Neovim stands in.
local checkout = require("agentd.checkout")

local M = {}

--- Returns the current directory's project as the daemon names it: the root of the repository,
--- which its worktrees share, or else the directory itself.
---@return string
function M.current()
  local cwd = checkout.real(vim.fn.getcwd())
  local root = checkout.root(cwd) or cwd
  local common, linked = checkout.repository(root)
  if not linked then
    return root
  end
  return vim.fs.basename(common) == ".git" and vim.fs.dirname(common) or common
end

---@param agent agentd.Agent
---@param project string
---@return boolean
function M.has(project, agent)
  return not agent.host and (agent.project or agent.cwd) == project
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
