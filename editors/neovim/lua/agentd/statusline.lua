local client = require("agentd.client")
local describe = require("agentd.describe")
local store = require("agentd.store")
local text = require("agentd.text")

local M = {}

local function summarize()
  if not store.synced then
    return (client.problem or #store.agents > 0) and "agentd offline" or ""
  end
  local states = { "waiting", "failed", "limited", "exited", "stuck", "interrupted", "done", "working" }
  local names, parts = {}, {}
  for _, agent in ipairs(store.agents) do
    local state = describe.state(agent)
    if state == "working" or state == "limited" or describe.needs_you(agent) then
      state = agent.stuck and not vim.list_contains(states, state) and "stuck" or state
      states[#states + 1] = not vim.list_contains(states, state) and state or nil
      names[state] = vim.list_extend(names[state] or {}, { agent.name })
    end
  end
  for _, state in ipairs(states) do
    local count = #(names[state] or {})
    if count > 0 then
      local who = count == 1 and text.fit(text.line(names[state][1]), 20) or count
      table.insert(parts, who .. " " .. state)
    end
  end
  return text.status(table.concat(parts, " · "))
end

local current = summarize()

store.watch(function()
  local earlier = current
  current = summarize()
  if current ~= earlier then
    vim.cmd("redrawstatus! | redrawtabline")
  end
end)

--- Returns the summary, which is worked out on a change and not on each redraw.
---@return string
function M.get()
  store.start()
  return current
end

return M
