-- A live copy of the daemon's agents, open messages, plans and comments. `User AgentdChanged` tells of changes.
local client = require("agentd.client")
local say = require("agentd.say")
-- It must have seen the keys that came before a window opens.
require("agentd.typing")

local M = {}

--- Changes within this many ms make one event, and so one redraw.
local BATCH_MS = 30

--- Managed agents, oldest first, then observed sessions, then those of other machines.
---@type agentd.Agent[]
M.agents = {}
--- What is queued, sending, failed or unconfirmed, oldest first.
---@type agentd.Message[]
M.messages = {}
--- Oldest first.
---@type agentd.Plan[]
M.plans = {}
--- The comments of each agent's review, by the agent's id.
---@type table<string, agentd.Comment[]>
M.comments = {}
--- Whether the copy is current.
M.synced = false
--- Whether the daemon is an older one, with no statuses, events or holds.
M.outdated = false
--- Whether it can hold a message until a time. An older one would send that at once.
M.keeps_times = false
--- How many connections there have been.
M.connections = 0
--- How far back observed sessions are listed, and the filter that config.toml asks for.
M.window_minutes, M.default_filter = 30, "all"

local by_id = {} ---@type table<string, agentd.Agent>
local changes ---@type agentd.Change[]?
local awaiting_sync = {} ---@type fun()[]
local chosen_window ---@type number?

---@class agentd.Change
---@field before? agentd.Agent
---@field after? agentd.Agent
---@field event? agentd.AgentEvent
---@field message? agentd.Message One that has just failed or become unconfirmed.

local load_messages

--- A host that has just connected may have messages of which nothing was heard.
---@param change agentd.Change
local function is_host_back(change)
  local before, after = change.before, change.after
  return after and after.host and after.activity ~= "unknown" and (not before or before.activity == "unknown")
end

local function announce()
  local batch = changes or {}
  changes = nil
  if M.synced and vim.iter(batch):any(is_host_back) then
    load_messages()
  end
  require("agentd.alerts").consider(batch)
  vim.api.nvim_exec_autocmds("User", { pattern = "AgentdChanged", modeline = false })
end

