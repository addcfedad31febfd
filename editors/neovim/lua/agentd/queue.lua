-- The messages that wait, and those that did not go in.
local Panel = require("agentd.ui.panel")
local client = require("agentd.client")
local columns = require("agentd.ui.columns")
local describe = require("agentd.describe")
local store = require("agentd.store")

local M = {}

local GROUPS = { queued = "AgentdWaiting", sending = "AgentdWorking" }

--- The id of the agent whose messages are shown. With none, everyone's are.
local only ---@type string?

---@type agentd.Column[]
local COLUMNS = {
  {
    title = "AGENT",
    max = 28,
    cell = function(message)
      return store.name(message.agent), "AgentdName"
    end,
  },
  {
    title = "STATUS",
    cell = function(message)
      return message.status, GROUPS[message.status] or "AgentdFailed"
    end,
  },
  {
    title = "AGE",
    cell = function(message)
      return describe.duration(describe.seconds_since(message.createdAt)), "AgentdMuted"
    end,
  },
  {
    title = "WHY",
    max = 60,
    cell = function(message)
      local timed = message.at and (message.heldBy == "time" or message.heldBy == "limit")
      local ending = timed and " until " .. describe.clock(message.at) or ""
      return message.reason or message.heldBy and "held by " .. message.heldBy .. ending, "AgentdMuted"
    end,
  },
  {
    title = "TEXT",
    cell = function(message)
      return message.text
    end,
  },
}

---@return agentd.Page
local function render(width)
  local messages = vim.tbl_filter(function(message)
    return not only or message.agent == only
  end, store.messages)
  local title = ("Queue%s (%d)"):format(only and " of " .. store.name(only) or "", #messages)
  if #messages == 0 then
    return Panel.remark(title, "Nothing is waiting.")
  end
  local titles, lines = columns.lay_out(COLUMNS, messages, width)
  local items = {}
  for index, message in ipairs(messages) do
    items[index + 1] = message
  end
  return { title = title, lines = vim.list_extend({ titles }, lines), items = items, stale_in = 1000 }
end

---@param when string
local function hurry(when)
  return function(message)
    client.call(GROUPS[message.status] and "message/edit" or "message/retry", { id = message.id, when = when })
  end
end

local function set_time(message)
  require("agentd.say").input({ prompt = "At (15:30, +2h, reset, now): " }, function(at)
    if at ~= "" then
      local method = GROUPS[message.status] and "message/edit" or "message/retry"
      require("agentd.send").request(method, { id = message.id, at = at }, function() end)
    end
  end)
end

local function asking(method)
  return function(message)
    client.call(method, { id = message.id })
  end
end

local function edit(message)
  require("agentd.compose").edit(message)
end

local function continue(message)
  require("agentd").continue(message.agent)
end

M.panel = Panel.new({
  name = "queue",
  render = render,
  actions = {
    { name = "edit", keys = { "e", "<CR>" }, hint = true, desc = "Edit it; a failed one is then retried", run = edit },
    {
      name = "now",
      keys = { "s" },
      careful = true,
      hint = true,
      desc = "Send it now, also during a turn",
      run = hurry("now"),
    },
    {
      name = "interrupt",
      keys = { "i" },
      careful = true,
      desc = "Interrupt the turn, and then send it",
      run = hurry("interrupt"),
    },
    { name = "time", keys = { "t" }, desc = "Set the time at which it goes in", run = set_time },
    {
      name = "retry",
      keys = { "r" },
      careful = true,
      hint = true,
      desc = "Queue a failed one again",
      run = asking("message/retry"),
    },
    {
      name = "cancel",
      keys = { "x" },
      careful = true,
      hint = true,
      desc = "Cancel or dismiss it",
      run = asking("message/cancel"),
    },
    {
      name = "continue",
      keys = { "c" },
      careful = true,
      about = "agent",
      desc = "Let the paused queue go on",
      run = continue,
    },
    Panel.close,
  },
})

---@param agent? agentd.Agent
function M.open(agent)
  only = agent and agent.id
  M.panel:open()
end

return M
