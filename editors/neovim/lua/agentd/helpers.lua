-- Who started whom, among agents that ask agents.
local store = require("agentd.store")

local M = {}

--- Says whose helper an agent is, or that it may have helpers.
---@param agent agentd.Agent
---@return string?
function M.kinship(agent)
  if agent.helperOf then
    local starter = store.find(agent.helperOf)
    return starter and "helper of " .. starter.name or "helper"
  end
  return agent.delegate and "delegates" or nil
end

--- Returns the names of an agent's running helpers, and of theirs.
---@param agent agentd.Agent
---@return string[]
function M.running(agent)
  local names = {}
  for _, other in ipairs(store.agents) do
    if other.helperOf == agent.id then
      names[#names + 1] = other.process ~= "exited" and other.name or nil
      vim.list_extend(names, M.running(other))
    end
  end
  return names
end

return M
