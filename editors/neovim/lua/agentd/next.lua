-- Finds the agent that needs the user.
local describe = require("agentd.describe")
local project = require("agentd.project")
local say = require("agentd.say")
local store = require("agentd.store")
local terminal = require("agentd.terminal")

local M = {}

--- Returns the agents that need the user: those that wait, in any project, before all else.
---@return agentd.Agent[]
local function in_need()
  local asking, waiting, others = {}, {}, {}
  for _, agent in ipairs(project.sorted(vim.tbl_filter(describe.needs_you, store.agents), describe.urgency)) do
    table.insert(agent.question and asking or describe.state(agent) == "waiting" and waiting or others, agent)
  end
  return vim.list_extend(vim.list_extend(asking, waiting), others)
end

--- Returns the first agent that asks, other than one.
---@param except string
---@return agentd.Agent?
function M.asking(except)
  return vim.iter(in_need()):find(function(agent)
    return agent.question ~= nil and agent.id ~= except
  end)
end

--- Opens an agent's question, or else its terminal.
---@param agent agentd.Agent
---@param focus boolean
function M.visit(agent, focus)
  if agent.question then
    return require("agentd.question").open(agent, focus)
  end
  terminal.show(agent, focus)
end

--- Goes to the first agent in need, or to the one after the agent that the user is at.
---@param focus boolean
function M.go(focus)
  local agents, list = in_need(), require("agentd.list").panel
  local row = vim.api.nvim_get_current_buf() == list.buffer and list:item()
  local agent = agents[1]
  for index, candidate in ipairs(agents) do
    local in_list = row and row.id == candidate.id and not candidate.managed
    local is_here = in_list or candidate.id == (vim.b.agentd_question or vim.b.agentd_terminal)
    if is_here and (describe.state(candidate) == "waiting" or describe.state(agents[1]) ~= "waiting") then
      agent = agents[index % #agents + 1]
    end
  end
  if not agent then
    return say.news("no agent needs you")
  elseif vim.b.agentd_question then
    require("agentd.ui.window").close_current()
  end
  if agent.managed then
    M.visit(agent, focus)
  elseif focus then
    -- It has no terminal here, but the list shows its reply.
    list:open(agent.id)
    terminal.mark_seen(agent)
  end
end

return M
