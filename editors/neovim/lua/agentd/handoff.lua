-- Gives an agent's work to another CLI.
local client = require("agentd.client")
local say = require("agentd.say")
local target = require("agentd.target")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.HandoffOptions
---@field to? string A CLI or a profile. By default the user picks one.
---@field name? string For the new agent.
---@field text? string Words to end the brief with.

---@param agent agentd.Agent
---@param params agentd.HandoffParams
local function request(agent, params)
  local undisturbed = window.watch_keys()
  say.news(("handing the work of %s over to %s"):format(agent.name, params.to))
  client.request("agent/handoff", params, function(err, successor)
    local focus = undisturbed()
    if err and focus and vim.tbl_get(err, "data", "reason") == "maybeInUse" then
      return say.select(
        { "Leave it", "Hand it over all the same" },
        { prompt = text.line(err.message) },
        function(choice)
          if choice ~= "Leave it" then
            params.force = true
            request(agent, params)
          end
        end
      )
    elseif err then
      return say.error(err.message)
    end
    target.remember(successor.id)
    local news = ("%s has taken over from %s"):format(successor.name, agent.name)
    say.news(successor.warning and ("%s, but %s"):format(news, successor.warning) or news)
  end)
end

---@param agent agentd.Agent
---@param options agentd.HandoffOptions
function M.handoff(agent, options)
  local env = not agent.host and require("agentd.lifecycle").environment() or nil
  local function hand_to(kind)
    request(agent, { agent = agent.id, to = kind, name = options.name, text = options.text, env = env })
  end
  if options.to then
    return hand_to(options.to)
  end
  require("agentd.lifecycle").pick_kind(
    { env = env, host = agent.host },
    ("Stop %s, and hand its work to:"):format(text.line(agent.name)),
    hand_to
  )
end

return M
