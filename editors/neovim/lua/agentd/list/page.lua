-- What the list of agents shows.
local Panel = require("agentd.ui.panel")
local columns = require("agentd.ui.columns")
local describe = require("agentd.describe")
local project = require("agentd.project")
local store = require("agentd.store")
local text = require("agentd.text")

local M = {}

local FILTERS = { "all", "active", "waiting", "working", "done", "idle" }
local WINDOW_MINUTES = { 5, 15, 30, 60, 120, 360, 1440, 10080, 43200 }

local chosen_filter ---@type string?
--- For each agent, how many of its messages did not go in.
local unsent = {} ---@type table<string, integer>

local function filter()
  return chosen_filter or store.default_filter
end

--- Goes through the usual filters, and then through each other word that applies to an agent.
function M.cycle_filter()
  local filters = vim.list_slice(FILTERS)
  for _, word in ipairs(vim.fn.sort(vim.iter(store.agents):map(describe.words):flatten():totable())) do
    filters[#filters + 1] = not vim.list_contains(filters, word) and word or nil
  end
  chosen_filter = filters[(vim.fn.index(filters, filter()) + 1) % #filters + 1]
end

--- Takes the time window one step further back, or one step less far.
---@param wider boolean
function M.step_window(wider)
  local steps = vim.iter(WINDOW_MINUTES)
  local minutes = (wider and steps or steps:rev()):find(function(step)
    return wider and step > store.window_minutes or not wider and step < store.window_minutes
  end)
  store.set_window(minutes or store.window_minutes)
end

---@param agent agentd.Agent
local function is_listed(agent)
  local word = filter()
  local active = agent.activity == "working" or agent.activity == "waiting"
  if not agent.managed and not active then
    -- The daemon tells of a session leaving its own window, which may be wider than ours.
    if (describe.seconds_since(agent.lastActivity) or 0) > store.window_minutes * 60 then
      return false
    end
  end
  return word == "all" or vim.list_contains(describe.words(agent), word)
end

---@param agent agentd.Agent
local function queue_cell(agent)
  local notes = {}
  if agent.queued > 0 then
    local hold = agent.paused and "paused" or agent.status == "limited" and "limit" or agent.heldBy
    table.insert(notes, agent.queued .. (hold and " (" .. hold .. ")" or ""))
  end
  if unsent[agent.id] then
    table.insert(notes, unsent[agent.id] .. " failed")
  end
  return table.concat(notes, ", "), unsent[agent.id] and "AgentdFailed" or "AgentdWaiting"
end

---@param field string
---@param group string?
local function plain(field, group)
  return function(agent)
    return agent[field], group
  end
end

---@type agentd.Column[]
local COLUMNS = {
  {
    title = "NAME",
    max = 28,
    cell = function(agent)
      return agent.name, agent.managed and "AgentdName" or "AgentdMuted"
    end,
  },
  {
    title = "STATE",
    cell = function(agent)
      local sign, group = describe.look(agent)
      return sign .. " " .. describe.state(agent), group
    end,
  },
  {
    title = "FOR",
    cell = function(agent)
      return describe.duration(describe.seconds_since(agent.stateSince)), "AgentdMuted"
    end,
  },
  { title = "QUEUED", cell = queue_cell },
  {
    title = "CHANGES",
    cell = function(agent)
      return require("agentd.changes").counts(agent.changes), "AgentdModified"
    end,
  },
  { title = "KIND", cell = plain("kind"), max = 12, spare = 1 },
  { title = "MODEL", cell = plain("model"), max = 20, spare = 3 },
  {
    title = "CTX",
    spare = 4,
    cell = function(agent)
      local words, nearly_full = describe.context(agent)
      return words, nearly_full and "AgentdWaiting" or nil
    end,
  },
  { title = "BRANCH", cell = plain("branch", "AgentdBranch"), max = 20, spare = 2 },
  {
    title = "DOING",
    cell = function(agent)
      return describe.detail(agent), agent.question and "AgentdWaiting" or "AgentdMuted"
    end,
  },
}

--- Groups agents by project: this one first, then each in the order of its most urgent agent.
---@return {heading: string, agents: agentd.Agent[]}[]
local function groups_of(agents)
  local groups, by_place = {}, {}
  for _, agent in ipairs(project.sorted(agents, describe.urgency)) do
    local path = agent.project or agent.cwd or "(no directory)"
    local place = agent.host and agent.host .. ":" .. path or path
    if not by_place[place] then
      by_place[place] = { heading = agent.host and place or vim.fn.fnamemodify(text.line(path), ":~"), agents = {} }
      table.insert(groups, by_place[place])
    end
    table.insert(by_place[place].agents, agent)
  end
  return groups
end

---@param width integer
---@return agentd.Page
function M.render(width)
  local agents = vim.tbl_filter(is_listed, store.agents)
  local title = ("Agents (%d) · %s · last %s"):format(#agents, filter(), describe.duration(store.window_minutes * 60))
  if #agents == 0 then
    local none = filter() == "all" and "No agents. :Agentd start starts one." or "No agent passes this filter."
    return Panel.remark(title, none)
  end
  unsent = {}
  for _, message in ipairs(store.messages) do
    if message.status == "failed" or message.status == "unconfirmed" then
      unsent[message.agent] = (unsent[message.agent] or 0) + 1
    end
  end
  local titles, lines = columns.lay_out(COLUMNS, agents, width)
  local page, line_of = { title = title, lines = { titles }, items = {}, stale_in = 20000 }, {}
  for index, agent in ipairs(agents) do
    line_of[agent] = lines[index]
    if (describe.seconds_since(agent.stateSince) or math.huge) < 60 then
      page.stale_in = 1000
    end
  end
  for _, group in ipairs(groups_of(agents)) do
    table.insert(page.lines, { { text.line(group.heading), "AgentdHeading" } })
    for _, agent in ipairs(group.agents) do
      table.insert(page.lines, line_of[agent])
      page.items[#page.lines] = agent
    end
  end
  return page
end

return M
