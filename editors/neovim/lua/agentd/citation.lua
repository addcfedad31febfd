-- How a place in a file reads to an agent. A line has its number only where the agent will find
-- the same text under it: the buffer may be unsaved, and the agent may have a checkout of its own.
local checkout = require("agentd.checkout")

---@class agentd.Citation
---@field agent agentd.Agent
---@field copies table<string, string[]> The lines of the agent's files, as far as they were needed.
local Citation = {}
Citation.__index = Citation

---@param agent agentd.Agent
---@return agentd.Citation
function Citation.new(agent)
  return setmetatable({ agent = agent, copies = {} }, Citation)
end

--- Returns the first lines of a file, or none if it cannot be read.
---@param file string
---@param last integer
---@return string[]
function Citation.read(file, last)
  local read, lines = pcall(vim.fn.readfile, file, "", last)
  return read and lines or {}
end

--- Returns the path of the agent's copy, from its directory. An agent on another machine gets it
--- from the root of the checkout, which is all that the two can have in common.
---@param file string
---@return string
function Citation:path(file)
  local agent = self.agent
  if agent.host then
    return vim.fs.relpath(checkout.root(file) or checkout.real(vim.fn.getcwd()), checkout.real(file)) or file
  end
  local copy = checkout.copy_for(agent, file)
  return agent.cwd and vim.fs.relpath(checkout.real(agent.cwd), copy) or copy
end

--- Reports whether the agent's copy is known to have these lines, from the number `first` on.
---@param file string
---@param first integer
---@param lines string[]
---@return boolean
function Citation:has(file, first, lines)
  if self.agent.host then
    return false
  end
  local last = first + #lines - 1
  if #(self.copies[file] or {}) < last then
    self.copies[file] = Citation.read(checkout.copy_for(self.agent, file), last)
  end
  return vim.deep_equal(vim.list_slice(self.copies[file] or {}, first, last), lines)
end

return Citation
