-- Which agent an action is for: the one named, the last one used, or the user's pick.
local checkout = require("agentd.checkout")
local describe = require("agentd.describe")
local project = require("agentd.project")
local say = require("agentd.say")
local store = require("agentd.store")
local text = require("agentd.text")

local M = {}

local last ---@type string?

---@class agentd.Need
---@field fits fun(agent: agentd.Agent): boolean
---@field none string What to say when no agent fits.
---@field last? boolean The last agent used is taken without asking.
---@field only? boolean So is the only one that fits.

local function is_managed(agent)
  return agent.managed
end

local function is_live(agent)
  return agent.managed and agent.process ~= "exited"
end

local function is_asking(agent)
  return agent.question ~= nil
end

local function is_resumable(agent)
  return not is_live(agent)
end

local function has_work(agent)
  return not agent.handedTo
end

local function is_any()
  return true
end

local no_agent = "no agent is running; :Agentd start starts one"

---@type table<string, agentd.Need>
M.needs = {
  input = { fits = is_live, none = no_agent, last = true },
  terminal = { fits = is_managed, none = no_agent, last = true, only = true },
  question = { fits = is_asking, none = "no agent is asking anything", only = true },
  live = { fits = is_live, none = no_agent },
  managed = { fits = is_managed, none = no_agent },
  work = { fits = is_managed, none = no_agent, only = true },
  session = { fits = is_any, none = no_agent, only = true },
  handover = { fits = has_work, none = no_agent },
  resumable = { fits = is_resumable, none = "there is nothing to resume" },
}

--- Makes an agent the target of what names none.
---@param id string
function M.remember(id)
  last = id
end

---@param agent agentd.Agent
local function label(agent)
  local place = vim.fs.basename(agent.cwd or "") .. (agent.branch and " on " .. agent.branch or "")
  return text.line(("%s  (%s, %s, %s)"):format(agent.name, agent.kind, describe.state(agent), place))
end

--- Asks for one of the agents that fit. The last one used is on top.
---@param need agentd.Need
---@param prompt string
---@param chosen fun(agent: agentd.Agent)
function M.pick(need, prompt, chosen)
  local agents = project.sorted(vim.tbl_filter(need.fits, store.agents), function(agent)
    return agent.id == last and 1 or 2
  end)
  if #agents == 0 then
    return say.news(need.none, vim.log.levels.WARN)
  elseif #agents == 1 and need.only then
    return chosen(agents[1])
  end
  say.select(agents, { prompt = text.line(prompt), format_item = label, kind = "agentd" }, function(agent)
    chosen(store.find(agent.id) or agent)
  end)
end

--- Finds the agent called `name`. With no name, or ".", the need decides. "?" always asks.
---@param name string?
---@param need agentd.Need
---@param prompt string
---@param found fun(agent: agentd.Agent)
function M.resolve(name, need, prompt, found)
  store.ready(function()
    if name and name ~= "." and name ~= "?" then
      local agent = store.find(name)
      if agent then
        return found(agent)
      end
      -- The daemon also knows the sessions outside the time window.
      return require("agentd.client").call("agent/get", { agent = name }, found)
    end
    local recent = (name == "." or (need.last and not name)) and store.find(last)
    if recent and need.fits(recent) then
      return found(recent)
    end
    M.pick(need, prompt, found)
  end)
end

--- Finds the agent for a message about a file: one whose checkout holds it, or else the last one used.
---@param file string
---@param prompt string
---@param found fun(agent: agentd.Agent)
function M.for_file(file, prompt, found)
  local function holds_it(agent)
    return is_live(agent) and checkout.holds(agent, file)
  end
  local need = { fits = holds_it, none = no_agent, only = true }
  M.resolve(".", vim.iter(store.agents):any(holds_it) and need or M.needs.input, prompt, found)
end

return M