---@param change? agentd.Change
local function changed(change)
  if not changes then
    changes = {}
    vim.defer_fn(announce, BATCH_MS)
  end
  changes[#changes + 1] = change
end

---@return integer?
local function position(list, id)
  for index, item in ipairs(list) do
    if item.id == id then
      return index
    end
  end
end

--- Puts a message or a plan in its list, or takes out a message that is no longer open.
---@param list table[]
---@param item table
local function put(list, item)
  local index = position(list, item.id)
  if index and list[index].agent ~= item.agent then
    -- It has moved with a handoff, and now comes after the brief.
    table.remove(list, index)
    index = nil
  end
  if not (item.dismissed or item.status == "delivered" or item.status == "cancelled") then
    list[index or #list + 1] = item
  elseif index then
    table.remove(list, index)
  end
end

--- For a list that has been asked for, the changes since. The reply may be older than they are.
local since_asked = {} ---@type table<string, table[]?>

---@param list "messages"|"plans"
local function load(list, method, params)
  local newer = {}
  since_asked[list] = newer
  client.request(method, params, function(err, result)
    if since_asked[list] ~= newer then
      return
    end
    since_asked[list] = nil
    if not err then
      M[list] = result[list]
      for _, item in ipairs(newer) do
        put(M[list], item)
      end
      changed()
    end
  end)
end

---@param list "messages"|"plans"
local function update(list, item)
  put(M[list], item)
  table.insert(since_asked[list] or {}, item)
  changed()
end

function load_messages()
  load("messages", "message/list", { open = true })
end

--- Stands in for an event that came while there was no connection.
---@param before agentd.Agent
---@param agent agentd.Agent
---@return agentd.AgentEvent?
local function missed(before, agent)
  local same_question = vim.tbl_get(before, "question", "id") == vim.tbl_get(agent, "question", "id")
  if agent.needsYou and not (before.needsYou and same_question) then
    local type = agent.status == "done" and "finished" or agent.status or ""
    return { type = type, text = ("%s needs you (%s)"):format(agent.name, agent.status), agent = agent }
  end
end

--- A subscription tells only of reviews that have comments, so those that had some are asked for.
local function check_comments()
  for id, known in pairs(M.comments) do
    client.request("review/get", { agent = id }, function(_, review)
      if review and M.comments[id] == known then
        M.comments[id] = review.comments
        changed()
      end
    end)
  end
end

local function subscribe()
  client.request(
    "agent/subscribe",
    { windowMinutes = chosen_window, events = true, reviews = true },
    function(err, result)
      if err then
        if vim.tbl_get(err, "data", "reason") ~= "disconnected" then
          awaiting_sync = {}
          say.error(err.message)
        end
        return
      end
      local earlier = by_id
      M.agents, by_id, M.synced = result.agents, {}, true
      for _, agent in ipairs(M.agents) do
        by_id[agent.id] = agent
        local before = earlier[agent.id]
        changed(before and { before = before, after = agent, event = missed(before, agent) })
      end
      changed()
      local callbacks = awaiting_sync
      awaiting_sync = {}
      vim.tbl_map(vim.schedule, callbacks)
    end
  )
end

local notifications = {}

notifications["agent/didChange"] = function(params)
  local agent = params.agent
  local before, index = by_id[agent.id], position(M.agents, agent.id)
  if index then
    M.agents[index] = agent
  else
    local own = #vim.tbl_filter(function(other)
      return other.managed and not other.host
    end, M.agents)
    table.insert(M.agents, (agent.host and #M.agents or own) + 1, agent)
  end
  by_id[agent.id] = agent
  changed({ before = before, after = agent })
end

notifications["agent/didRemove"] = function(params)
  local index = position(M.agents, params.id)
  if index then
    by_id[params.id] = nil
    changed({ before = table.remove(M.agents, index) })
    M.messages = vim.tbl_filter(function(message)
      return message.agent ~= params.id
    end, M.messages)
    if since_asked.messages then
      load_messages()
    end
  end
end

notifications["agent/event"] = function(event)
  changed({ event = event })
end

notifications["message/didChange"] = function(params)
  local message, before = params.message, M.message(params.message.id)
  local was_pending = before and (before.status == "queued" or before.status == "sending")
  if was_pending and (message.status == "failed" or message.status == "unconfirmed") then
    changed({ message = message })
  end
  update("messages", message)
end

notifications["plan/didChange"] = function(params)
  update("plans", params.plan)
end

notifications["agent/setupOutput"] = function(params)
  require("agentd.ui.output").add("Setting up " .. params.branch, params.text)
end

notifications["review/didChange"] = function(params)
  M.comments[params.review.agent] = params.review.comments[1] and params.review.comments
  changed()
end

notifications["agent/landProgress"] = function(params)
  require("agentd.land").progress(params)
end

notifications["session/indexProgress"] = function(params)
  require("agentd.search").progress(params)
end

client.listener = {
  connected = function(greeting)
    M.window_minutes, M.default_filter = chosen_window or greeting.windowMinutes, greeting.defaultFilter
    local outdated = not greeting.capabilities["message/hold"]
    if outdated and not M.outdated then
      say.news("run `agentd daemon restart`: the daemon is out of date", vim.log.levels.WARN)
    end
    M.outdated, M.connections = outdated, M.connections + 1
    M.keeps_times = greeting.capabilities["agent/send.at"] == true
    subscribe()
    check_comments()
    load_messages()
    load("plans", "plan/list", {})
  end,
  disconnected = function()
    M.synced = false
    if client.status == "off" and #awaiting_sync > 0 then
      awaiting_sync = {}
      say.error(client.problem)
    end
    changed()
  end,
  notified = function(method, params)
    if notifications[method] then
      notifications[method](params)
    end
  end,
}

--- Connects quietly, unless that has already failed.
---@param again? boolean Try even so.
function M.start(again)
  if again or not client.problem then
    client.connect()
  end
end

--- Runs `callback` once the copy is current, at once if it is. If it cannot be, says why instead.
---@param callback fun()
function M.ready(callback)
  if M.synced then
    return callback()
  end
  table.insert(awaiting_sync, callback)
  if client.status == "connected" then
    subscribe()
  end
  client.connect()
end

---@param name_or_id string?
---@return agentd.Agent?
function M.find(name_or_id)
  return by_id[name_or_id] or vim.iter(M.agents):find(function(agent)
    return agent.name == name_or_id
  end)
end

--- Returns a message, if it is open.
---@param id string?
---@return agentd.Message?
function M.message(id)
  return M.messages[position(M.messages, id)]
end

--- Returns the name of the agent with an id, or the id if it is gone.
---@param id string
---@return string
function M.name(id)
  return by_id[id] and by_id[id].name or id
end

---@param minutes number
function M.set_window(minutes)
  chosen_window, M.window_minutes = minutes, minutes
  if client.status == "connected" then
    subscribe()
  end
end

--- Calls `callback` after each batch of changes, until it returns true.
---@param callback fun(): boolean?
function M.watch(callback)
  vim.api.nvim_create_autocmd("User", { pattern = "AgentdChanged", callback = callback })
end

return M
